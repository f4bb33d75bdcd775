//! Cursor's dialect, from its documentation. No follow-up is sent, so every ask is a refusal.

use serde_json::{Value, json};

use super::{Dialect, Difference, exit_code};

const NEVER_SILENT: &str = "Cursor takes silence at a gate for a failure, so it gets an allow";
const NO_USER_LINES: &str = "Cursor has no way to show a line to the user alone";

const DIFFERING_TESTS: [Difference; 11] = [
    ("events::elsewhere_the_shim_is_silent", NEVER_SILENT),
    ("events::observe_mode_records", NEVER_SILENT),
    ("sessions::removing_the_guard", NEVER_SILENT),
    ("policy_changes::drift_is_shown_once", NO_USER_LINES),
    ("required_checks::", NO_USER_LINES),
    ("sessions::leaving_the_policy_behind", NO_USER_LINES),
    ("turn::baseline::a_check_that_cannot_run", NO_USER_LINES),
    ("turn::baseline::a_script_cannot_switch", NO_USER_LINES),
    ("turn::reporting::a_second_finding", NO_USER_LINES),
    ("turn::reporting::only_block_in_enforce_mode", NO_USER_LINES),
    ("turn::reporting::what_a_script_wrote", NO_USER_LINES),
];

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
        &DIFFERING_TESTS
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
