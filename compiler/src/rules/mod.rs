//! The policy as Claude Code's own permission rules: the backstop for when hooks are off.
//!
//! A native ask or deny overrides the hook, and a native allow looks at no argument. So a rule is written only where
//! it cannot contradict the engine.

mod paths;

use std::collections::HashSet;

use scout_agents::claude::places::MANAGED_SETTINGS_FILE;
use scout_agents::claude::tools;
use scout_engine::{is_plain_prefix, judges_arguments};
use scout_policy::{Gate, Mode, Policy};
use scout_proto::call::Action;
use scout_proto::layout::{LOCK_FILE, POLICY_FILE, STATE_DIR, WORKFLOW_FILE};
use serde_json::Value;
use serde_json::value::RawValue;

/// Claude Code guards `.claude/`, `.git/` and `.mcp.json` by itself.
const GUARD_FILES: [&str; 5] = [
    POLICY_FILE,
    LOCK_FILE,
    MANAGED_SETTINGS_FILE,
    WORKFLOW_FILE,
    STATE_DIR,
];
/// A wider pattern would catch templates such as `.env.example`, which the engine lets the agent read.
const SECRET_FILES: [&str; 4] = [".env", ".env.local", ".env.*.local", ".env.production"];
const NETWORK_TOOLS: [&str; 2] = ["WebFetch", "WebSearch"];
/// Matches a command that asks to run outside Claude Code's sandbox, which an allow rule would let pass unprompted.
pub(crate) const LEAVES_SANDBOX: &str = "Bash(dangerouslyDisableSandbox:true)";

#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) allow: Vec<Value>,
    pub(crate) ask: Vec<Value>,
    pub(crate) deny: Vec<Value>,
}

impl Rules {
    pub(crate) fn of(policy: &Policy) -> Self {
        match policy.mode {
            Mode::Enforce => Self {
                allow: unique(allow(policy)),
                ask: unique(ask(policy)),
                deny: unique(deny(policy)),
            },
            Mode::Observe => Self::default(),
        }
    }
}

fn unique(rules: impl Iterator<Item = String>) -> Vec<Value> {
    let mut seen = HashSet::new();
    rules
        .filter(|rule| seen.insert(rule.clone()))
        .map(Value::from)
        .collect()
}

/// No `Edit` rule is among these. Claude Code's sandbox makes a mount point of each, which breaks `git mv` and `sed -i`.
fn allow(policy: &Policy) -> impl Iterator<Item = String> {
    let commands = policy
        .allowed_shell_commands
        .iter()
        .filter(|command| !judges_arguments(command));
    let servers = policy
        .mcp_server_allowlist
        .iter()
        .map(|server| server.replace(|it| !is_name_character(it), "_"));
    let tools = policy
        .allowed_tools
        .iter()
        .filter(|tool| is_allowed_whatever_its_input(tool, policy));
    (commands.filter_map(|command| shell_rule(command)))
        .chain(
            servers
                .filter(|server| !server.contains("__"))
                .map(|server| format!("mcp__{server}__*")),
        )
        .chain(tools.cloned())
}

fn ask(policy: &Policy) -> impl Iterator<Item = String> {
    let protected = policy
        .protected_file_globs
        .iter()
        .map(String::as_str)
        .chain(GUARD_FILES);
    let secrets = SECRET_FILES
        .into_iter()
        .filter(|_| policy.has_gate(Gate::Credential));
    (protected
        .flat_map(paths::protected)
        .map(|pattern| format!("Edit({pattern})")))
    .chain(secrets.map(|name| format!("Read(**/{name})")))
    .chain(
        NETWORK_TOOLS
            .into_iter()
            .filter(|_| policy.has_gate(Gate::Network))
            .map(str::to_owned),
    )
    .chain([LEAVES_SANDBOX.to_owned()])
}

fn deny(policy: &Policy) -> impl Iterator<Item = String> {
    let is_mcp_prefix = |glob: &str| {
        glob.strip_suffix('*')
            .is_some_and(|it| it.starts_with("mcp__") && is_tool(it))
    };
    let tools = policy
        .blocked_tools
        .iter()
        .filter(move |tool| is_tool(tool) || is_mcp_prefix(tool));
    policy
        .blocked_shell_commands
        .iter()
        .filter_map(|command| shell_rule(command))
        .chain(tools.cloned())
}

fn shell_rule(pattern: &str) -> Option<String> {
    is_plain_prefix(pattern).then(|| format!("Bash({pattern}:*)"))
}

fn is_allowed_whatever_its_input(tool: &str, policy: &Policy) -> bool {
    if NETWORK_TOOLS.contains(&tool) {
        return !policy.has_gate(Gate::Network);
    }
    is_tool(tool)
        && matches!(
            tools::call(tool, RawValue::NULL, None).action,
            Action::Other | Action::Bookkeeping
        )
}

fn is_tool(name: &str) -> bool {
    (name.starts_with(|first: char| first.is_ascii_uppercase()) || name.starts_with("mcp__"))
        && name.chars().all(is_name_character)
}

/// Claude Code spells the names of tools and MCP servers with these alone.
pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}
