//! A policy's globs and host names, compiled once so that a call only has to match them.
//!
//! `globs`, `hosts` and `disposable` each compile one sort of list. Paths in the repository are the
//! business of `scope`.

mod disposable;
mod globs;
mod hosts;

pub use disposable::Disposable;
pub(crate) use disposable::check_disposable_glob;
pub use globs::GlobList;
pub use hosts::Hosts;
pub(crate) use hosts::check_host_rule;

use crate::{Key, Policy, Scope};

/// All of one policy's lists that need compiling.
#[derive(Debug, Clone)]
pub(crate) struct Matchers {
    pub(crate) scope: Scope,
    pub(crate) blocked_tools: GlobList,
    pub(crate) ask_tools: GlobList,
    pub(crate) readable_places: GlobList,
    pub(crate) protected_branches: GlobList,
    pub(crate) disposable: Disposable,
    pub(crate) allowed_hosts: Hosts,
}

impl Matchers {
    pub(crate) fn of(policy: &Policy) -> Result<Self, String> {
        Ok(Self {
            scope: Scope::of(policy)?,
            blocked_tools: GlobList::of_tools(Key::BlockedTools, &policy.blocked_tools)?,
            ask_tools: GlobList::of_tools(Key::AskTools, &policy.ask_tools)?,
            readable_places: GlobList::of_readable_places(&policy.readable_globs)?,
            protected_branches: GlobList::of_branches(&policy.protected_branches)?,
            disposable: Disposable::of(&policy.disposable_globs)?,
            allowed_hosts: Hosts::of(&policy.allowed_hosts)?,
        })
    }
}

/// Why a list of globs does not compile although each of them is valid.
pub(crate) fn too_large(key: Key) -> String {
    format!("the globs in `{key}` are too many or too long: one list may compile to at most 10 MiB")
}
