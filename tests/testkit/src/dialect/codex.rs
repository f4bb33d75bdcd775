//! Codex's dialect. It reads with the shell, writes with patches, and reads Claude Code's replies.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::{Dialect, Difference, exit_code, text};

pub(super) struct Codex;

impl Dialect for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn event(&self, claudes: &Value) -> Option<Value> {
        let mut event = claudes.clone();
        let transcript = text(&claudes["transcript_path"]);
        event["transcript_path"] = transcript
            .replace(".claude/projects", ".codex/sessions")
            .into();
        event["turn_id"] = "turn-1".into();
        let name = claudes["hook_event_name"].as_str()?;
        match name {
            "SessionStart" | "UserPromptSubmit" | "Stop" => return Some(event),
            "PreToolUse" | "PostToolUse" | "PostToolUseFailure" => {}
            _ => return None,
        }
        let (tool, input) = tool(claudes["tool_name"].as_str()?, &claudes["tool_input"])?;
        event["tool_name"] = tool.into();
        event["tool_input"] = input;
        if name != "PreToolUse" {
            event["hook_event_name"] = "PostToolUse".into();
            event["tool_response"] = "".into();
            if let Some(exit_code) = exit_code(claudes) {
                note_exit_code(&event, exit_code);
            }
        }
        Some(event)
    }

    fn reply(&self, printed: Value) -> Value {
        let decision = &printed["hookSpecificOutput"]["permissionDecision"];
        assert!(decision.is_null() || decision == "deny", "{printed}");
        printed
    }

    fn differing_tests(&self) -> &'static [Difference] {
        &[]
    }
}

fn tool<'a>(name: &'a str, input: &Value) -> Option<(&'a str, Value)> {
    let path = input["file_path"].as_str();
    let patch = |header: &str| {
        let content = text(&input["content"]).replace('\n', "\n+");
        let patch = format!(
            "*** Begin Patch\n*** {header}: {}\n+{content}\n*** End Patch",
            path?
        );
        Some(("apply_patch", json!({ "command": patch })))
    };
    match name {
        "Bash" => Some((name, json!({ "command": input["command"] }))),
        "Read" => {
            let (home, rest) = path?.split_at(if path?.starts_with("~/") { 2 } else { 0 });
            let command = format!("cat -- {home}'{}'", rest.replace('\'', r"'\''"));
            Some(("Bash", json!({ "command": command })))
        }
        "Write" => patch("Add File"),
        "Edit" | "MultiEdit" => patch("Update File"),
        "TodoWrite" => Some(("update_plan", json!({}))),
        _ if name.starts_with("mcp__") => Some((name, input.clone())),
        _ => None,
    }
}

/// Codex tells how a command ended only in its transcript.
fn note_exit_code(event: &Value, exit_code: i32) {
    let transcript = Path::new(text(&event["transcript_path"]));
    let item =
        json!({"type": "CommandExecution", "id": event["tool_use_id"], "exit_code": exit_code});
    let line = json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    fs::create_dir_all(transcript.parent().unwrap()).unwrap();
    let file = File::options().create(true).append(true).open(transcript);
    writeln!(file.unwrap(), "{line}").unwrap();
}
