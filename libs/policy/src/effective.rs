//! The policy in force. Nothing else decides.

use crate::{GlobList, LoadedPolicy, Policy, Scope};

/// The policy in force, resolved once from its layers.
#[derive(Debug, Clone)]
pub struct Effective {
    repository: LoadedPolicy,
}

impl Effective {
    /// The policy in force where the repository's file is the only layer.
    pub fn of(repository: LoadedPolicy) -> Self {
        Self { repository }
    }

    /// The repository's own file, from which committed files are compiled.
    pub fn repository(&self) -> &LoadedPolicy {
        &self.repository
    }

    /// The rules of all layers together.
    pub fn policy(&self) -> &Policy {
        self.repository.policy()
    }

    /// The matcher that classes a path.
    pub fn scope(&self) -> &Scope {
        self.repository.scope()
    }

    /// The globs of `blocked_tools`.
    pub fn blocked_tools(&self) -> &GlobList {
        self.repository.blocked_tools()
    }

    /// The globs of `readable_globs`.
    pub fn readable_places(&self) -> &GlobList {
        self.repository.readable_places()
    }
}
