//! Turns Codex's tool names and inputs into neutral calls. Its reads and searches are shell
//! commands.

use scout_proto::call::{Action, Call};
use serde_json::value::RawValue;

use crate::input::Input;
use crate::patch;

pub(super) const SHELL: &str = "Bash";
pub(super) const PATCH: &str = "apply_patch";

/// Codex joins a tool's namespace to its name with nothing between.
const SUBAGENT_NAMESPACE: &str = "collaboration";

const MOST_MIXED_SEPARATORS: usize = 4;

const BOOKKEEPING: [&str; 14] = [
    "close_agent",
    "followup_task",
    "get_goal",
    "interrupt_agent",
    "list_agents",
    "request_user_input",
    "resume_agent",
    "send_input",
    "send_message",
    "spawn_agent",
    "tool_search",
    "update_goal",
    "update_plan",
    "wait_agent",
];

/// The kind of action that a tool takes, whatever its input.
pub(super) fn action_of(tool: &str) -> Action {
    let blank = r#"{"command": "*** Add File: a", "path": "", "query": "", "server": ""}"#;
    serde_json::from_str(blank).map_or(Action::Other, |input| call(tool, input).action)
}

pub(super) fn call(tool: &str, json: &RawValue) -> Call {
    let input = Input::of(json);
    let short_name = tool.strip_prefix(SUBAGENT_NAMESPACE).unwrap_or(tool);
    let action = match tool {
        SHELL => match input.text("command") {
            Some(command) => return shell_call(command),
            None => Action::Malformed { field: "command" },
        },
        PATCH => return patch_call(&input.text("command").unwrap_or_default()),
        "view_image" => input.action("path", |path| Action::Read { path }),
        "web_search" => Action::Network {
            target: input.text("query").unwrap_or_default(),
        },
        "list_mcp_resources" | "list_mcp_resource_templates" | "read_mcp_resource"
            if input.has("server") =>
        {
            input.action("server", |server| Action::Mcp {
                server: Some(server),
            })
        }
        _ if tool.starts_with("mcp__") => Action::Mcp { server: None },
        _ if BOOKKEEPING.contains(&short_name) => Action::Bookkeeping,
        _ => Action::Other,
    };
    let mut call = Call::new(tool, action).with_input(json.get());
    call.aliases = aliases(short_name);
    call.mcp_names = mcp_names(tool);
    call
}

/// Each name that an MCP tool may have in a policy. Codex writes every `-` as `_`.
fn mcp_names(tool: &str) -> Vec<String> {
    let names = tool.strip_prefix("mcp__");
    let Some((server, tool)) = names.and_then(|names| names.split_once("__")) else {
        return Vec::new();
    };
    let tools = spellings(tool);
    let mut names = Vec::new();
    for server in spellings(server) {
        names.extend(tools.iter().map(|tool| format!("mcp__{server}__{tool}")));
    }
    names
}

/// The name with each `_` as itself or as `-`. A name of many words is taken not to mix the two.
fn spellings(name: &str) -> Vec<String> {
    if name.matches('_').count() > MOST_MIXED_SEPARATORS {
        return vec![name.to_owned(), name.replace('_', "-")];
    }
    let Some((word, rest)) = name.split_once('_') else {
        return vec![name.to_owned()];
    };
    let joined = |rest: String| [format!("{word}_{rest}"), format!("{word}-{rest}")];
    spellings(rest).into_iter().flat_map(joined).collect()
}

/// A command. It may hand a patch to the `apply_patch` program that Codex puts on its `PATH`.
pub(super) fn shell_call(command: String) -> Call {
    let patched = if command.contains(PATCH) || command.contains("applypatch") {
        patch::actions(&command)
    } else {
        Vec::new()
    };
    let mut call = Call::new(SHELL, Action::system_shell(command));
    call.further_actions = patched;
    call
}

pub(super) fn patch_call(text: &str) -> Call {
    let mut call = patch::call(PATCH, "command", text);
    call.aliases = aliases(PATCH);
    call
}

/// What a policy written for Claude Code calls this tool.
fn aliases(tool: &str) -> &'static [&'static str] {
    match tool {
        PATCH => &["Edit", "Write"],
        "view_image" => &["Read"],
        "web_search" => &["WebSearch"],
        "spawn_agent" => &["Agent", "Task"],
        "update_plan" => &["TodoWrite"],
        "list_mcp_resources" => &["ListMcpResourcesTool"],
        "read_mcp_resource" => &["ReadMcpResourceTool"],
        _ => &[],
    }
}
