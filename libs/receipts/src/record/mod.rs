//! The receipt as it is stored. Doc comments here become the descriptions in the JSON Schema.
//!
//! `making` fills one in, `scrub` redacts it before it is stored or shown, and `reading` interprets
//! one from any release.

mod making;
mod reading;
mod scrub;
mod secret;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use scout_policy::{Layer, Mode};
use scout_proto::{Approval, Decision};
use serde::{Deserialize, Serialize};

pub use self::secret::{SecretOutcome, SecretSeen};
use crate::Consultation;

/// The JSON Schema of a journal line, generated from its types.
pub fn json_schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07().for_serialize();
    settings
        .into_generator()
        .into_root_schema_for::<Receipt>()
        .to_value()
}

/// An unsigned observation of one event. Readers should ignore fields that they do not know.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "Frontier Scout receipt")]
pub struct Receipt {
    /// Unique, and sorts by time.
    pub receipt_id: String,
    /// RFC 3339, in UTC.
    pub timestamp: String,
    /// 1; absent from the receipts of frontier-scout 2.2.0.
    #[serde(skip_serializing_if = "is_default")]
    pub format_version: Option<u32>,
    /// What sort of event it records.
    pub kind: Kind,
    /// What was decided, or in observe mode would have been. A call that ran says `allow`.
    pub decision: Option<Decision>,
    /// The decision again, in the words of `check`.
    pub verdict: Option<TaskVerdict>,
    /// `observe` when the decision was only recorded.
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// The hook gave no answer and left the call to the agent's own rules.
    #[serde(skip_serializing_if = "is_default")]
    pub deferred: bool,
    /// What the agent was told, where it could not be told the decision itself.
    #[serde(skip_serializing_if = "is_default")]
    pub delivered: Option<Delivered>,
    /// The approval, given earlier by a person, that let this call pass.
    #[serde(skip_serializing_if = "is_default")]
    pub grant: Option<String>,
    /// How a person has approved the call if it runs. Absent for a call that is simply allowed, and
    /// from the receipts of releases before 3.2.0.
    #[serde(skip_serializing_if = "is_default")]
    pub approval: Option<Approval>,
    /// The layer of policy whose rule decided.
    #[serde(skip_serializing_if = "is_default")]
    pub layer: Option<Layer>,
    /// The tool and what it acts on, to 500 characters.
    pub task_summary: String,
    /// The agent's own name for the tool.
    pub tool_name: Option<String>,
    /// What sort of thing the tool does.
    #[serde(skip_serializing_if = "is_default")]
    pub action: Option<ActionKind>,
    /// A shell command, to 4,096 bytes, without the contents that it writes to files.
    #[serde(skip_serializing_if = "is_default")]
    pub command: Option<String>,
    /// The command is PowerShell.
    #[serde(skip_serializing_if = "is_default")]
    pub powershell: bool,
    /// The agent asked to run the command outside its own sandbox.
    #[serde(skip_serializing_if = "is_default")]
    pub leaves_sandbox: bool,
    /// The path, URL or query of a call that is no shell command.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// The names that a search is limited to.
    #[serde(skip_serializing_if = "is_default")]
    pub glob: Option<String>,
    /// The MCP server that has the tool.
    #[serde(skip_serializing_if = "is_default")]
    pub mcp_server: Option<String>,
    /// The paths, commands, SQL and branches among an MCP tool's arguments, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub arguments: BTreeMap<String, Vec<String>>,
    /// The first 16 hex digits of the SHA-256 of the call's canonical input.
    pub tool_input_hash: Option<String>,
    /// The first reason is the one that decided.
    pub reasons: Vec<Reason>,
    /// What the call writes, relative to the checkout where inside it.
    pub files_considered: Vec<String>,
    /// What the call reads, likewise.
    #[serde(skip_serializing_if = "is_default")]
    pub files_read: Vec<String>,
    /// The files of which a copy was saved before the call.
    #[serde(skip_serializing_if = "is_default")]
    pub files_saved: Vec<String>,
    /// The id by which `undo --call` puts back what the call destroyed.
    #[serde(skip_serializing_if = "is_default")]
    pub undo_call: Option<String>,
    /// Changes that no call accounts for, or the settings file that was refused. They permit
    /// nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub files_flagged: Vec<String>,
    /// Those of the written or flagged files that were protected.
    #[serde(skip_serializing_if = "is_default")]
    pub files_protected: Vec<String>,
    /// Those that were not protected, but outside the allowed paths.
    #[serde(skip_serializing_if = "is_default")]
    pub files_out_of_scope: Vec<String>,
    /// The repository's secrets that the call's output held, without their values.
    #[serde(skip_serializing_if = "is_default")]
    pub secrets: Vec<SecretSeen>,
    /// The call runs a git command that can make a commit.
    #[serde(skip_serializing_if = "is_default")]
    pub commits: bool,
    /// The branches that it pushes to, each as `REMOTE/BRANCH`, with `?` for what is not known.
    #[serde(skip_serializing_if = "is_default")]
    pub pushes: Vec<String>,
    /// The command, the target or a list of files was cut to its limit.
    #[serde(skip_serializing_if = "is_default")]
    pub truncated: bool,
    /// The policy's required checks; at the end of a turn, those that have not passed.
    pub required_checks: Vec<String>,
    /// Anything that went wrong on the way.
    pub warnings: Vec<String>,
    /// Null before a call, and how it ended after it.
    pub realized: Option<Realized>,
    /// Null when the model was not consulted.
    pub decision_model: Option<Consultation>,
    /// The hash of the policy that was applied.
    pub policy_hash: Option<String>,
    /// The file of that policy, where it is not the repository's.
    #[serde(skip_serializing_if = "is_default")]
    pub policy_path: Option<String>,
    /// The root of the checkout.
    pub repo: String,
    /// The project that the checkout is a clone of, as `host/owner/name`.
    #[serde(skip_serializing_if = "is_default")]
    pub remote: Option<String>,
    /// The agent's working directory.
    #[serde(skip_serializing_if = "is_default")]
    pub cwd: Option<String>,
    /// The branch that the call works on. Null when `HEAD` is detached outside a rebase.
    pub git_branch: Option<String>,
    /// Null before the first commit.
    pub git_commit: Option<String>,
    /// Git's `user.name` in the checkout.
    #[serde(skip_serializing_if = "is_default")]
    pub git_name: Option<String>,
    /// Git's `user.email` in the checkout.
    #[serde(skip_serializing_if = "is_default")]
    pub git_email: Option<String>,
    /// The account on the machine.
    #[serde(skip_serializing_if = "is_default")]
    pub user: Option<String>,
    /// The machine's name.
    #[serde(skip_serializing_if = "is_default")]
    pub host: Option<String>,
    /// The coding agent, such as `claude`. Receipts from before 3.1.0 lack it, and are all Claude
    /// Code's.
    #[serde(skip_serializing_if = "is_default")]
    pub agent: Option<String>,
    /// The agent's id for the session.
    pub session_id: Option<String>,
    /// Null outside a subagent.
    pub agent_id: Option<String>,
    /// The same before and after one call.
    pub tool_use_id: Option<String>,
    /// The agent's own word for how it treats permissions.
    pub permission_mode: Option<String>,
    /// The release that wrote the receipt.
    pub frontier_scout_version: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The sorts of event that leave a receipt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A tool call: its decision, or with `realized` its end.
    AgentAction,
    /// A change of settings that was kept out of a running session.
    ConfigChange,
    /// What the check at the end of a turn found.
    EndOfTurn,
    /// An agent started or resumed a session with the guard loaded.
    SessionStart,
    /// A person ran `allow`, `scope` or `undo`.
    UserCommand,
    /// The answer of `check`, about a task that nobody carried out.
    #[default]
    StaticPolicyAssessment,
}

