//! `disposable_globs`: the trees that may be deleted whole.

use std::path::Path;

use super::GlobList;
use super::globs::path_glob;
use crate::{Key, allowed_glob_pattern};

/// Begins a glob that is about the temp directory and not the repository.
const TEMP: &str = "$TMPDIR";

/// The compiled `disposable_globs`. A glob covers what it names and all that lies beneath.
#[derive(Debug, Clone)]
pub struct Disposable {
    in_repository: GlobList,
    in_temp: GlobList,
}

impl Disposable {
    pub(super) fn of(rules: &[String]) -> Result<Self, String> {
        let mut in_repository = Vec::new();
        let mut in_temp = Vec::new();
        for rule in rules {
            let (patterns, glob) = match beneath_temp(rule) {
                Some(glob) => (&mut in_temp, glob),
                None => (&mut in_repository, rule.as_str()),
            };
            let pattern = allowed_glob_pattern(glob)?;
            let top = pattern.strip_suffix("/**").unwrap_or(&pattern);
            patterns.push((top.to_owned(), rule));
            patterns.push((format!("{top}/**"), rule));
        }
        Ok(Self {
            in_repository: GlobList::compile(Key::DisposableGlobs, &in_repository, path_glob)?,
            in_temp: GlobList::compile(Key::DisposableGlobs, &in_temp, path_glob)?,
        })
    }

    /// The rule that covers this path, relative to the repository. The root is never covered.
    pub fn in_repository(&self, relative: &Path) -> Option<&str> {
        relative.file_name()?;
        self.in_repository.find(relative)
    }

    /// The rule that covers this path, relative to a temp directory. That itself is never covered.
    pub fn in_temp(&self, relative: &Path) -> Option<&str> {
        relative.file_name()?;
        self.in_temp.find(relative)
    }
}

/// What follows `$TMPDIR`, as a rooted glob.
fn beneath_temp(rule: &str) -> Option<&str> {
    match rule.strip_prefix(TEMP)? {
        "" | "/" => Some("/**"),
        rest => rest.starts_with('/').then_some(rest),
    }
}

/// Says why a rule of `disposable_globs` is no glob.
pub(crate) fn check_disposable_glob(rule: &str) -> Result<(), String> {
    let glob = beneath_temp(rule).unwrap_or(rule);
    if glob.starts_with(['$', '~']) {
        return Err(format!(
            "write a path in the repository, or one that starts with `{TEMP}/`"
        ));
    }
    allowed_glob_pattern(glob).map(drop)
}
