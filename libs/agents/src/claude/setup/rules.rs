//! The policy as Claude Code's own permission rules: the backstop for when hooks are off.
//!
//! A native ask or deny overrides the hook, and a native allow looks at no argument. So a rule is
//! written only where it cannot contradict the engine.

use std::collections::HashSet;

use ignore::gitignore::GitignoreBuilder;
use scout_proto::call::{Action, FETCH_TOOL};
use scout_proto::layout::{LOCK_FILE, POLICY_FILE, STATE_DIR, WORKFLOW_FILE};
use scout_repo::FileError;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::claude::places::MANAGED_SETTINGS_FILE;
use crate::claude::tools;
use crate::setup::{KeyPath, PolicySummary, SharedJson};

pub(super) const ALLOW: KeyPath = &["permissions", "allow"];
pub(super) const ASK: KeyPath = &["permissions", "ask"];
pub(super) const DENY: KeyPath = &["permissions", "deny"];

/// Claude Code guards `.claude/`, `.git/` and `.mcp.json` by itself.
const GUARD_FILES: [&str; 5] = [
    POLICY_FILE,
    LOCK_FILE,
    MANAGED_SETTINGS_FILE,
    WORKFLOW_FILE,
    STATE_DIR,
];
const NETWORK_TOOLS: [&str; 2] = ["WebFetch", "WebSearch"];
/// Matches a command that asks to run outside Claude Code's sandbox, which an allow rule would let
/// pass unprompted.
const LEAVES_SANDBOX: &str = "Bash(dangerouslyDisableSandbox:true)";

#[derive(Default)]
pub(super) struct Rules {
    allow: Vec<Value>,
    ask: Vec<Value>,
    deny: Vec<Value>,
}

impl Rules {
    pub(super) fn of(policy: &PolicySummary) -> Self {
        if !policy.is_enforced {
            return Self::default();
        }
        Self {
            allow: unique(allow(policy)),
            ask: unique(ask(policy)),
            deny: unique(deny(policy)),
        }
    }

    /// Makes these our part of the settings' three lists.
    pub(super) fn store_in(&self, settings: &mut SharedJson) -> Result<(), FileError> {
        settings.set_items(ALLOW, &self.allow)?;
        settings.set_items(ASK, &self.ask)?;
        settings.set_items(DENY, &self.deny)
    }
}

fn unique(rules: Vec<String>) -> Vec<Value> {
    let mut seen = HashSet::new();
    let first_copies = rules.into_iter().filter(|rule| seen.insert(rule.clone()));
    first_copies.map(Value::from).collect()
}

/// No `Edit` rule is among these. Claude Code's sandbox makes a mount point of each, which breaks
/// `git mv` and `sed -i`. Nor is any MCP tool, whose arguments must be judged.
fn allow(policy: &PolicySummary) -> Vec<String> {
    let mut rules = shell_rules(&policy.allowed_commands);
    for tool in &policy.allowed_tools {
        if is_allowed_whatever_its_input(tool, policy) {
            rules.push(tool.clone());
        }
    }
    rules
}

fn ask(policy: &PolicySummary) -> Vec<String> {
    let mut rules = Vec::new();
    if policy.has_own_edit_asks {
        let patterns = policy
            .protected_patterns
            .iter()
            .filter(|it| !catches_worktrees(it));
        rules.extend(patterns.map(|pattern| format!("Edit({pattern})")));
        rules.extend(GUARD_FILES.map(|name| format!("Edit(**/{name})")));
    }
    let secrets = policy.secret_names.iter();
    rules.extend(secrets.map(|name| format!("Read(**/{name})")));
    if policy.asks_about_network {
        let asks_always = |tool: &&str| *tool != FETCH_TOOL || !policy.allows_some_hosts;
        rules.extend(
            NETWORK_TOOLS
                .into_iter()
                .filter(asks_always)
                .map(str::to_owned),
        );
    }
    rules.extend(shell_rules(&policy.asked_commands));
    rules.extend(tool_rules(&policy.asked_tools));
    rules.push(LEAVES_SANDBOX.to_owned());
    rules
}

fn deny(policy: &PolicySummary) -> Vec<String> {
    let mut rules = shell_rules(&policy.blocked_commands);
    rules.extend(tool_rules(&policy.blocked_tools));
    rules
}

/// The names and globs that Claude Code's rules can hold.
fn tool_rules(tools: &[String]) -> Vec<String> {
    let mut rules = Vec::new();
    for tool in tools {
        let is_mcp_prefix = tool
            .strip_suffix('*')
            .is_some_and(|prefix| prefix.starts_with("mcp__") && is_tool(prefix));
        if is_tool(tool) || is_mcp_prefix {
            rules.push(tool.clone());
        }
    }
    rules
}

fn shell_rules(commands: &[String]) -> Vec<String> {
    let rule = |command| format!("Bash({command}:*)");
    commands.iter().map(rule).collect()
}

/// Claude Code keeps its worktrees under `.claude/`, and the engine judges their files from the
/// worktree's own root.
fn catches_worktrees(pattern: &str) -> bool {
    let mut builder = GitignoreBuilder::new("");
    let Ok(matcher) = builder
        .add_line(None, pattern)
        .and_then(|builder| builder.build())
    else {
        return false;
    };
    let catches = |path: &str| matcher.matched_path_or_any_parents(path, true).is_ignore();
    catches(".claude/worktrees/branch/src") && !catches("src")
}

fn is_allowed_whatever_its_input(tool: &str, policy: &PolicySummary) -> bool {
    if NETWORK_TOOLS.contains(&tool) {
        return !policy.asks_about_network;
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
pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}
