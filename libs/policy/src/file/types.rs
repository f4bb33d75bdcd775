//! The policy as it is written. Doc comments here become the descriptions in the JSON Schema.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use scout_proto::Agent;
use serde::{Deserialize, Serialize};

/// What a coding agent may do in this repository without asking.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Frontier Scout policy")]
pub struct Policy {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema", skip_serializing_if = "is_default")]
    pub schema: Option<String>,
    /// The version of this file format.
    #[schemars(range(min = 1, max = 1))]
    pub version: u32,
    /// Tools that run without a prompt.
    pub allowed_tools: Vec<String>,
    /// Tools that are always denied, by name or glob.
    pub blocked_tools: Vec<String>,
    /// Commands that run without a prompt inside the repository, by their first words.
    pub allowed_shell_commands: Vec<String>,
    /// Commands that are always denied, however they are spelt.
    pub blocked_shell_commands: Vec<String>,
    /// Files that may be changed. A glob with a slash is rooted at the repository.
    pub allowed_file_globs: Vec<String>,
    /// Files whose change needs a person's approval, even when allowed. They match at any depth.
    pub protected_file_globs: Vec<String>,
    /// MCP servers whose tools may be used. All others are denied.
    pub mcp_server_allowlist: Vec<String>,
    /// Commands that should pass after a change.
    pub required_checks: Vec<String>,
    /// Kinds of action that ask.
    pub approval_gates: Vec<Gate>,
    /// Free text for readers of the policy.
    pub policy_notes: String,
    /// Asks a model about each shell command. Without it, nothing uses the network.
    #[serde(skip_serializing_if = "is_default")]
    pub decision_model: Option<DecisionModel>,
    /// The oldest release of frontier-scout that may apply this policy.
    #[serde(skip_serializing_if = "is_default")]
    pub min_version: Option<String>,
    /// `observe` records what would have happened and decides nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// What happens to a program or tool that no rule names.
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted: Unlisted,
    /// What happens to a call that cannot be proved harmless, and touches nothing that is grave or
    /// that the policy names.
    #[serde(skip_serializing_if = "is_default")]
    pub unproved: Unproved,
    /// Built-in knowledge of programs may tighten a decision, but never allows an unlisted program.
    #[serde(skip_serializing_if = "is_default")]
    pub shell_allowlist_only: bool,
    /// The team's own prefixes that only pass a command through.
    #[serde(skip_serializing_if = "is_default")]
    pub command_wrappers: Vec<String>,
    /// Further places outside the repository that may be read.
    #[serde(skip_serializing_if = "is_default")]
    pub readable_globs: Vec<String>,
    /// Shell commands with the decision that each must get.
    #[serde(skip_serializing_if = "is_default")]
    pub examples: Examples,
    /// Who is told when a turn changed a protected or out-of-scope file: `warn` the user, `block`
    /// the agent too.
    #[serde(skip_serializing_if = "is_default")]
    pub end_of_turn: EndOfTurn,
    /// A protected or out-of-scope path with an owner in CODEOWNERS is UNVERIFIED instead of FAIL.
    #[serde(skip_serializing_if = "is_default")]
    pub codeowners_review: bool,
    /// People whose review or signature approves a protected or out-of-scope change.
    #[serde(skip_serializing_if = "is_default")]
    pub approvers: Vec<Approver>,
    /// A yes at a prompt also covers like calls, until the session ends.
    #[serde(skip_serializing_if = "is_default")]
    pub remember_approvals: bool,
    /// Each person's own rules, and their agent's allow rules, may allow what is merely unlisted.
    #[serde(skip_serializing_if = "is_default")]
    pub personal_rules: bool,
    /// Commands that always ask, however they are spelt.
    #[serde(skip_serializing_if = "is_default")]
    pub ask_shell_commands: Vec<String>,
    /// Tools that always ask, by name or glob.
    #[serde(skip_serializing_if = "is_default")]
    pub ask_tools: Vec<String>,
    /// Branches, by name or glob. A push that can reach one asks.
    #[serde(skip_serializing_if = "is_default")]
    pub protected_branches: Vec<String>,
    /// Trees that may be deleted whole if nothing tracked, protected or secret lies inside.
    /// `$TMPDIR/**` names temp.
    #[serde(skip_serializing_if = "is_default")]
    pub disposable_globs: Vec<String>,
    /// Hosts that a plain GET or HEAD may reach without a prompt, such as `docs.rs`,
    /// `*.example.com` or `localhost:3000`.
    #[serde(skip_serializing_if = "is_default")]
    pub allowed_hosts: Vec<String>,
    /// The agents whose files `compile` writes.
    #[serde(skip_serializing_if = "is_default_agents")]
    #[schemars(schema_with = "agents_schema")]
    pub agents: Vec<Agent>,
    /// One line that tells a teammate how this team installs the binaries.
    #[serde(skip_serializing_if = "is_default")]
    pub install_hint: Option<String>,
    /// Whether `compile` also gives the agent its own ask rule for each protected file. That is a
    /// backstop when hooks are off, but hides our reason at the prompt.
    #[serde(skip_serializing_if = "is_true")]
    pub native_edit_asks: bool,
    /// Whether private copies are kept of what a call could destroy. Without them, deleting or
    /// replacing what git does not hold asks.
    #[serde(skip_serializing_if = "is_true")]
    pub undo: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            schema: None,
            version: 1,
            allowed_tools: Vec::new(),
            blocked_tools: Vec::new(),
            allowed_shell_commands: Vec::new(),
            blocked_shell_commands: Vec::new(),
            allowed_file_globs: Vec::new(),
            protected_file_globs: Vec::new(),
            mcp_server_allowlist: Vec::new(),
            required_checks: Vec::new(),
            approval_gates: Vec::new(),
            policy_notes: String::new(),
            decision_model: None,
            min_version: None,
            mode: Mode::default(),
            unlisted: Unlisted::default(),
            unproved: Unproved::default(),
            shell_allowlist_only: false,
            command_wrappers: Vec::new(),
            readable_globs: Vec::new(),
            examples: Examples::default(),
            end_of_turn: EndOfTurn::default(),
            codeowners_review: false,
            approvers: Vec::new(),
            remember_approvals: false,
            personal_rules: false,
            ask_shell_commands: Vec::new(),
            ask_tools: Vec::new(),
            protected_branches: Vec::new(),
            disposable_globs: Vec::new(),
            allowed_hosts: Vec::new(),
            agents: vec![Agent::default()],
            install_hint: None,
            native_edit_asks: true,
            undo: true,
        }
    }
}

