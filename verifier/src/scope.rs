//! Where a change stands under the policy: the shared matcher's answer, and what only a diff can
//! add to it.

use scout_policy::{Effective, PathClass};

use crate::branch::Change;

pub(crate) fn classify<'a>(policy: &'a Effective, change: &Change) -> PathClass<'a> {
    let path = change.path.as_slice();
    let mut entries = change.old.iter().chain(&change.new);
    let class = if entries.all(|entry| entry.is_file()) {
        policy.scope().classify(path)
    } else {
        policy.scope().classify_link(path)
    };
    // A tree made by hand can hold `src/../Makefile`.
    let is_forged = path
        .split(|byte| *byte == b'/')
        .any(|name| matches!(name, b"" | b"." | b".."));
    match class {
        PathClass::Allowed(_) if is_forged => PathClass::OutOfScope,
        class => class,
    }
}
