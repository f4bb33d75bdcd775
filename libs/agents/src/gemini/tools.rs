//! Turns Gemini CLI's tool names and inputs into neutral calls.

use std::path::Path;

use scout_proto::call::{Action, Call, Dialect, Query};

use super::paths;
use crate::input::Input;

pub(super) const SHELL: &str = "run_shell_command";
pub(super) const REPLACE: &str = "replace";
pub(super) const PATH_FIELDS: [&str; 2] = ["file_path", "dir_path"];

const BOOKKEEPING: [&str; 17] = [
    "activate_skill",
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "invoke_agent",
    "list_background_processes",
    "read_background_output",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
    "write_todos",
];

/// The kind of action that a tool takes, whatever its input.
pub(super) fn action_of(tool: &str) -> Action {
    let blank = r#"{"command": "", "file_path": "", "include": [""], "prompt": "", "query": ""}"#;
    serde_json::from_str(blank).map_or(Action::Other, |input| {
        call(tool, &Input::of(input), Path::new("/")).action
    })
}

/// A call of a built-in tool, made in a session that started in `cwd`.
pub(super) fn call(tool: &str, input: &Input, cwd: &Path) -> Call {
    let search = |glob_field, reads_contents| {
        in_directory(input, |path| Action::Search {
            path,
            glob: input.text(glob_field),
            reads_contents,
        })
    };
    let actions = match tool {
        SHELL => in_directory(input, |directory| {
            input.action("command", |command| Action::Shell {
                command,
                dialect: Dialect::OF_SYSTEM,
                directory: directory.clone(),
            })
        }),
        "read_file" => on_file(input, cwd, |path| Action::Read { path }),
        "write_file" | REPLACE => on_file(input, cwd, |path| Action::Write { path }),
        "glob" | "list_directory" => search("pattern", false),
        "grep_search" | "search_file_content" => search("include_pattern", true),
        "read_many_files" => read_many(input),
        "web_fetch" => fetches(input),
        "google_web_search" => vec![input.action("query", |target| Action::Network { target })],
        "list_mcp_resources" if input.has("serverName") => {
            vec![input.action("serverName", |server| Action::Mcp {
                server: Some(server),
            })]
        }
        _ if BOOKKEEPING.contains(&tool) => vec![Action::Bookkeeping],
        _ if tool.starts_with("mcp_") => vec![Action::Mcp { server: None }],
        _ => vec![Action::Other],
    };
    let mut actions = actions.into_iter();
    let mut call = Call::new(tool, actions.next().unwrap_or(Action::Other));
    call.further_actions = actions.collect();
    call.aliases = aliases(tool);
    call.query = query(tool, input);
    call.leaves_sandbox = tool == SHELL && input.has("additional_permissions");
    call
}

fn query(tool: &str, input: &Input) -> Option<Query> {
    let is_on = |field| input.get(field) == Some(true);
    ["grep_search", "search_file_content"]
        .contains(&tool)
        .then(|| Query {
            prints_lines: !is_on("names_only"),
            pattern: input.text("pattern"),
            is_plain_text: is_on("fixed_strings"),
            ignores_case: true,
            skips_ignored: !crate::query::is_set(input, "no_ignore"),
            ..Query::default()
        })
}

/// A call of an MCP tool, under the name that policies use. Gemini CLI's own is ambiguous.
pub(super) fn mcp_call(server: &str, tool: &str) -> Call {
    let is_foreign = |next: char| !next.is_ascii_alphanumeric() && next != '-';
    let name = format!("mcp__{server}__{tool}").replace(is_foreign, "_");
    let server = Some(server.to_owned());
    Call::new(name, Action::Mcp { server })
}

/// What a policy written for Claude Code calls this tool.
fn aliases(tool: &str) -> &'static [&'static str] {
    match tool {
        SHELL => &["Bash"],
        "read_file" | "read_many_files" => &["Read"],
        "write_file" => &["Write"],
        REPLACE => &["Edit"],
        "glob" => &["Glob"],
        "list_directory" => &["LS"],
        "grep_search" | "search_file_content" => &["Grep"],
        "web_fetch" => &["WebFetch"],
        "google_web_search" => &["WebSearch"],
        "invoke_agent" => &["Agent", "Task"],
        "activate_skill" => &["Skill"],
        "write_todos" => &["TodoWrite"],
        "list_mcp_resources" => &["ListMcpResourcesTool"],
        "read_mcp_resource" => &["ReadMcpResourceTool"],
        _ => &[],
    }
}

fn on_file(input: &Input, cwd: &Path, action: fn(String) -> Action) -> Vec<Action> {
    match input.text("file_path") {
        Some(path) => paths::of_file(&path, cwd).into_iter().map(action).collect(),
        None => vec![Action::Malformed { field: "file_path" }],
    }
}

fn in_directory(input: &Input, action: impl Fn(Option<String>) -> Action) -> Vec<Action> {
    match input.text("dir_path") {
        None if input.has("dir_path") => vec![Action::Malformed { field: "dir_path" }],
        Some(path) if !path.is_empty() => {
            let directories = paths::of_directory(&path).into_iter();
            directories.map(Some).map(action).collect()
        }
        _ => vec![action(None)],
    }
}

/// Each pattern is a file's path or a glob.
fn read_many(input: &Input) -> Vec<Action> {
    let Some(patterns) = input.get::<Vec<String>>("include") else {
        return vec![Action::Malformed { field: "include" }];
    };
    let read = |pattern: String| {
        let is_glob = pattern.contains(['*', '?', '[', '{']);
        Action::Search {
            path: (!is_glob).then(|| pattern.clone()),
            glob: is_glob.then_some(pattern),
            reads_contents: true,
        }
    };
    patterns.into_iter().map(read).collect()
}

/// The addresses stand among the words of a prompt.
fn fetches(input: &Input) -> Vec<Action> {
    let Some(prompt) = input.text("prompt").or_else(|| input.text("url")) else {
        return vec![Action::Malformed { field: "prompt" }];
    };
    let mut targets: Vec<_> = prompt
        .split(|next: char| next.is_whitespace() || next == '\u{feff}')
        .filter(|word| word.contains("://"))
        .map(str::to_owned)
        .chain(input.text("url"))
        .collect();
    targets.dedup();
    if targets.is_empty() {
        targets.push(String::new());
    }
    let fetch = |target| Action::Network { target };
    targets.into_iter().map(fetch).collect()
}
