//! Why an effect got its decision.

use scout_proto::{Decision, RuleId};
use serde::{Serialize, Serializer};
use std::cmp::Ordering;

/// Why an effect got its decision. Causes compare by their gravity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A tool that only keeps the agent's own lists or asks the user.
    Bookkeeping,
    /// A push that reaches no protected branch.
    UnprotectedBranch,
    /// A read of a place that is open for reading.
    Readable,
    /// A program whose effects are all recorded.
    KnownProgram,
    /// A path in a temporary directory.
    TempSpace,
    /// A path among the agent's own notes.
    AgentState,
    /// A write inside `allowed_file_globs`.
    InScope,
    /// A removal inside `disposable_globs`.
    Disposable,
    /// A tool that the policy lists.
    ListedTool,
    /// A command that the policy lists.
    ListedCommand,
    /// An MCP tool that only reads, or does no more than its arguments say.
    McpProved,
    /// An MCP tool of which nothing is known. It is left to the agent.
    McpUnproved,
    /// A person approved it earlier in the session.
    Granted,
    /// A plain read from one of `allowed_hosts`.
    AllowedHost,
    /// The one cause whose decision the policy's `unlisted` key sets.
    Unlisted,
    /// A path, flag or program that cannot be worked out in advance.
    UnknownValue,
    /// A flag that the program's row does not name.
    UnknownFlag,
    /// An unlisted script or program that is named by its path.
    ProgramByPath,
    /// Code in the command that is not proved harmless.
    InlineCode,
    /// A use that does more than the plain command, and is not grave.
    ActingFlag,
    /// A use that changes something on another machine, and that no listed pattern spells.
    ChangesElsewhere,
    /// A variable or an option that changes what later commands run or mean.
    Environment,
    /// A use of the network, under the `network` gate.
    Network,
    /// An MCP tool whose name fits more than one server.
    AmbiguousServer,
    /// A write outside `allowed_file_globs`.
    OutOfScope,
    /// A write outside the task's scope.
    OutsideTask,
    /// A path, or a working directory, outside the repository.
    OutsideRepo,
    /// A change to a whole directory.
    Directory,
    /// A command that would leave the agent's sandbox.
    Unsandboxed,
    /// A use that destroys, publishes, reveals a secret, skips a check or raises privilege.
    Grave,
    /// A tool in `ask_tools`.
    AlwaysAskTool,
    /// A command in `ask_shell_commands`.
    AlwaysAskCommand,
    /// A push that can reach a protected branch.
    ProtectedBranch,
    /// It deletes or replaces what git does not hold, and no copy could be made.
    NoCopy,
    /// It throws away uncommitted work that is not seen to be the agent's own.
    Discards,
    /// A path in `protected_file_globs`.
    Protected,
    /// Something that may show a secret, under the `credential` gate.
    Secret,
    /// A change to the guard, or to an agent's settings.
    SelfProtection,
    /// Text that is refused or not followed.
    Syntax,
    /// A call that lacks a field.
    Malformed,
    /// A call that is too large to check.
    Limit,
    /// A command that would give an approval.
    SelfApproval,
    /// A server that is not in `mcp_server_allowlist`.
    McpServer,
    /// A tool in `blocked_tools`.
    BlockedTool,
    /// A command in `blocked_shell_commands`.
    BlockedCommand,
}

