//! What of a policy an agent's own rules can hold.

/// The parts of a policy that an agent's own rules can enforce without contradicting the hook.
/// In observe mode nothing is enforced, so all of it is empty.
#[derive(Debug, Clone, Default)]
pub struct PolicySummary {
    /// False in observe mode.
    pub is_enforced: bool,
    /// Commands, by their first words, that the hook allows whatever their arguments.
    pub allowed_commands: Vec<String>,
    /// Commands, by their first words, that the hook always denies. A pattern with shell syntax in
    /// it is left out.
    pub blocked_commands: Vec<String>,
    /// Commands, by their first words, about which the hook always asks.
    pub asked_commands: Vec<String>,
    /// `ask_tools`, as the policy spells them: names or globs.
    pub asked_tools: Vec<String>,
    /// `allowed_tools`, as the policy spells them.
    pub allowed_tools: Vec<String>,
    /// `blocked_tools`, as the policy spells them: names or globs.
    pub blocked_tools: Vec<String>,
    /// The only MCP servers that may be used.
    pub mcp_servers: Vec<String>,
    /// The policy's protected globs in the syntax of `.gitignore`. Each starts with `/` or `**/`.
    pub protected_patterns: Vec<String>,
    /// Whether the agent is to ask by its own rules, too, before it edits a protected file.
    pub has_own_edit_asks: bool,
    /// Names of files, at any depth, whose reading asks. They may hold `*`.
    pub secret_names: Vec<&'static str>,
    /// Whether fetching and searching the web asks.
    pub asks_about_network: bool,
    /// Whether the hook lets some hosts be fetched all the same, which a native ask would override.
    pub allows_some_hosts: bool,
}
