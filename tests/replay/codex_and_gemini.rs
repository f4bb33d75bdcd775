//! The histories of Codex and Gemini CLI.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::{replay, sandbox, shares};

fn write_lines(sandbox: &Sandbox, under_home: &str, lines: &[Value]) {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    sandbox.write(sandbox.home.join(under_home), text);
}

#[test]
fn each_of_codexs_calls_counts_once_however_it_was_made() {
    let sandbox = sandbox();
    let made = |id: &str, command: &str| {
        let arguments = json!({"cmd": command}).to_string();
        let call = json!({"type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments});
        json!({"type": "response_item", "payload": call})
    };
    let item = |item: Value| json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    let ran = |id: &str, directory: &str, command: &str| {
        let cwd = format!("file://{}", sandbox.path(directory).display());
        item(
            json!({"type": "CommandExecution", "id": id, "cwd": cwd, "command": ["/bin/bash", "-lc", command]}),
        )
    };
    let changes = json!({sandbox.path("src/lib.rs").to_str().unwrap(): {"move_path": sandbox.path("infra/a")}});
    let mut lines = [
        json!({"type": "session_meta", "payload": {"cwd": sandbox.repo}}),
        made("a", "cargo test"),
        ran("a", "", "cargo test"),
        made("refused", "rm -rf src"),
        ran("by-script", "src", "touch new.rs"),
        item(json!({"type": "FileChange", "id": "moved", "changes": changes})),
    ];
    write_lines(
        &sandbox,
        ".codex/sessions/2026/01/02/rollout-a.jsonl",
        &lines,
    );
    lines[0]["payload"]["cwd"] = "/elsewhere".into();
    write_lines(
        &sandbox,
        ".codex/sessions/2026/01/02/rollout-b.jsonl",
        &lines,
    );
    assert_eq!(shares(&replay(&sandbox, &[])), [2, 1, 1]);
}

#[test]
fn a_message_that_gemini_wrote_again_counts_once() {
    let sandbox = sandbox();
    let shell = json!({"id": "a", "name": "run_shell_command", "args": {"command": "cargo test"}});
    let write = json!({"id": "b", "name": "write_file", "args": {"file_path": "@infra/a"}});
    let lines = [
        json!({"sessionId": "s", "projectHash": "h"}),
        json!({"id": "m", "type": "gemini", "toolCalls": [shell]}),
        json!({"$set": {"lastUpdated": "now"}}),
        json!({"id": "m", "type": "gemini", "toolCalls": [shell, write]}),
    ];
    write_lines(&sandbox, ".gemini/tmp/app/chats/session-a.jsonl", &lines);
    write_lines(
        &sandbox,
        ".gemini/tmp/other/chats/session-b.jsonl",
        &lines[..2],
    );
    let projects =
        json!({"projects": {sandbox.repo.to_str().unwrap(): "app", "/elsewhere": "other"}});
    write_lines(&sandbox, ".gemini/projects.json", &[projects]);
    assert_eq!(shares(&replay(&sandbox, &[])), [1, 1, 0]);
}
