//! The policy's lists, indexed so that a long policy costs a call no more than a short one.
//!
//! `pattern` reads one entry. `listed` matches it narrowly, for what is allowed, and `wide` by
//! meaning, for what is blocked or always asks. `globs` is for places outside the repository.

mod globs;
mod listed;
mod pattern;
mod wide;

pub(crate) use listed::{Listed, Prefixes};
pub(crate) use pattern::Pattern;
pub use pattern::is_plain_prefix;
pub use wide::spares_disposables;
pub(crate) use wide::{Match, PipeProgress, WidePatterns};

use globs::ReadableGlobs;
use scout_policy::{Effective, GlobList};

#[derive(Debug)]
pub(crate) struct Rules {
    pub listed: Prefixes,
    pub wrappers: Prefixes,
    pub checks: Prefixes,
    pub wide: WidePatterns,
    pub blocked_tools: GlobList,
    /// The items of `allowed_tools` that are for MCP tools, as globs.
    pub allowed_mcp_tools: GlobList,
    pub readable: ReadableGlobs,
}

impl Rules {
    pub(crate) fn new(effective: &Effective) -> Self {
        let policy = effective.policy();
        Self {
            listed: Prefixes::new(policy.allowed_shell_commands.iter().map(String::as_str)),
            wrappers: Prefixes::new(policy.command_wrappers.iter().map(String::as_str)),
            checks: Prefixes::new(
                policy
                    .required_checks
                    .iter()
                    .flat_map(|check| check.split("&&").map(str::trim)),
            ),
            wide: WidePatterns::new(policy),
            blocked_tools: effective.blocked_tools().clone(),
            allowed_mcp_tools: GlobList::of_mcp_tools(&policy.allowed_tools),
            readable: ReadableGlobs(effective.readable_places().clone()),
        }
    }
}
