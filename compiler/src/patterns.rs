//! The policy's globs as the patterns of agents' own rules, which follow `.gitignore` and know no
//! braces.

use scout_policy::allowed_glob_pattern;
use scout_repo::braces;

const MAX_ALTERNATIVES: usize = 64;

/// Patterns that match no more than a protected glob does, and nearly all of it.
pub(crate) fn protected(glob: &str) -> Vec<String> {
    let pattern = allowed_glob_pattern(glob).unwrap_or_default();
    let anchor = if glob.starts_with('/') { "/" } else { "**/" };
    let anchored = |pattern: String| {
        let pattern = if glob.starts_with('/') {
            &pattern
        } else {
            pattern.trim_start_matches("**/")
        };
        format!("{anchor}{}", with_star_crossing_slashes(pattern))
    };
    alternatives(&pattern).into_iter().map(anchored).collect()
}

/// In a protected glob, `src/*.py` reaches into subdirectories.
fn with_star_crossing_slashes(pattern: &str) -> String {
    match pattern.rsplit_once('/') {
        Some((parent, name)) if name.starts_with("*.") && !parent.ends_with("**") => {
            format!("{parent}/**/{name}")
        }
        _ => pattern.to_owned(),
    }
}

/// The pattern with its braces multiplied out; nothing when a rule cannot hold the result.
fn alternatives(pattern: &str) -> Vec<String> {
    let mut done = braces::expand(pattern, MAX_ALTERNATIVES).unwrap_or_default();
    let has_braces_and_classes = pattern.contains('{') && pattern.contains('[');
    done.retain(|it| {
        !it.is_empty() && !has_braces_and_classes && !it.contains(|it: char| it.is_control())
    });
    done
}
