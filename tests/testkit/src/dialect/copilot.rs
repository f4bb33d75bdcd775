//! Copilot's dialect. It has Claude Code's names for events and tools, its own fields, and no call
//! id.

use serde_json::{Value, json};

use super::{Dialect, Difference, exit_code};

pub(super) struct Copilot;

impl Dialect for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn event(&self, claudes: &Value) -> Option<Value> {
        let name = claudes["hook_event_name"].as_str()?;
        let mut event = json!({
            "hook_event_name": name,
            "session_id": claudes["session_id"],
            "cwd": claudes["cwd"],
            // Every test event has an id of its own, as every real one has a time.
            "timestamp": claudes["tool_use_id"],
            "stop_hook_active": claudes["stop_hook_active"] == true,
        });
        match name {
            "SessionStart" | "UserPromptSubmit" | "Stop" => return Some(event),
            "PreToolUse" | "PostToolUse" | "PostToolUseFailure" => {}
            _ => return None,
        }
        let (tool, input) = tool(claudes["tool_name"].as_str()?, &claudes["tool_input"])?;
        if name == "PostToolUse" {
            let text = match exit_code(claudes) {
                Some(code) => format!("<shellId: 0 completed with exit code {code}>"),
                None => "<command started in background with shellId: 0>".to_owned(),
            };
            event["tool_result"] = json!({"result_type": "success", "text_result_for_llm": text});
        }
        event["tool_name"] = tool.into();
        event["tool_input"] = input;
        Some(event)
    }

    fn reply(&self, mut printed: Value) -> Value {
        assert_ne!(printed["permissionDecision"], "allow");
        let members = printed.as_object_mut().unwrap();
        if members.contains_key("decision") {
            members.remove("hookSpecificOutput");
        }
        let claudes = ["decision", "hookSpecificOutput", "reason", "systemMessage"];
        members.retain(|key, _| claudes.contains(&key.as_str()));
        printed
    }

    fn differing_tests(&self) -> &'static [Difference] {
        &[(
            "events::an_event_delivered_twice",
            "what one entry delivers twice is two calls",
        )]
    }

    fn differing_cases(&self) -> &'static [Difference] {
        &[(
            "mcp__github-evil__",
            "`github-evil-x` could be a tool of `github`, so it asks",
        )]
    }
}

fn tool(name: &str, input: &Value) -> Option<(String, Value)> {
    let path = &input["file_path"];
    let input = match name {
        "Bash" => json!({"command": input["command"], "description": "scripted"}),
        "Read" => json!({"path": path}),
        "Write" => json!({"path": path, "file_text": input["content"]}),
        "Edit" => {
            json!({"path": path, "old_str": input["old_string"], "new_str": input["new_string"]})
        }
        "Grep" | "Glob" => {
            json!({"pattern": input["pattern"], "paths": input["path"], "glob": input["glob"]})
        }
        "TodoWrite" | "WebFetch" | "WebSearch" => input.clone(),
        _ => {
            return Some((
                name.strip_prefix("mcp__")?.replace("__", "-"),
                input.clone(),
            ));
        }
    };
    Some((name.to_owned(), input))
}
