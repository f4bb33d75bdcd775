//! How a glob of the policy is read: narrowly where it allows, and widely where it protects.

use globset::{Candidate, Glob, GlobBuilder, GlobSet};

use super::Scope;
use crate::Key;
use crate::matchers::too_large;

/// Compiled patterns, each with the policy's glob that it came from.
#[derive(Debug, Clone)]
pub(super) struct Matcher {
    set: GlobSet,
    origins: Vec<String>,
}

impl Matcher {
    pub(super) fn new(
        key: Key,
        globs: &[String],
        compile: impl Fn(&str) -> Result<Vec<Glob>, String>,
    ) -> Result<Self, String> {
        let (mut patterns, mut origins) = (Vec::new(), Vec::new());
        for glob in globs {
            patterns.extend(compile(glob)?);
            origins.resize(patterns.len(), glob.clone());
        }
        let set = GlobSet::new(patterns).map_err(|_| too_large(key))?;
        Ok(Self { set, origins })
    }

    pub(super) fn find(&self, path: &[u8]) -> Option<&str> {
        let first = *self
            .set
            .matches_candidate(&Candidate::from_bytes(path))
            .first()?;
        self.origins.get(first).map(String::as_str)
    }
}

/// An allowed glob as a pattern over the whole repo-relative path, or why it is no glob.
pub fn allowed_glob_pattern(glob: &str) -> Result<String, String> {
    // A negated class would otherwise match a slash.
    let within_a_name = |token: &str| {
        let set = token
            .strip_prefix("[!")
            .or_else(|| token.strip_prefix("[^"))?
            .strip_suffix(']')?;
        Some(
            set.strip_suffix('-')
                .map_or_else(|| format!("[!{set}/]"), |set| format!("[!{set}/-]")),
        )
    };
    let pattern = rewrite(&normalised(glob)?, within_a_name);
    build(&pattern, true)?;
    Ok(if glob.contains('/') {
        pattern
    } else {
        format!("**/{pattern}")
    })
}

/// Every reading of a protected glob: as typed and folded, with braces as choices and as text, and
/// as a parent.
pub(super) fn protected_globs(glob: &str) -> Result<Vec<Glob>, String> {
    let typed = normalised(glob)?;
    let literal_braces = rewrite(&typed, |token| {
        matches!(token, "{" | "}").then(|| format!("[{token}]"))
    });
    let mut readings = vec![Scope::fold(&typed), literal_braces, typed];
    readings.sort();
    readings.dedup();
    let depth = if glob.starts_with('/') { "" } else { "**/" };
    let mut globs = Vec::new();
    for reading in readings {
        // Lower-casing can turn a range such as `[Z-a]` around; the reading as typed was checked
        // already.
        let Ok(whole) = build(&format!("{depth}{reading}"), false) else {
            continue;
        };
        globs.push(whole);
        if !reading.ends_with('*') {
            globs.push(build(&format!("{depth}{reading}/**"), false)?);
        }
    }
    Ok(globs)
}

fn normalised(glob: &str) -> Result<String, String> {
    let parts: Vec<_> = glob
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let fault = if glob.is_empty() || glob == "." {
        "it names no file; `**` matches all of them"
    } else if glob.starts_with('!') {
        "`!` does not exclude; list exceptions in `protected_file_globs`"
    } else if glob.contains('\\') {
        "write `/` between directories, and `[*]` for a literal special character"
    } else if glob.trim() != glob {
        "it begins or ends with a space, so it would match nothing"
    } else if parts.contains(&"..") {
        "`..` never matches; write the path from the root of the repository"
    } else {
        let beneath = glob.ends_with('/').then_some("**");
        return Ok(parts
            .into_iter()
            .chain(beneath)
            .collect::<Vec<_>>()
            .join("/"));
    };
    Err(fault.to_owned())
}

pub(super) fn build(pattern: &str, star_stops_at_slash: bool) -> Result<Glob, String> {
    let mut builder = GlobBuilder::new(pattern);
    builder
        .literal_separator(star_stops_at_slash)
        .empty_alternates(true);
    builder.build().map_err(|error| error.kind().to_string())
}

/// Replaces the tokens for which `replace` has an answer. A token is one character or one whole
/// `[...]` class.
pub(super) fn rewrite(glob: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let (mut rewritten, mut rest) = (String::new(), glob);
    while let Some(first) = rest.chars().next() {
        let first_member = if rest.starts_with("[!") || rest.starts_with("[^") {
            2
        } else {
            1
        };
        let class_end = || {
            rest.match_indices(']')
                .find(|(at, _)| *at > first_member)
                .map(|(at, _)| at + 1)
        };
        let length = if first == '[' {
            class_end().unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (token, after) = rest.split_at(length);
        rewritten.push_str(replace(token).as_deref().unwrap_or(token));
        rest = after;
    }
    rewritten
}
