//! Turns Claude Code's tool names and inputs into neutral calls.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::value::RawValue;

use crate::call::{Action, Call};

const BOOKKEEPING: [&str; 23] = [
    "Agent",
    "AskUserQuestion",
    "CronDelete",
    "CronList",
    "EndConversation",
    "EnterPlanMode",
    "ExitPlanMode",
    "ListAgents",
    "ProposeGoal",
    "ReadNotifications",
    "ReportFindings",
    "SendMessage",
    "Skill",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
];

pub fn call(tool: &str, input: &RawValue, mcp_server: Option<&str>) -> Call {
    let fields: HashMap<Cow<str>, &RawValue> = serde_json::from_str(input.get()).unwrap_or_default();
    let text = |field: &str| serde_json::from_str::<String>(fields.get(field)?.get()).ok();
    let with =
        |field: &'static str, action: fn(String) -> Action| text(field).map_or(Action::Malformed { field }, action);
    let action = match tool {
        "Monitor" if fields.contains_key("ws") => Action::Other,
        "Bash" | "Monitor" => with("command", |command| Action::Shell { command }),
        "Read" => with("file_path", |path| Action::Read { path }),
        "Write" | "Edit" | "MultiEdit" => with("file_path", |path| Action::Write { path }),
        "NotebookEdit" => with("notebook_path", |path| Action::Write { path }),
        "Glob" => Action::Search { path: text("path"), glob: text("pattern"), reads_contents: false },
        "Grep" => Action::Search { path: text("path"), glob: text("glob"), reads_contents: true },
        "WebFetch" => with("url", |target| Action::Network { target }),
        "WebSearch" => with("query", |target| Action::Network { target }),
        _ if tool.starts_with("mcp__") => Action::Mcp { server: mcp_server.map(str::to_owned) },
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => Action::Other,
    };
    Call { tool: tool.to_owned(), action }
}
