//! Reads the hooks, allow rules and MCP servers that people gave Claude Code.

use std::path::Path;

use scout_proto::call::{Action, Call};
use scout_proto::environment::Environment;
use scout_repo::files::{read_limited, without_bom};
use serde_json::Value;

use super::rules::ALLOW;
use crate::claude::places::{CONFIG_VARIABLE, LOCAL_SETTINGS_FILE, SETTINGS_FILE};
use crate::claude::tools;
use crate::setup::{AllowRule, Customs, SharedJson};

/// Claude Code's state, which also names the user's MCP servers. It grows with use.
const STATE_FILE: &str = ".claude.json";
const MAX_STATE_BYTES: u64 = 64 << 20;
/// The settings, other than hooks, that hold a command.
const COMMAND_SETTINGS: [&str; 4] = [
    "/apiKeyHelper",
    "/fileSuggestion/command",
    "/otelHeadersHelper",
    "/statusLine/command",
];

/// A file that cannot be read adds nothing. `compile` and `doctor` report it.
pub(super) fn of(root: &Path, environment: &Environment) -> Customs {
    let mut customs = Customs {
        user_mcp_servers: user_mcp_servers(root, environment).unwrap_or_default(),
        ..Customs::default()
    };
    for file in [SETTINGS_FILE, LOCAL_SETTINGS_FILE] {
        let Ok(settings) = SharedJson::open(&root.join(file)) else {
            continue;
        };
        customs.hook_commands.extend(commands(settings.value()));
        let ours = settings.our_items(ALLOW);
        let rules = items(settings.value().pointer("/permissions/allow"));
        let theirs = rules
            .filter(|rule| !ours.contains(rule))
            .filter_map(Value::as_str);
        customs.allow_rules.extend(theirs.map(allow_rule));
    }
    customs
}

fn commands(settings: &Value) -> Vec<String> {
    let events = settings
        .get("hooks")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let groups = events.flat_map(|(_, groups)| items(Some(groups)));
    let hooks = groups.flat_map(|group| items(group.get("hooks")));
    let of_hooks = hooks.flat_map(|hook| {
        hook.get("command")
            .into_iter()
            .chain(items(hook.get("args")))
    });
    let others = COMMAND_SETTINGS
        .iter()
        .filter_map(|key| settings.pointer(key));
    of_hooks
        .chain(others)
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}

fn allow_rule(text: &str) -> AllowRule {
    let with_pattern = text.strip_suffix(')').and_then(|rule| rule.split_once('('));
    let (tool, pattern) = with_pattern.unwrap_or((text, "*"));
    let sample_path = || {
        let path = pattern.strip_prefix('/').unwrap_or(pattern);
        path.replace("**", "*").replace('*', "file")
    };
    let action = match tools::action_of(tool) {
        Action::Shell { dialect, .. } => {
            let start = pattern.trim_end_matches(":*").trim_end_matches('*');
            Action::Shell {
                command: start.trim().replace('*', "word"),
                directory: None,
                dialect,
            }
        }
        Action::Read { .. } => Action::Read {
            path: sample_path(),
        },
        Action::Write { .. } => Action::Write {
            path: sample_path(),
        },
        Action::Network { .. } => Action::Network {
            target: pattern.replace("domain:", "https://"),
        },
        Action::Mcp { .. } => Action::Mcp {
            server: tool.split("__").nth(1).map(str::to_owned),
        },
        other => other,
    };
    AllowRule {
        text: text.to_owned(),
        sample: Call::new(tool, action),
        is_prefix: pattern.ends_with('*'),
    }
}

fn user_mcp_servers(root: &Path, environment: &Environment) -> Option<Vec<String>> {
    let directory = environment
        .path(CONFIG_VARIABLE)
        .or(environment.path("HOME"))?;
    let bytes = read_limited(&directory.join(STATE_FILE), MAX_STATE_BYTES).ok()?;
    let state: Value = serde_json::from_str(without_bom(&String::from_utf8_lossy(&bytes))).ok()?;
    let project = state
        .get("projects")
        .and_then(|projects| projects.get(root.to_str()?));
    let servers = [Some(&state), project]
        .into_iter()
        .filter_map(|level| level?.get("mcpServers")?.as_object());
    Some(
        servers
            .flat_map(|servers| servers.keys().cloned())
            .collect(),
    )
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}