impl Cause {
    /// The rule id in receipts and in `explain`.
    pub fn id(self) -> RuleId {
        match self {
            Self::Bookkeeping => RuleId::ToolBookkeeping,
            Self::UnprotectedBranch => RuleId::BranchUnprotected,
            Self::Readable => RuleId::PathReadable,
            Self::KnownProgram => RuleId::ShellKnown,
            Self::TempSpace => RuleId::PathTemp,
            Self::AgentState => RuleId::PathAgentState,
            Self::InScope => RuleId::PathAllowed,
            Self::Disposable => RuleId::PathDisposable,
            Self::ListedTool | Self::McpProved => RuleId::ToolListed,
            Self::ListedCommand => RuleId::ShellListed,
            Self::AllowedHost => RuleId::HostAllowed,
            Self::Granted => RuleId::GrantSession,
            Self::Unlisted => RuleId::Unlisted,
            Self::UnknownValue => RuleId::ShellUnknownValue,
            Self::UnknownFlag => RuleId::ShellUnknownFlag,
            Self::ProgramByPath => RuleId::ShellProgramPath,
            Self::InlineCode => RuleId::ShellInlineCode,
            Self::ActingFlag => RuleId::ShellActingFlag,
            Self::ChangesElsewhere => RuleId::ShellChangesElsewhere,
            Self::Grave => RuleId::ShellGrave,
            Self::Environment => RuleId::ShellEnvironment,
            Self::Network => RuleId::GateNetwork,
            Self::AmbiguousServer => RuleId::McpAmbiguous,
            Self::OutOfScope => RuleId::PathOutOfScope,
            Self::OutsideTask => RuleId::PathOutsideTask,
            Self::OutsideRepo => RuleId::PathOutsideRepo,
            Self::Directory => RuleId::PathDirectory,
            Self::Unsandboxed => RuleId::ShellUnsandboxed,
            Self::AlwaysAskTool => RuleId::ToolAlwaysAsk,
            Self::AlwaysAskCommand => RuleId::ShellAlwaysAsk,
            Self::ProtectedBranch => RuleId::BranchProtected,
            Self::NoCopy => RuleId::WorkNoCopy,
            Self::Discards => RuleId::WorkDiscarded,
            Self::Protected => RuleId::PathProtected,
            Self::Secret => RuleId::GateCredential,
            Self::SelfProtection => RuleId::GuardProtected,
            Self::Syntax => RuleId::ShellSyntax,
            Self::Malformed => RuleId::ToolMalformed,
            Self::Limit => RuleId::Limit,
            Self::SelfApproval => RuleId::GuardApproval,
            Self::McpUnproved => RuleId::McpUnproved,
            Self::McpServer => RuleId::McpNotAllowlisted,
            Self::BlockedTool => RuleId::ToolBlocked,
            Self::BlockedCommand => RuleId::ShellBlocked,
        }
    }

    /// The decision that the cause leads to. The policy's `unlisted` key can change that of
    /// `Unlisted`.
    pub fn decision(self) -> Decision {
        match self {
            Self::Bookkeeping
            | Self::UnprotectedBranch
            | Self::Readable
            | Self::KnownProgram
            | Self::TempSpace
            | Self::AgentState
            | Self::InScope
            | Self::Disposable
            | Self::ListedTool
            | Self::McpProved
            | Self::Granted
            | Self::ListedCommand
            | Self::AllowedHost => Decision::Allow,
            Self::Unlisted
            | Self::UnknownValue
            | Self::UnknownFlag
            | Self::ProgramByPath
            | Self::InlineCode
            | Self::ActingFlag
            | Self::ChangesElsewhere
            | Self::Grave
            | Self::Environment
            | Self::Network
            | Self::AmbiguousServer
            | Self::McpUnproved
            | Self::OutOfScope
            | Self::OutsideTask
            | Self::OutsideRepo
            | Self::Directory
            | Self::Unsandboxed
            | Self::AlwaysAskTool
            | Self::AlwaysAskCommand
            | Self::ProtectedBranch
            | Self::NoCopy
            | Self::Discards
            | Self::Protected
            | Self::Secret
            | Self::SelfProtection
            | Self::Syntax
            | Self::Malformed
            | Self::Limit => Decision::Ask,
            Self::SelfApproval | Self::McpServer | Self::BlockedTool | Self::BlockedCommand => {
                Decision::Deny
            }
        }
    }

    /// Whether an effect with this cause goes ahead unasked.
    pub(crate) fn allows(self) -> bool {
        self.decision() == Decision::Allow
    }

    /// Whether the cause counts in text that may be no command, or that runs elsewhere.
    pub(crate) fn counts_in_possible_commands(self) -> bool {
        matches!(
            self,
            Self::Limit | Self::Grave | Self::AlwaysAskCommand | Self::ProtectedBranch
        ) || self.decision() == Decision::Deny
    }

