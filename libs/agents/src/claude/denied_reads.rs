//! The files that the user's own `Read` deny rules name. Claude Code keeps its tools from them, but
//! not a search or a script in the shell.

use std::path::Path;

use scout_proto::environment::Environment;
use scout_repo::Checkout;
use scout_sys::memo::Memo;

use super::config_change::read;
use super::own_permissions::{files, strings};
use super::places::PROJECT_VARIABLE;

/// Where a settings file lists the deny rules that `compile` put there.
const OUR_RULES: &str = "/frontierScout/added/~1permissions~1deny";

/// Absolute globs. Most calls need them, so the settings are read only when they have changed.
pub(super) fn globs(environment: &Environment, checkout: &Checkout) -> Vec<String> {
    static PATTERNS: Memo<Vec<String>> = Memo::new();
    let project = environment.path(PROJECT_VARIABLE).unwrap_or(&checkout.root);
    let glob = |pattern: &String| glob(pattern, project, environment.path("HOME"));
    let mut globs = Vec::new();
    for file in files(environment, checkout) {
        if let Some(patterns) = PATTERNS.get(&file, || patterns_in(&file)) {
            globs.extend(patterns.iter().filter_map(glob));
        }
    }
    globs
}

fn patterns_in(file: &Path) -> Vec<String> {
    let settings = read(file).unwrap_or_default();
    let ours: Vec<_> = strings(&settings, OUR_RULES).collect();
    strings(&settings, "/permissions/deny")
        .filter(|rule| !ours.contains(rule))
        .filter_map(|rule| Some(rule.strip_prefix("Read(")?.strip_suffix(')')?.to_owned()))
        .collect()
}

/// Two slashes begin an absolute path, and one a path in the project. One name alone stands for
/// that name at any depth.
fn glob(pattern: &str, project: &Path, home: Option<&Path>) -> Option<String> {
    let pattern = pattern.trim_start_matches("./").trim_end_matches("/**");
    let pattern = pattern.trim_end_matches('/');
    let (base, rest) = match pattern.split_once('/') {
        Some(("", rest)) if rest.starts_with('/') => return Some(rest.to_owned()),
        Some(("", rest)) => (project, rest.to_owned()),
        Some(("~", rest)) => (home?, rest.to_owned()),
        Some(_) => (project, pattern.to_owned()),
        None => (project, format!("**/{pattern}")),
    };
    let base = scout_sys::files::canonical(base).ok()?;
    Some(format!("{}/{rest}", globset::escape(base.to_str()?)))
}
