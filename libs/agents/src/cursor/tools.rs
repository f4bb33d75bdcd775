//! Turns Cursor's tool names and inputs into neutral calls.

use scout_proto::call::{Action, Call, Dialect, Query};
use serde_json::value::RawValue;

use crate::input::Input;

pub(super) const SHELL: &str = "Shell";
pub(super) const READ: &str = "Read";
/// Begins the name of an MCP tool, which does not name its server.
pub(super) const MCP_PREFIX: &str = "MCP:";

const BOOKKEEPING: &[&str] = &["AskQuestion", "ReadLints", "Task", "TodoWrite"];

pub(super) fn call(tool: &str, json: &RawValue) -> Call {
    let input = Input::of(json);
    let write = || input.action("file_path", |path| Action::Write { path });
    let action = match tool {
        SHELL => shell(&input),
        READ => input.action("file_path", |path| Action::Read { path }),
        "Write" | "Delete" => write(),
        "Grep" => search(&input),
        "WebFetch" => input.action("url", |target| Action::Network { target }),
        "WebSearch" => Action::Network {
            target: input.text("search_term").unwrap_or_default(),
        },
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => Action::Other,
    };
    let aliases: &[&str] = match tool {
        SHELL => &["Bash"],
        // It makes edits too.
        "Write" => &["Edit"],
        "Task" => &["Agent"],
        _ => &[],
    };
    Call {
        aliases,
        query: (tool == "Grep").then(|| query(&input)),
        // It says that this is an MCP tool, of a server that is not known.
        mcp_names: Vec::from_iter(
            tool.strip_prefix(MCP_PREFIX)
                .map(|name| format!("mcp__?__{name}")),
        ),
        ..Call::new(tool, action).with_input(json.get())
    }
}

/// The call of an MCP tool, as its follow-up announces it.
pub(super) fn mcp_call(server: Option<&str>, name: &str) -> Call {
    let mut call = Call::new(format!("{MCP_PREFIX}{name}"), Action::Other);
    if let Some(server) = server {
        let is_foreign = |next: char| !next.is_ascii_alphanumeric() && next != '-';
        let in_policies = format!("mcp__{server}__{name}").replace(is_foreign, "_");
        call.mcp_names.push(in_policies);
        call.action = Action::Mcp {
            server: Some(server.to_owned()),
        };
    }
    call
}

fn shell(input: &Input) -> Action {
    let fields = ["cwd", "working_directory"];
    if let Some(field) = first_that_is_not_text(input, fields) {
        return Action::Malformed { field };
    }
    let directory = first_text(input, fields);
    input.action("command", |command| Action::Shell {
        command,
        dialect: Dialect::OF_SYSTEM,
        directory: directory.clone(),
    })
}

/// Cursor does not tell a hook all of a search's options, so the widest are assumed.
fn query(input: &Input) -> Query {
    let told = crate::query::of_ripgrep_tool(input);
    Query {
        prints_lines: told.prints_lines || !input.has("output_mode"),
        ignores_case: true,
        skips_ignored: false,
        ..told
    }
}

fn search(input: &Input) -> Action {
    let fields = ["file_path", "path"];
    if let Some(field) = first_that_is_not_text(input, fields) {
        return Action::Malformed { field };
    }
    // Cursor lists files by a search for nothing.
    let only_lists = input.text("pattern").as_deref() == Some("")
        && input.text("output_mode").as_deref() == Some("files_with_matches");
    Action::Search {
        path: first_text(input, fields),
        glob: input.text("glob"),
        reads_contents: !only_lists,
    }
}

/// Cursor leaves a field empty where it has no value.
fn first_text(input: &Input, fields: [&str; 2]) -> Option<String> {
    let mut texts = fields.into_iter().filter_map(|field| input.text(field));
    texts.find(|text| !text.is_empty())
}

fn first_that_is_not_text(input: &Input, fields: [&'static str; 2]) -> Option<&'static str> {
    let is_not_text = |field: &&str| input.has(field) && input.text(field).is_none();
    fields.into_iter().find(is_not_text)
}
