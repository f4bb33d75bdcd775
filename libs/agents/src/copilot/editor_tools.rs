//! Turns the tools of VS Code's own agent, which runs Copilot's hook files, into neutral calls.

use scout_proto::call::{Action, Call, Query};
use serde_json::value::RawValue;

use super::tools::call_of;
use crate::input::Input;

const BOOKKEEPING: &[&str] = &[
    "await_terminal",
    "get_errors",
    "get_task_output",
    "get_terminal_output",
    "kill_terminal",
    "manage_todo_list",
    "runSubagent",
    "test_failure",
];

/// The call that one of VS Code's tools makes. None for any other tool.
pub(super) fn call(tool: &str, input: &Input) -> Option<Call> {
    let read = |path| Action::Read { path };
    let write = |path| Action::Write { path };
    let list = |path| search(Some(path), None, false);
    let (aliases, actions): (&[&str], _) = match tool {
        "run_in_terminal" => (
            &["Bash"],
            vec![input.action("command", Action::system_shell)],
        ),
        "read_file" => (&["Read"], vec![file(input, "filePath", read)]),
        "create_file" => (&["Write"], vec![file(input, "filePath", write)]),
        "create_directory" => (&["Write"], vec![file(input, "dirPath", write)]),
        "replace_string_in_file" | "insert_edit_into_file" => {
            (&["Edit"], vec![file(input, "filePath", write)])
        }
        "edit_notebook_file" => (&["NotebookEdit"], vec![file(input, "filePath", write)]),
        "multi_replace_string_in_file" => {
            let edits: Vec<&RawValue> = input.get("replacements").unwrap_or_default();
            let edit = |json| file(&Input::of(json), "filePath", write);
            (&["Edit"], edits.into_iter().map(edit).collect())
        }
        "list_dir" => (&["Glob"], vec![file(input, "path", list)]),
        "file_search" => (&["Glob"], vec![search(None, input.text("query"), false)]),
        "grep_search" => (&["Grep"], grep(input)),
        "semantic_search" => (&["Grep"], vec![search(None, None, true)]),
        "fetch_webpage" => return Some(fetch(tool, input)),
        _ if BOOKKEEPING.contains(&tool) => (&[], vec![Action::Bookkeeping]),
        _ => return None,
    };
    Some(Call {
        aliases,
        query: aliases.contains(&"Grep").then(|| query(tool, input)),
        ..call_of(tool, actions, "replacements")
    })
}

/// VS Code also takes a URI for a path, and we cannot tell which file that is.
fn file(input: &Input, field: &'static str, make: impl Fn(String) -> Action) -> Action {
    input.action(field, |path| {
        let first_name = path.split('/').next().unwrap_or_default();
        // On Windows, one letter before the colon is a drive.
        if first_name
            .rfind(':')
            .is_some_and(|at| !cfg!(windows) || at != 1)
        {
            Action::Malformed { field }
        } else {
            make(path)
        }
    })
}

fn search(path: Option<String>, glob: Option<String>, reads_contents: bool) -> Action {
    Action::Search {
        path,
        glob,
        reads_contents,
    }
}

/// A search by meaning may print any line of the files that the editor has indexed.
fn query(tool: &str, input: &Input) -> Query {
    Query {
        prints_lines: true,
        pattern: input.text("query").filter(|_| tool == "grep_search"),
        is_plain_text: input.get("isRegexp") == Some(false),
        ignores_case: true,
        skips_ignored: !crate::query::is_set(input, "includeIgnoredFiles"),
        ..Query::default()
    }
}

/// `includePattern` is a glob, or the path of one file.
fn grep(input: &Input) -> Vec<Action> {
    let pattern = input.text("includePattern");
    let path = pattern
        .clone()
        .filter(|pattern| !pattern.contains(['*', '?', '[', '{']));
    match path {
        Some(path) => vec![search(Some(path), None, true)],
        None => vec![search(None, pattern, true)],
    }
}

/// The tool also reads local files, so only a web address counts as a fetch.
fn fetch(tool: &str, input: &Input) -> Call {
    let urls: Vec<String> = input.get("urls").unwrap_or_default();
    let action = |target: String| {
        if target.starts_with("https://") || target.starts_with("http://") {
            Action::Network { target }
        } else {
            Action::Malformed { field: "urls" }
        }
    };
    Call {
        aliases: &["WebFetch"],
        ..call_of(tool, urls.into_iter().map(action).collect(), "urls")
    }
}
