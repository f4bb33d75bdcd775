//! Turns the tools of Copilot's CLI and cloud agent into neutral calls.
//!
//! A hook is told Claude Code's name for a tool, but Copilot's own fields.

use scout_proto::call::{Action, Call};
use serde_json::value::RawValue;

use super::editor_tools;
use crate::input::Input;
use crate::patch;

/// No model is offered a tool with a longer name.
const MAX_TOOL_NAME_BYTES: usize = 256;

const BOOKKEEPING: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "TodoWrite",
    "exit_plan_mode",
    "fetch_copilot_cli_documentation",
    "list_agents",
    "list_bash",
    "list_powershell",
    "read_agent",
    "read_bash",
    "read_powershell",
    "report_intent",
    "session_store_sql",
    "skill",
    // It works on the session's own database, and refuses statements that name a file.
    "sql",
    "stop_bash",
    "stop_powershell",
    "task_complete",
    "think",
    "write_agent",
];

/// The name that a hook is told, and the tool's other names. A transcript has Copilot's own.
const NAMES: [(&str, &[&str]); 12] = [
    ("Agent", &["task", "Task"]),
    ("AskUserQuestion", &["ask_user"]),
    ("Bash", &["bash"]),
    ("Edit", &["edit", "apply_patch", "str_replace_editor"]),
    ("Glob", &["glob"]),
    ("Grep", &["grep", "rg"]),
    ("PowerShell", &["powershell", "Bash"]),
    ("Read", &["view"]),
    ("TodoWrite", &["update_todo"]),
    ("WebFetch", &["web_fetch"]),
    ("WebSearch", &["web_search"]),
    ("Write", &["create"]),
];

/// The call that a tool makes with this input, under any of the tool's names.
pub(super) fn call(tool: &str, json: &RawValue) -> Call {
    let (tool, aliases) = NAMES
        .into_iter()
        .find(|(name, aliases)| *name == tool || aliases.contains(&tool))
        .unwrap_or((tool, &[]));
    let input = Input::of(json);
    if let Some(call) = editor_tools::call(tool, &input) {
        return call.with_input(json.get());
    }
    let actions = match tool {
        "Bash" => vec![input.action("command", Action::system_shell)],
        "PowerShell" => vec![input.action("command", Action::powershell)],
        "Read" => vec![input.action("path", |path| Action::Read { path })],
        "Write" => vec![input.action("path", |path| Action::Write { path })],
        "Edit" => edits(json, &input),
        "Glob" => searches(&input, "pattern", false),
        "Grep" => searches(&input, "glob", true),
        "WebFetch" => vec![input.action("url", |target| Action::Network { target })],
        "WebSearch" => vec![input.action("query", |target| Action::Network { target })],
        _ if BOOKKEEPING.contains(&tool) => vec![Action::Bookkeeping],
        _ => {
            let call = mcp_call(tool).unwrap_or_else(|| Call::new(tool, Action::Other));
            return call.with_input(json.get());
        }
    };
    Call {
        aliases,
        leaves_sandbox: input.get("requestSandboxBypass") == Some(true),
        query: (tool == "Grep").then(|| crate::query::of_ripgrep_tool(&input)),
        ..call_of(tool, actions, "path").with_input(json.get())
    }
}

/// A call that does all of `actions`. With none, its input lacks `field`.
pub(super) fn call_of(tool: &str, actions: Vec<Action>, field: &'static str) -> Call {
    let mut actions = actions.into_iter();
    let first = actions.next().unwrap_or(Action::Malformed { field });
    Call {
        further_actions: actions.collect(),
        ..Call::new(tool, first)
    }
}

/// Several tools share the name `Edit`, so every file that any of them would touch counts.
fn edits(json: &RawValue, input: &Input) -> Vec<Action> {
    let bare_patch = serde_json::from_str::<String>(json.get()).ok();
    let patches = [bare_patch, input.text("input"), input.text("patch")];
    let mut actions: Vec<Action> = patches
        .iter()
        .flatten()
        .flat_map(|text| patch::actions(text))
        .collect();
    let only_views = input.text("command").as_deref() == Some("view")
        && !input.has("old_str")
        && !input.has("new_str");
    match input.text("path") {
        Some(path) if only_views => actions.push(Action::Read { path }),
        Some(path) => actions.push(Action::Write { path }),
        None => {}
    }
    actions
}

fn searches(input: &Input, glob_field: &str, reads_contents: bool) -> Vec<Action> {
    let mut named = Vec::new();
    for field in ["paths", "path"] {
        let one = || input.text(field).map(|path| vec![path]);
        match input.get::<Vec<String>>(field).or_else(one) {
            Some(paths) => named.extend(paths),
            None if input.has(field) => return vec![Action::Malformed { field }],
            None => {}
        }
    }
    let mut paths = Vec::new();
    for path in named {
        paths.push(Some(path.clone()));
        // Copilot also takes `a b` for the two paths `a` and `b`.
        if path.contains(char::is_whitespace) {
            paths.extend(path.split_whitespace().map(|word| Some(word.to_owned())));
        }
    }
    if paths.is_empty() {
        paths.push(None);
    }
    let glob = input.text(glob_field);
    let search = |path| Action::Search {
        path,
        glob: glob.clone(),
        reads_contents,
    };
    paths.into_iter().map(search).collect()
}

/// An MCP tool is named `SERVER-TOOL`, and either part may hold a hyphen, which may stand for a
/// dot. None of Copilot's own tools has one.
fn mcp_call(tool: &str) -> Option<Call> {
    let (longest_server, _) = tool.rsplit_once('-')?;
    if tool.len() > MAX_TOOL_NAME_BYTES {
        return None;
    }
    let server = Some(longest_server.to_owned());
    let mut call = Call::new(tool, Action::Mcp { server });
    for (hyphen, _) in tool.match_indices('-') {
        let (server, name) = (tool.get(..hyphen)?, tool.get(hyphen + 1..)?);
        for server in [server, &server.replace('-', "_")] {
            call.mcp_names.push(format!("mcp__{server}__{name}"));
        }
    }
    call.mcp_names.dedup();
    Some(call)
}
