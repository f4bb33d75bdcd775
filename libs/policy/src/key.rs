//! The top-level keys of a policy file.

use std::fmt;

use serde::{Serialize, Serializer};

/// Declares each key once, with its name in the file.
macro_rules! keys {
    ($($variant:ident = $name:literal,)*) => {
        /// A top-level key of a policy file. It prints and serialises as its name in the file.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Key {
            /// Every key, in the order of the schema.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The key as the file spells it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

keys! {
    Schema = "$schema",
    Version = "version",
    AllowedTools = "allowed_tools",
    BlockedTools = "blocked_tools",
    AllowedShellCommands = "allowed_shell_commands",
    BlockedShellCommands = "blocked_shell_commands",
    AllowedFileGlobs = "allowed_file_globs",
    ProtectedFileGlobs = "protected_file_globs",
    McpServerAllowlist = "mcp_server_allowlist",
    RequiredChecks = "required_checks",
    ApprovalGates = "approval_gates",
    PolicyNotes = "policy_notes",
    DecisionModel = "decision_model",
    MinVersion = "min_version",
    Mode = "mode",
    Unlisted = "unlisted",
    Unproved = "unproved",
    ShellAllowlistOnly = "shell_allowlist_only",
    CommandWrappers = "command_wrappers",
    ReadableGlobs = "readable_globs",
    Examples = "examples",
    EndOfTurn = "end_of_turn",
    CodeownersReview = "codeowners_review",
    Approvers = "approvers",
    RememberApprovals = "remember_approvals",
    PersonalRules = "personal_rules",
    AskShellCommands = "ask_shell_commands",
    AskTools = "ask_tools",
    ProtectedBranches = "protected_branches",
    DisposableGlobs = "disposable_globs",
    AllowedHosts = "allowed_hosts",
    Agents = "agents",
    InstallHint = "install_hint",
    NativeEditAsks = "native_edit_asks",
    Undo = "undo",
}

impl Key {
    /// The key that a file spells this way.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name() == name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name()
    }
}
