//! Why an effect got its decision.

use scout_proto::Decision;
use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    Bookkeeping,
    Readable,
    KnownProgram,
    TempSpace,
    AgentState,
    InScope,
    ListedTool,
    ListedCommand,
    /// The one cause whose decision the policy's `unlisted` key sets.
    Unlisted,
    UnknownValue,
    UnknownFlag,
    ProgramByPath,
    InlineCode,
    ActingFlag,
    Environment,
    Network,
    AmbiguousServer,
    OutOfScope,
    OutsideRepo,
    Directory,
    Unsandboxed,
    Protected,
    Secret,
    SelfProtection,
    Syntax,
    Malformed,
    Limit,
    SelfApproval,
    McpServer,
    BlockedTool,
    BlockedCommand,
}

impl Cause {
    /// The rule id in receipts and in `explain`.
    pub fn id(self) -> &'static str {
        match self {
            Self::InScope => "path.allowed",
            Self::TempSpace => "path.temp",
            Self::Readable => "path.readable",
            Self::AgentState => "path.agent_state",
            Self::ListedCommand => "shell.listed",
            Self::KnownProgram => "shell.known",
            Self::ListedTool => "tool.listed",
            Self::Bookkeeping => "tool.bookkeeping",
            Self::Unlisted => "unlisted",
            Self::UnknownValue => "shell.unknown_value",
            Self::UnknownFlag => "shell.unknown_flag",
            Self::ProgramByPath => "shell.program_path",
            Self::InlineCode => "shell.inline_code",
            Self::ActingFlag => "shell.acting_flag",
            Self::Environment => "shell.environment",
            Self::Network => "gate.network",
            Self::AmbiguousServer => "mcp.ambiguous",
            Self::OutOfScope => "path.out_of_scope",
            Self::OutsideRepo => "path.outside_repo",
            Self::Directory => "path.directory",
            Self::Unsandboxed => "shell.unsandboxed",
            Self::Protected => "path.protected",
            Self::Secret => "gate.credential",
            Self::SelfProtection => "guard.protected",
            Self::Syntax => "shell.syntax",
            Self::Malformed => "tool.malformed",
            Self::Limit => "limit",
            Self::SelfApproval => "guard.approval",
            Self::McpServer => "mcp.not_allowlisted",
            Self::BlockedTool => "tool.blocked",
            Self::BlockedCommand => "shell.blocked",
        }
    }

    /// Causes are declared from the mildest to the gravest.
    pub(crate) fn decision(self) -> Decision {
        if self < Self::Unlisted {
            Decision::Allow
        } else if self < Self::SelfApproval {
            Decision::Ask
        } else {
            Decision::Deny
        }
    }

    /// What follows the effect in a reason: why, and what the agent may do instead.
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::InScope => "is in scope.",
            Self::TempSpace => "stays in temporary space.",
            Self::Readable => "is allowed.",
            Self::AgentState => "touches only the agent's own notes.",
            Self::ListedCommand | Self::ListedTool => "is listed in the policy.",
            Self::KnownProgram => "has no effects but those judged here.",
            Self::Bookkeeping => "changes nothing in the repository.",
            Self::Unlisted => {
                "is not listed in the policy. Use a listed command or tool, or ask the user to list it."
            }
            Self::UnknownValue => {
                "depends on a value that is not known in advance. Spell the value out."
            }
            Self::UnknownFlag => {
                "uses an option whose effects are not known. Leave it out if you can."
            }
            Self::ProgramByPath => {
                "starts a program by a path that the policy does not list. Use a listed command."
            }
            Self::InlineCode => {
                "runs code that cannot be checked. Use the file tools or a listed command."
            }
            Self::ActingFlag => {
                "can run, write or discard more than can be checked. Use the plain form."
            }
            Self::Environment => {
                "can change what later commands run or mean. Run the command without it."
            }
            Self::Network => "needs approval under the `network` gate.",
            Self::AmbiguousServer => {
                "may need a server that is not in `mcp_server_allowlist`: its name does not tell."
            }
            Self::OutOfScope => {
                "is outside `allowed_file_globs`. Keep to the allowed paths, or ask the user."
            }
            Self::OutsideRepo => {
                "reaches outside the repository. Work inside it or in the temp directory."
            }
            Self::Directory => "can change a whole directory. Name the files one by one.",
            Self::Unsandboxed => "would run outside the agent's sandbox. Run it inside if you can.",
            Self::Protected => "touches a protected path. Leave it as it is, or ask the user.",
            Self::Secret => {
                "may reveal a secret. Use a template such as `.env.example`, or ask the user."
            }
            Self::SelfProtection => "would change or stop the guard. Leave that to the user.",
            Self::Syntax => "cannot be checked. Write the command in plain bash.",
            Self::Malformed => "cannot be checked. Send the call again with that field as text.",
            Self::Limit => "is too large to check. Split it into smaller calls.",
            Self::SelfApproval => {
                "would sign an approval, which only a person may do. Ask the user to review the change."
            }
            Self::McpServer => {
                "needs a server that is not in `mcp_server_allowlist`. Do without it, or ask the user."
            }
            Self::BlockedTool | Self::BlockedCommand => {
                "is blocked by the policy. Do not try another spelling: take a safer way, or ask the user to do it."
            }
        }
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
