//! Cursor's dialect, from its documentation. No follow-up is sent, so every ask is a refusal.

use serde_json::{Value, json};

use super::{Dialect, Difference, exit_code};

pub(super) struct Cursor;

impl Dialect for Cursor {
    fn name(&self) -> &'static str {
        "cursor"
    }

    fn event(&self, claudes: &Value) -> Option<Value> {
        let name = match claudes["hook_event_name"].as_str()? {
            "PreToolUse" => "preToolUse",
            "PostToolUse" => "postToolUse",
            "PostToolUseFailure" => "postToolUseFailure",
            "SessionStart" => "sessionStart",
            "UserPromptSubmit" => "beforeSubmitPrompt",
            "Stop" => "stop",
            _ => return None,
        };
        let mut event = json!({
            "hook_event_name": name,
            "cursor_version": "3.9.16",
            "conversation_id": claudes["session_id"],
            "generation_id": claudes["tool_use_id"],
            "workspace_roots": [claudes["cwd"]],
            "loop_count": u8::from(claudes["stop_hook_active"] == true),
        });
        if name.contains("ToolUse") {
            let (tool, input) = tool(claudes["tool_name"].as_str()?, &claudes["tool_input"])?;
            event["tool_name"] = tool.into();
            event["tool_input"] = input;
            event["tool_use_id"] = claudes["tool_use_id"].clone();
            event["tool_output"] = json!({"exitCode": exit_code(claudes)}).to_string().into();
        }
        Some(event)
    }

    fn reply(&self, printed: Value) -> Value {
        assert_ne!(printed["permission"], "ask");
        if let Some(decision) = printed.get("permission") {
            return json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": printed["user_message"],
            }});
        }
        if let Some(context) = printed.get("additional_context") {
            let output = json!({"hookEventName": "SessionStart", "additionalContext": context});
            return json!({"hookSpecificOutput": output});
        }
        match printed.get("followup_message") {
            Some(reason) => json!({"decision": "block", "reason": reason}),
            None => json!({}),
        }
    }

    fn differing_tests(&self) -> &'static [Difference] {
        &[]
    }
}

fn tool(name: &str, input: &Value) -> Option<(&'static str, Value)> {
    let path = &input["file_path"];
    Some(match name {
        "Bash" => ("Shell", json!({"command": input["command"], "cwd": ""})),
        "Read" => ("Read", json!({"file_path": path})),
        "Write" | "Edit" | "MultiEdit" => {
            let content = input.get("content").unwrap_or(&input["new_string"]);
            ("Write", json!({"file_path": path, "content": content}))
        }
        "Grep" => (
            "Grep",
            json!({"pattern": "x", "file_path": input["path"], "glob": input["glob"]}),
        ),
        "Glob" => (
            "Grep",
            json!({
                "pattern": "",
                "file_path": input["path"],
                "glob": input["pattern"],
                "output_mode": "files_with_matches",
            }),
        ),
        _ => return None,
    })
}
