//! Where a change stands under the policy: the shared matcher's answer, and what only a diff can add to it.

use scout_policy::{LoadedPolicy, PathClass};

use crate::branch::Change;
use crate::{approval, codeowners};

pub(crate) fn classify<'a>(policy: &'a LoadedPolicy, change: &Change) -> PathClass<'a> {
    let path = change.path.as_slice();
    let class = policy.scope().classify(path);
    if matches!(class, PathClass::Protected(_)) {
        return class;
    }
    // A symlink or a submodule supplies all that lies beneath its name.
    let supplies_a_directory = change
        .old
        .iter()
        .chain(&change.new)
        .any(|entry| !entry.is_file());
    if let Some(rule) = supplies_a_directory
        .then(|| protecting_contents(policy, path))
        .flatten()
    {
        return PathClass::Protected(rule);
    }
    // Whoever edits CODEOWNERS picks the reviewers of every later change.
    if policy.policy().codeowners_review
        && codeowners::LOCATIONS
            .iter()
            .any(|file| file.as_bytes() == path)
    {
        return PathClass::Protected("codeowners_review");
    }
    // A tree made by hand can hold `src/../Makefile`.
    let is_forged = path
        .split(|byte| *byte == b'/')
        .any(|name| matches!(name, b"" | b"." | b".."));
    if is_forged || approval::is_reserved(path) {
        PathClass::OutOfScope
    } else {
        class
    }
}

/// The rule that protects any file in this directory, whatever its name.
pub(crate) fn protecting_contents<'a>(
    policy: &'a LoadedPolicy,
    directory: &[u8],
) -> Option<&'a str> {
    match policy.scope().classify([directory, b"/\x01"].concat()) {
        PathClass::Protected(rule) => Some(rule),
        PathClass::Allowed(_) | PathClass::OutOfScope => None,
    }
}
