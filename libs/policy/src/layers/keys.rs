//! Which keys a file of each layer may set.

use super::Layer;
use crate::Key;

impl Layer {
    /// Whether a file of this layer may have the key.
    pub fn may_set(self, key: Key) -> bool {
        match key {
            Key::Schema | Key::Version | Key::PolicyNotes | Key::MinVersion => true,
            // These only tighten, or are limits of which the strictest counts.
            Key::BlockedTools
            | Key::BlockedShellCommands
            | Key::AskTools
            | Key::AskShellCommands
            | Key::ProtectedFileGlobs
            | Key::ProtectedBranches
            | Key::ApprovalGates
            | Key::RequiredChecks
            | Key::McpServerAllowlist
            | Key::Mode
            | Key::Unlisted
            | Key::Unproved
            | Key::EndOfTurn
            | Key::ShellAllowlistOnly
            | Key::Undo
            | Key::RememberApprovals => self != Self::Task,
            Key::PersonalRules | Key::Agents | Key::InstallHint => {
                matches!(self, Self::Organisation | Self::Repository)
            }
            Key::AllowedShellCommands
            | Key::AllowedTools
            | Key::ReadableGlobs
            | Key::AllowedHosts => matches!(self, Self::Repository | Self::Personal),
            Key::AllowedFileGlobs => matches!(self, Self::Repository | Self::Task),
            Key::DecisionModel
            | Key::CommandWrappers
            | Key::DisposableGlobs
            | Key::Examples
            | Key::CodeownersReview
            | Key::NativeEditAsks
            | Key::Approvers => self == Self::Repository,
        }
    }

    /// What a file of this layer is for, as advice to one who set another key in it.
    pub(crate) fn purpose(self) -> &'static str {
        match self {
            Self::Organisation => "a baseline only tightens; move the key to a repository's policy",
            Self::Repository => "remove it",
            Self::Personal => {
                "personal rules only tighten, or allow what is unlisted; \
                move the key to the repository's policy"
            }
            Self::Task => "a task's scope has only `allowed_file_globs`; remove the key",
        }
    }
}