impl Policy {
    /// Whether `approval_gates` lists this gate.
    pub fn has_gate(&self, gate: Gate) -> bool {
        self.approval_gates.contains(&gate)
    }
}

fn is_true(value: &bool) -> bool {
    *value
}

fn is_default_agents(agents: &[Agent]) -> bool {
    agents == [Agent::default()]
}

fn agents_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "array",
        "items": { "type": "string", "enum": Agent::ALL.map(Agent::name).to_vec() },
    })
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A kind of action that `approval_gates` can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Gate {
    Network,
    Shell,
    Credential,
    Write,
    ProtectedPath,
    Ci,
    Deploy,
}

/// Whether decisions are applied or only recorded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Mode {
    #[default]
    Enforce,
    Observe,
}

/// Who decides: a person (`ask`), nobody (`deny`), the agent's own rules (`native`), or the agent
/// where it checks each call itself (`auto`).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Unlisted {
    #[default]
    Ask,
    Deny,
    Native,
    Auto,
}

/// `native` leaves such a call to the agent, and `auto` does so where the agent checks it itself.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a comment on one would change the schema")]
pub enum Unproved {
    Native,
    Auto,
    #[default]
    Ask,
}

/// Who is told of a turn's unaccounted changes: nobody, the user, or the agent too.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum EndOfTurn {
    Off,
    #[default]
    Warn,
    Block,
}

/// Calls with the decision that each must get.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Examples {
    /// These must run unprompted.
    pub allow: Vec<String>,
    /// These must ask.
    pub ask: Vec<String>,
    /// These must be denied.
    pub deny: Vec<String>,
}

/// A person or team who may approve a protected or out-of-scope change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approver {
    /// What reports call them.
    pub name: String,
    /// A public key, as one line of an `authorized_keys` file without options.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ssh_key: Option<String>,
    /// The GitHub login whose approving review counts, or a team as `ORG/SLUG`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub github: Option<String>,
}

impl Approver {
    /// The login or team, without the `@` that people often write before one.
    pub fn github_login(&self) -> Option<&str> {
        self.github
            .as_deref()
            .map(|login| login.trim_start_matches('@'))
    }

    /// The team, as `ORG/SLUG`, if the approver is one.
    pub fn github_team(&self) -> Option<&str> {
        self.github_login().filter(|name| name.contains('/'))
    }

    /// Why this text is no GitHub login or team, if it is none.
    pub fn fault_in_login(text: &str) -> Option<&'static str> {
        let login = text.trim_start_matches('@').trim_end_matches("[bot]");
        let is_login_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(is_login_byte);
        (!login.splitn(2, '/').all(is_name))
            .then_some("write one account, such as `octocat`, or one team, such as `acme/platform`")
    }
}

/// Whose decision model is asked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Provider {
    #[default]
    Typesafe,
}

/// The settings of the decision model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DecisionModel {
    /// Whose model it is.
    pub provider: Provider,
    /// A pinned version, or an alias such as `jev-latest`.
    pub model: String,
    /// The key goes only to the default host, to loopback, or to the user's own
    /// `TYPESAFE_BASE_URL`.
    pub base_url: String,
    /// The environment variable that holds the key.
    pub key_env: String,
    /// The deadline for the whole request.
    #[schemars(range(max = 30), extend("exclusiveMinimum" = 0))]
    pub timeout_seconds: f64,
    /// The confidence at which an ask about an unlisted program becomes an allow.
    #[schemars(range(min = 0.5, max = 1))]
    pub relax_ask_to_allow_at: f64,
    /// The risk at which a command is denied.
    #[schemars(range(min = 0.5, max = 1))]
    pub deny_at: f64,
    /// The risk at which an allowed command asks.
    #[schemars(range(min = 0, max = 1))]
    pub ask_at: f64,
    /// The tools whose commands are sent.
    pub scope: Vec<String>,
}

impl Default for DecisionModel {
    fn default() -> Self {
        Self {
            provider: Provider::Typesafe,
            model: "jev-1.13.0".to_owned(),
            base_url: "https://api.typesafe.ai".to_owned(),
            key_env: "TYPESAFE_API_KEY".to_owned(),
            timeout_seconds: 3.0,
            relax_ask_to_allow_at: 0.95,
            deny_at: 0.9,
            ask_at: 0.5,
            scope: vec!["Bash".to_owned()],
        }
    }
}
