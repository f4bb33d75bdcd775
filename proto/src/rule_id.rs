//! The ids by which receipts and `explain` name the rule that decided.

use std::fmt;

use serde::{Serialize, Serializer};

/// Declares each id once, with its text.
macro_rules! rule_ids {
    ($($variant:ident = $text:literal,)*) => {
        /// The id of a rule. Stored receipts hold its text, which therefore never changes.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum RuleId {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl RuleId {
            /// The id as it is stored and shown.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

rule_ids! {
    AgentOwnRules = "agent.own_rules",
    BranchProtected = "branch.protected",
    BranchUnprotected = "branch.unprotected",
    DecisionModelRelaxed = "decision_model.relaxed",
    DecisionModelTightened = "decision_model.tightened",
    DecisionModelTightenedToAsk = "decision_model.tightened-to-ask",
    EventUnreadable = "event.unreadable",
    GateCredential = "gate.credential",
    GateNetwork = "gate.network",
    GrantOnce = "grant.once",
    GrantSession = "grant.session",
    GuardApproval = "guard.approval",
    GuardProtected = "guard.protected",
    HostAllowed = "host.allowed",
    Limit = "limit",
    McpAmbiguous = "mcp.ambiguous",
    McpNotAllowlisted = "mcp.not_allowlisted",
    McpUnproved = "mcp.unproved",
    PathAgentState = "path.agent_state",
    PathAllowed = "path.allowed",
    PathDirectory = "path.directory",
    PathDisposable = "path.disposable",
    PathOutOfScope = "path.out_of_scope",
    PathOutsideRepo = "path.outside_repo",
    PathOutsideTask = "path.outside_task",
    PathProtected = "path.protected",
    PathReadable = "path.readable",
    PathTemp = "path.temp",
    PolicyUnusable = "policy.unusable",
    ReceiptUnwritable = "receipt.unwritable",
    SettingsHooksOff = "settings.hooks_off",
    ShellActingFlag = "shell.acting_flag",
    ShellAlwaysAsk = "shell.always_ask",
    ShellBlocked = "shell.blocked",
    ShellChangesElsewhere = "shell.changes_elsewhere",
    ShellEnvironment = "shell.environment",
    ShellGrave = "shell.grave",
    ShellInlineCode = "shell.inline_code",
    ShellKnown = "shell.known",
    ShellListed = "shell.listed",
    ShellProgramPath = "shell.program_path",
    ShellSyntax = "shell.syntax",
    ShellUnknownFlag = "shell.unknown_flag",
    ShellUnknownValue = "shell.unknown_value",
    ShellUnsandboxed = "shell.unsandboxed",
    ToolAlwaysAsk = "tool.always_ask",
    ToolBlocked = "tool.blocked",
    ToolBookkeeping = "tool.bookkeeping",
    ToolListed = "tool.listed",
    ToolMalformed = "tool.malformed",
    TurnUnaccountedChange = "turn.unaccounted_change",
    Unlisted = "unlisted",
    WorkDiscarded = "work.discarded",
    WorkNoCopy = "work.no_copy",
}

impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl From<RuleId> for String {
    fn from(id: RuleId) -> Self {
        id.as_str().to_owned()
    }
}

impl Serialize for RuleId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
