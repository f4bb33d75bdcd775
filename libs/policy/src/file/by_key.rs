//! A policy's values, looked up by key.

use serde_json::{Value, json};

use super::Policy;
use crate::Key;

impl Policy {
    /// The items under a key that holds a list of text. None for any other key.
    pub fn list(&self, key: Key) -> Option<&[String]> {
        Some(match key {
            Key::AllowedTools => &self.allowed_tools,
            Key::BlockedTools => &self.blocked_tools,
            Key::AskTools => &self.ask_tools,
            Key::AllowedShellCommands => &self.allowed_shell_commands,
            Key::BlockedShellCommands => &self.blocked_shell_commands,
            Key::AskShellCommands => &self.ask_shell_commands,
            Key::AllowedFileGlobs => &self.allowed_file_globs,
            Key::ProtectedFileGlobs => &self.protected_file_globs,
            Key::ProtectedBranches => &self.protected_branches,
            Key::ReadableGlobs => &self.readable_globs,
            Key::DisposableGlobs => &self.disposable_globs,
            Key::AllowedHosts => &self.allowed_hosts,
            Key::McpServerAllowlist => &self.mcp_server_allowlist,
            Key::RequiredChecks => &self.required_checks,
            Key::CommandWrappers => &self.command_wrappers,
            _ => return None,
        })
    }

    /// Whether the list under a key has this item, as a file spells it.
    pub fn lists(&self, key: Key, item: &str) -> bool {
        if let Some(items) = self.list(key) {
            return items.iter().any(|listed| listed == item);
        }
        match self.value_of(key) {
            Value::Array(items) => items.iter().any(|listed| listed == item),
            _ => false,
        }
    }

    /// The value of a key as a file spells it, also where that is the default.
    pub fn value_of(&self, key: Key) -> Value {
        match key {
            Key::Schema => json!(self.schema),
            Key::Version => json!(self.version),
            Key::ApprovalGates => json!(self.approval_gates),
            Key::PolicyNotes => json!(self.policy_notes),
            Key::DecisionModel => json!(self.decision_model),
            Key::MinVersion => json!(self.min_version),
            Key::Mode => json!(self.mode),
            Key::Unlisted => json!(self.unlisted),
            Key::Unproved => json!(self.unproved),
            Key::ShellAllowlistOnly => json!(self.shell_allowlist_only),
            Key::Examples => json!(self.examples),
            Key::EndOfTurn => json!(self.end_of_turn),
            Key::CodeownersReview => json!(self.codeowners_review),
            Key::Approvers => json!(self.approvers),
            Key::RememberApprovals => json!(self.remember_approvals),
            Key::PersonalRules => json!(self.personal_rules),
            Key::Agents => json!(self.agents),
            Key::InstallHint => json!(self.install_hint),
            Key::NativeEditAsks => json!(self.native_edit_asks),
            Key::Undo => json!(self.undo),
            list => json!(self.list(list)),
        }
    }
}
