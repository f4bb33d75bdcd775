//! What people had set up for an agent before the policy came, which a starter should respect.

use scout_proto::call::Call;

/// What an agent's settings already say.
#[derive(Debug, Default)]
pub struct Customs {
    /// The shell commands that the agent runs by itself in this repository, such as hooks.
    pub hook_commands: Vec<String>,
    /// The repository's allow rules, but for those that `compile` added.
    pub allow_rules: Vec<AllowRule>,
    /// The MCP servers that the user has configured for all repositories, or for this one.
    pub user_mcp_servers: Vec<String>,
}

/// One of the agent's own allow rules.
#[derive(Debug)]
pub struct AllowRule {
    /// As the settings spell it.
    pub text: String,
    /// The plainest call that it allows.
    pub sample: Call,
    /// Whether it also allows the sample's command with any further words.
    pub is_prefix: bool,
}