    /// Which of two causes a verdict reports: the one with the greater number.
    fn gravity(self) -> u16 {
        match self {
            Self::Bookkeeping => 0,
            Self::UnprotectedBranch => 5,
            Self::Readable => 10,
            Self::KnownProgram => 20,
            Self::TempSpace => 30,
            Self::AgentState => 40,
            Self::InScope => 50,
            Self::Disposable => 55,
            Self::ListedTool => 60,
            Self::McpProved => 62,
            Self::ListedCommand => 70,
            Self::AllowedHost => 75,
            Self::Granted => 78,
            Self::McpUnproved => 79,
            Self::Unlisted => 80,
            Self::UnknownValue => 90,
            Self::UnknownFlag => 100,
            Self::ProgramByPath => 110,
            Self::InlineCode => 120,
            Self::ActingFlag => 130,
            Self::ChangesElsewhere => 135,
            Self::Environment => 140,
            Self::Network => 150,
            Self::AmbiguousServer => 160,
            Self::OutOfScope => 170,
            Self::OutsideTask => 175,
            Self::OutsideRepo => 180,
            Self::Directory => 190,
            Self::Grave => 195,
            Self::Unsandboxed => 200,
            Self::AlwaysAskTool => 202,
            Self::AlwaysAskCommand => 204,
            Self::ProtectedBranch => 206,
            Self::NoCopy => 198,
            Self::Discards => 199,
            Self::Protected => 210,
            Self::Secret => 220,
            Self::SelfProtection => 230,
            Self::Syntax => 240,
            Self::Malformed => 250,
            Self::Limit => 260,
            Self::SelfApproval => 270,
            Self::McpServer => 280,
            Self::BlockedTool => 290,
            Self::BlockedCommand => 300,
        }
    }

    /// What follows the effect in a reason. A person reads an ask, so it says what is at stake.
    /// The agent reads a deny, so that also says what to do instead.
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::InScope => "is in scope.",
            Self::TempSpace => "stays in temporary space.",
            Self::Readable => "is allowed.",
            Self::AgentState => "touches only the agent's own notes.",
            Self::ListedCommand | Self::ListedTool => "is listed in the policy.",
            Self::KnownProgram => "has no effects but those judged here.",
            Self::Granted => "was approved earlier in this session.",
            Self::Bookkeeping => "changes nothing in the repository.",
            Self::ProtectedBranch => "can change a protected branch.",
            Self::AlwaysAskCommand => "always needs approval under this policy.",
            Self::AlwaysAskTool => "always needs approval under this policy.",
            Self::AllowedHost => "only reads from an allowed host.",
            Self::Disposable => "removes only what is disposable.",
            Self::UnprotectedBranch => "reaches no protected branch.",
            Self::Unlisted => "is not listed in the policy.",
            Self::UnknownValue => {
                "depends on a value that is not known in advance, so it could touch any file."
            }
            Self::UnknownFlag => "uses an option whose effects are not known.",
            Self::ProgramByPath => {
                "starts a script or program that the policy does not list, which can do anything \
                that you can."
            }
            Self::InlineCode => {
                "runs code that cannot be checked, which can do anything that you can."
            }
            Self::ActingFlag => "does more than the plain command does.",
            Self::ChangesElsewhere => "can change something on another machine.",
            Self::Grave => "can do something that cannot be taken back.",
            Self::Environment => "can change what later commands run or mean.",
            Self::Network => "needs approval under the `network` gate.",
            Self::McpProved => "only reads, or does no more than its arguments say.",
            Self::McpUnproved => "has effects that are not known, so it is left to the agent.",
            Self::AmbiguousServer => {
                "may need a server that is not in `mcp_server_allowlist`: its name does not tell."
            }
            Self::OutOfScope => "is outside `allowed_file_globs`.",
            Self::OutsideTask => "is outside the scope that the user set for this task.",
            Self::OutsideRepo => "reaches outside the repository.",
            Self::Directory => "can change a whole directory.",
            Self::Unsandboxed => "would run outside the agent's sandbox.",
            Self::NoCopy | Self::Discards => "destroys work that no commit holds.",
            Self::Protected => "touches a protected path.",
            Self::Secret => "may reveal a secret to the agent.",
            Self::SelfProtection => "would change or stop the guard.",
            Self::Syntax => "cannot be checked, so it could do anything.",
            Self::Malformed => "cannot be checked.",
            Self::Limit => "is too large to check, so it could do anything.",
            Self::SelfApproval => {
                "would give an approval, which only a person may do. Ask the user to do it in \
                their own terminal."
            }
            Self::McpServer => {
                "needs a server that is not in `mcp_server_allowlist`. Do without it, or ask the \
                user."
            }
            Self::BlockedTool | Self::BlockedCommand => {
                "is blocked by the policy. Do not try another spelling: take a safer way, or ask \
                the user to do it."
            }
        }
    }
}

impl Ord for Cause {
    fn cmp(&self, other: &Self) -> Ordering {
        self.gravity()
            .cmp(&other.gravity())
            .then_with(|| self.id().cmp(&other.id()))
    }
}

impl PartialOrd for Cause {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id().serialize(serializer)
    }
}
