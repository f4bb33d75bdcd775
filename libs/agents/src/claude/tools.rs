//! Turns Claude Code's tool names and inputs into neutral calls.

use serde_json::value::RawValue;

use scout_proto::call::{Action, Call, POWERSHELL_TOOL, SHELL_TOOL};

use crate::input::Input;
use crate::query;

/// The field by which a command asks to run outside the sandbox.
const UNSANDBOXED: &str = "dangerouslyDisableSandbox";

/// Tools that can run anything, send files away or discard work.
pub(super) const HAZARDS: &[&str] = &[
    "Artifact",
    "ArtifactComments",
    "ArtifactData",
    "DesignSync",
    "ExitWorktree",
    "Projects",
    "RemoteTrigger",
    "SendFeedback",
    "SendUserFile",
    "SendFile",
    "ShareOnboardingGuide",
    "Workflow",
];

const BOOKKEEPING: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "BashOutput",
    "CronDelete",
    "CronList",
    "EndConversation",
    "EnterPlanMode",
    "ExitPlanMode",
    "KillShell",
    "ListAgents",
    "OfferChromeSetup",
    "ProposeGoal",
    "ProposeSkills",
    "ReadNotifications",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "SendUserMessage",
    "ShowOnboardingRolePicker",
    "Skill",
    "StructuredOutput",
    "SubagentHandback",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TeamCreate",
    "TeamDelete",
    "TodoRead",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
];

/// The other name that Claude Code takes for this tool.
pub(crate) fn alias_of(tool: &str) -> Option<&'static str> {
    match tool {
        "Agent" => Some("Task"),
        "Task" => Some("Agent"),
        _ => None,
    }
}

/// The kind of action that a tool takes, whatever its input.
pub(crate) fn action_of(tool: &str) -> Action {
    let blank = r#"{"command": "", "file_path": "", "filePath": "", "notebook_path": "", "query": "", "url": ""}"#;
    serde_json::from_str(blank).map_or(Action::Other, |input| call(tool, input, None).action)
}

pub(crate) fn call(tool: &str, input: &RawValue, mcp_server: Option<&str>) -> Call {
    let fields = Input::of(input);
    let text = |field: &str| fields.text(field);
    let with = |field: &'static str, action: fn(String) -> Action| fields.action(field, action);
    let has = |field: &str| fields.has(field);
    let action = match tool {
        "Monitor" if has("ws") && has("command") => Action::Malformed { field: "command" },
        "Monitor" if has("ws") => Action::Network {
            target: String::new(),
        },
        "Bash" | "Monitor" => with("command", Action::shell),
        "PowerShell" => with("command", Action::powershell),
        "Read" => with("file_path", |path| Action::Read { path }),
        "Write" | "Edit" | "MultiEdit" => with("file_path", |path| Action::Write { path }),
        "NotebookEdit" => with("notebook_path", |path| Action::Write { path }),
        "NotebookRead" => with("notebook_path", |path| Action::Read { path }),
        "LSP" => with("filePath", |path| Action::Read { path }),
        "Glob" | "Grep" | "LS" if has("path") && text("path").is_none() => {
            Action::Malformed { field: "path" }
        }
        "Glob" | "LS" => Action::Search {
            path: text("path"),
            glob: text("pattern"),
            reads_contents: false,
        },
        "Grep" => Action::Search {
            path: text("path"),
            glob: text("glob"),
            reads_contents: true,
        },
        "WebFetch" => with("url", |target| Action::Network { target }),
        "WebSearch" => with("query", |target| Action::Network { target }),
        "ListMcpResourcesTool"
        | "ReadMcpResourceDirTool"
        | "ReadMcpResourceTool"
        | "RefreshMcpTools"
            if has("server") =>
        {
            with("server", |server| Action::Mcp {
                server: Some(server),
            })
        }
        "Agent" | "Task"
            if has("isolation") && text("isolation").as_deref() != Some("worktree") =>
        {
            Action::Network {
                target: "a remote agent".to_owned(),
            }
        }
        "SendMessage" => match text("to").or_else(|| text("recipient")) {
            Some(target) if !is_local_address(&target) => Action::Network { target },
            _ => Action::Bookkeeping,
        },
        _ if tool.starts_with("mcp__") => Action::Mcp {
            server: mcp_server.map(str::to_owned),
        },
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => Action::Other,
    };
    Call {
        tool: tool.to_owned(),
        action,
        aliases: if tool == POWERSHELL_TOOL {
            &[SHELL_TOOL]
        } else {
            &[]
        },
        mcp_names: Vec::new(),
        further_actions: Vec::new(),
        input: input.get().to_owned(),
        query: (tool == "Grep").then(|| query::of_ripgrep_tool(&fields)),
        leaves_sandbox: has(UNSANDBOXED) && fields.get(UNSANDBOXED) != Some(false),
    }
}

/// Whether a message goes to the whole team, or to a name that an agent of this session can have.
/// An address with a scheme (`bridge:…`) or a reference (`worker [3fa9c1]`) is of another session.
fn is_local_address(address: &str) -> bool {
    let is_name_character = |next: char| next.is_ascii_alphanumeric() || matches!(next, '-' | '_');
    address == "*" || address.chars().all(is_name_character) && !address.starts_with("session_")
}