/// A decision in the words of `check`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Verdict")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum TaskVerdict {
    Allow,
    NeedsApproval,
    Block,
}

/// `refusal` stands for an ask where nobody can be asked, and `silence` for an allow that the agent
/// cannot take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Delivered {
    Refusal,
    Silence,
}

/// `search` looks at the contents of files, and `list` only at their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum ActionKind {
    Shell,
    Read,
    Write,
    Search,
    List,
    Network,
    Mcp,
    Bookkeeping,
    Other,
}

/// One reason for a decision.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reason {
    /// How much it weighs.
    pub severity: Severity,
    /// The id of the rule.
    pub rule_id: String,
    /// The reason in words.
    pub message: String,
    /// The tool that it is about, in the receipts of frontier-scout 2.2.0.
    #[serde(skip_serializing_if = "is_default")]
    pub tool_name: Option<String>,
}

/// How much a reason weighs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Severity {
    #[default]
    Info,
    Low,
    Medium,
    High,
}

/// How a call ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Realized {
    /// The call ran to its end without failing.
    pub completed: bool,
    /// Absent from some receipts of frontier-scout 2.2.0.
    #[serde(
        skip_serializing_if = "is_default",
        deserialize_with = "reading::known_status"
    )]
    pub status: Option<Status>,
    /// The required checks that this call is known to have passed.
    #[serde(skip_serializing_if = "is_default")]
    pub checks_passed: Vec<String>,
    /// The required checks that this call ran in full, but whose exit status it hid.
    #[serde(skip_serializing_if = "is_default")]
    pub checks_with_hidden_status: Vec<String>,
}

/// `backgrounded` also covers a call that timed out: its result is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Status {
    Ran,
    Failed,
    Backgrounded,
}
