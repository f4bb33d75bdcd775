//! Gemini CLI's dialect, as in a headless run.

use serde_json::{Value, json};

use super::{Dialect, Difference, exit_code, text};

pub(super) struct Gemini;

impl Dialect for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn event(&self, claudes: &Value) -> Option<Value> {
        let name = match claudes["hook_event_name"].as_str()? {
            "SessionStart" => "SessionStart",
            "UserPromptSubmit" => "BeforeAgent",
            "Stop" => "AfterAgent",
            "PreToolUse" => "BeforeTool",
            "PostToolUse" | "PostToolUseFailure" => "AfterTool",
            _ => return None,
        };
        let transcript = text(&claudes["transcript_path"]);
        let mut event = json!({
            "hook_event_name": name,
            "session_id": claudes["session_id"],
            "transcript_path": transcript.replace(".claude/projects", ".gemini/tmp"),
            "cwd": claudes["cwd"],
            "stop_hook_active": claudes["stop_hook_active"] == true,
        });
        if !name.ends_with("Tool") {
            return Some(event);
        }
        let tool_name = claudes["tool_name"].as_str()?;
        if let Some((server, tool)) = mcp_names(tool_name) {
            event["tool_name"] = format!("mcp_{server}_{tool}").into();
            event["tool_input"] = claudes["tool_input"].clone();
            event["mcp_context"] = json!({"server_name": server, "tool_name": tool});
        } else {
            let (tool, input) = tool(tool_name, &claudes["tool_input"])?;
            event["tool_name"] = tool.into();
            event["tool_input"] = input;
        }
        if name == "AfterTool" {
            event["tool_response"] = json!({ "llmContent": result(claudes) });
        }
        Some(event)
    }

    fn reply(&self, printed: Value) -> Value {
        let mut reply = printed.as_object().unwrap().clone();
        if matches!(text(&printed["decision"]), "allow" | "ask" | "deny") {
            let decision = json!({
                "permissionDecision": reply.remove("decision"),
                "permissionDecisionReason": reply.remove("reason"),
            });
            reply.insert("hookSpecificOutput".to_owned(), decision);
        }
        reply.into()
    }

    fn differing_tests(&self) -> &'static [Difference] {
        &[(
            "events::an_event_delivered_twice",
            "a call has no id, and Gemini CLI itself runs equal entries once",
        )]
    }
}

fn mcp_names(tool: &str) -> Option<(&str, &str)> {
    tool.strip_prefix("mcp__")?.rsplit_once("__")
}

fn tool(name: &str, input: &Value) -> Option<(&'static str, Value)> {
    Some(match name {
        "Bash" => {
            let mut shell =
                json!({"command": input["command"], "is_background": input["run_in_background"]});
            if input["dangerouslyDisableSandbox"] == true {
                shell["additional_permissions"] = json!({"network": true});
            }
            ("run_shell_command", shell)
        }
        "Read" => ("read_file", input.clone()),
        "Write" => ("write_file", input.clone()),
        "Edit" | "MultiEdit" => ("replace", input.clone()),
        "Glob" => (
            "glob",
            json!({"pattern": input["pattern"], "dir_path": input["path"]}),
        ),
        "Grep" => (
            "grep_search",
            json!({"pattern": input["pattern"], "dir_path": input["path"], "include_pattern": input["glob"]}),
        ),
        "WebFetch" => (
            "web_fetch",
            json!({"prompt": format!("Summarise {}", input["url"].as_str()?)}),
        ),
        "WebSearch" => ("google_web_search", input.clone()),
        "TodoWrite" => ("write_todos", input.clone()),
        _ => return None,
    })
}

fn result(claudes: &Value) -> &'static str {
    match exit_code(claudes) {
        Some(0) => "Output: (empty)",
        Some(_) => "Output: (empty)\nExit Code: 1",
        None => "Command moved to background (PID: 1).",
    }
}
