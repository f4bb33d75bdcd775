//! OpenCode's dialect, which is what our plugin sends and reads.

use serde_json::{Value, json};

use super::{Dialect, Difference, exit_code};

pub(super) struct OpenCode;

impl Dialect for OpenCode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn event(&self, claudes: &Value) -> Option<Value> {
        let name = match claudes["hook_event_name"].as_str()? {
            "SessionStart" => "session.created",
            "UserPromptSubmit" => "chat.message",
            "Stop" => "session.idle",
            "PreToolUse" => "tool.execute.before",
            "PostToolUse" | "PostToolUseFailure" => "tool.execute.after",
            _ => return None,
        };
        let mut event = json!({
            "hook_event_name": name,
            "session_id": claudes["session_id"],
            "subagent_id": claudes["agent_id"],
            "cwd": claudes["cwd"],
            "was_held": claudes["stop_hook_active"] == true,
        });
        if !name.starts_with("tool.") {
            return Some(event);
        }
        let claudes_tool = claudes["tool_name"].as_str()?;
        let mcp_names = claudes_tool
            .strip_prefix("mcp__")
            .and_then(|it| it.rsplit_once("__"));
        if let Some((server, tool)) = mcp_names {
            let configured = claudes["mcp_server"]["name"].as_str();
            event["mcp_servers"] = json!([configured.unwrap_or(server)]);
            event["tool"] = format!("{server}_{tool}").into();
            event["args"] = claudes["tool_input"].clone();
        } else {
            let (tool, args) = tool(claudes_tool, &claudes["tool_input"])?;
            event["tool"] = tool.into();
            event["args"] = args;
        }
        event["call_id"] = claudes["tool_use_id"].clone();
        if name == "tool.execute.after" {
            // OpenCode runs nothing in the background.
            event["failed"] = (exit_code(claudes)? != 0).into();
        }
        Some(event)
    }

    fn reply(&self, printed: Value) -> Value {
        let mut reply = json!({});
        for (order, text) in printed.as_object().unwrap() {
            match order.as_str() {
                "refusal" => {
                    reply["hookSpecificOutput"] =
                        json!({"permissionDecision": "deny", "permissionDecisionReason": text});
                }
                "brief" => {
                    reply["hookSpecificOutput"] =
                        json!({"hookEventName": "SessionStart", "additionalContext": text});
                }
                "hold" => {
                    reply["decision"] = "block".into();
                    reply["reason"] = text.clone();
                }
                "notice" => reply["systemMessage"] = text.clone(),
                _ => panic!("the plugin would not understand {printed}"),
            }
        }
        reply
    }

    fn differing_tests(&self) -> &'static [Difference] {
        &[]
    }
}

fn tool(name: &str, input: &Value) -> Option<(&'static str, Value)> {
    let path = &input["file_path"];
    Some(match name {
        "Bash" => ("bash", json!({"command": input["command"]})),
        "Read" => ("read", json!({"filePath": path})),
        "Write" => (
            "write",
            json!({"filePath": path, "content": input["content"]}),
        ),
        "Edit" | "MultiEdit" => ("edit", json!({"filePath": path})),
        "Grep" => (
            "grep",
            json!({"pattern": input["pattern"], "path": input["path"], "include": input["glob"]}),
        ),
        "Glob" => (
            "glob",
            json!({"pattern": input["pattern"], "path": input["path"]}),
        ),
        "WebFetch" => ("webfetch", json!({"url": input["url"]})),
        "WebSearch" => ("websearch", json!({"query": input["query"]})),
        "TodoWrite" => ("todowrite", json!({})),
        _ => return None,
    })
}
