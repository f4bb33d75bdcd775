//! Turns OpenCode's tool names and arguments into neutral calls.

use std::path::Path;

use scout_proto::call::{Action, Call, Dialect, Query};
use serde_json::value::RawValue;

use super::mentions;
use crate::input::Input;
use crate::patch;

/// `invalid` stands in for a tool that does not exist.
const BOOKKEEPING: [&str; 7] = [
    "invalid",
    "plan_enter",
    "plan_exit",
    "question",
    "skill",
    "todoread",
    "todowrite",
];

/// What the meaning of a call depends on, beside its arguments.
pub(super) struct Surroundings<'a> {
    /// The root of the checkout, as OpenCode sees it.
    pub(super) worktree: &'a Path,
    /// The MCP servers in its settings.
    pub(super) mcp_servers: &'a [String],
}

/// The kind of action that a tool takes, whatever its input.
pub(super) fn action_of(tool: &str) -> Action {
    let blank = r#"{"command": "", "filePath": "", "patchText": "*** Add File: a", "query": "", "url": ""}"#;
    let nowhere = Surroundings {
        worktree: Path::new("."),
        mcp_servers: &[],
    };
    serde_json::from_str(blank).map_or(Action::Other, |args| call(tool, args, &nowhere).action)
}

pub(super) fn call(tool: &str, json: &RawValue, surroundings: &Surroundings) -> Call {
    let args = Input::of(json);
    let mut call = match tool {
        "apply_patch" => patch::call(
            tool,
            "patchText",
            &args.text("patchText").unwrap_or_default(),
        ),
        "task" => {
            let prompt = args.text("prompt").unwrap_or_default();
            let mut call = Call::new(tool, Action::Bookkeeping);
            call.further_actions = mentions::reads(&prompt, surroundings.worktree);
            call
        }
        _ => match own_action(tool, &args) {
            Some(action) => Call::new(tool, action),
            None => mcp_call(tool, surroundings.mcp_servers),
        },
    };
    call.aliases = aliases(tool);
    call.query = (tool == "grep").then(|| Query {
        prints_lines: true,
        pattern: args.text("pattern"),
        skips_ignored: true,
        ..Query::default()
    });
    call.with_input(json.get())
}

/// None for a tool that is not one of OpenCode's own.
fn own_action(tool: &str, args: &Input) -> Option<Action> {
    let is_mistyped = |field| args.has(field) && args.text(field).is_none();
    let search = |glob_field, reads_contents| Action::Search {
        path: args.text("path"),
        glob: args.text(glob_field),
        reads_contents,
    };
    Some(match tool {
        "bash" if is_mistyped("workdir") => Action::Malformed { field: "workdir" },
        "bash" => args.action("command", |command| Action::Shell {
            command,
            dialect: Dialect::Posix,
            directory: args.text("workdir").filter(|it| !it.is_empty()),
        }),
        "read" | "lsp" => args.action("filePath", |path| Action::Read { path }),
        "write" | "edit" | "multiedit" => args.action("filePath", |path| Action::Write { path }),
        "grep" | "glob" | "list" if is_mistyped("path") => Action::Malformed { field: "path" },
        "grep" => search("include", true),
        "glob" | "list" => search("pattern", false),
        "webfetch" => args.action("url", |target| Action::Network { target }),
        "websearch" | "codesearch" => args.action("query", |target| Action::Network { target }),
        "list_mcp_resources" | "read_mcp_resource" if args.has("server") => {
            args.action("server", |server| Action::Mcp {
                server: Some(server),
            })
        }
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => return None,
    })
}

/// OpenCode names an MCP tool `SERVER_TOOL`, so the call counts as one to each server that fits.
/// A tool that fits none is a plugin's.
fn mcp_call(tool: &str, servers: &[String]) -> Call {
    let is_foreign = |next: char| !next.is_ascii_alphanumeric() && next != '-';
    let mut names = Vec::new();
    let mut actions = Vec::new();
    for server in servers {
        let spelt = server.replace(is_foreign, "_");
        if let Some(own_name) = tool.strip_prefix(&format!("{spelt}_")) {
            names.push(format!("mcp__{spelt}__{own_name}"));
            actions.push(Action::Mcp {
                server: Some(server.clone()),
            });
        }
    }
    let mut actions = actions.into_iter();
    let mut call = Call::new(tool, actions.next().unwrap_or(Action::Other));
    call.further_actions = actions.collect();
    call.mcp_names = names;
    call
}

/// What a policy written for Claude Code calls this tool.
fn aliases(tool: &str) -> &'static [&'static str] {
    match tool {
        "bash" => &["Bash"],
        "read" => &["Read"],
        "write" => &["Write"],
        "edit" | "multiedit" => &["Edit"],
        "apply_patch" => &["Edit", "Write"],
        "grep" => &["Grep"],
        "glob" => &["Glob"],
        "list" => &["LS"],
        "lsp" => &["LSP"],
        "webfetch" => &["WebFetch"],
        "websearch" | "codesearch" => &["WebSearch"],
        "task" => &["Agent", "Task"],
        "skill" => &["Skill"],
        "question" => &["AskUserQuestion"],
        "todowrite" => &["TodoWrite"],
        "list_mcp_resources" => &["ListMcpResourcesTool"],
        "read_mcp_resource" => &["ReadMcpResourceTool"],
        _ => &[],
    }
}
