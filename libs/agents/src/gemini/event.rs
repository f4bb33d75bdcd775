//! The event that Gemini CLI writes to a hook's standard input.

use std::path::Path;

use scout_proto::call::Action;
use scout_proto::event::{Ending, Event, EventKind, ToolUse, TurnEnd};
use scout_proto::{Agent, canonical};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{paths, tools};
use crate::input::Input;
use crate::unreadable::{unknown, unreadable};
use crate::{output, well_formed};

pub(super) const BEFORE_TOOL: &str = "BeforeTool";

/// The events that no call waits on.
const HARMLESS: [&str; 10] = [
    "AfterAgent",
    "AfterModel",
    "AfterTool",
    "BeforeAgent",
    "BeforeModel",
    "BeforeToolSelection",
    "Notification",
    "PreCompress",
    "SessionEnd",
    "SessionStart",
];

/// How lines of a command's result begin when it failed, and when it was left running.
const FAILED: [&str; 4] = [
    "Exit Code: ",
    "Signal: ",
    "Command was cancelled",
    "Command was automatically cancelled",
];
const LEFT_RUNNING: [&str; 2] = [
    "Command moved to background",
    "Command is running in background",
];

#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    transcript_path: Option<String>,
    cwd: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    mcp_context: Option<McpContext>,
    #[serde(default)]
    stop_hook_active: bool,
}

#[derive(Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

pub(super) fn decode(input: &[u8]) -> Event {
    let text = match str::from_utf8(input) {
        Ok(text) => well_formed(text),
        Err(error) => return unreadable(Agent::Gemini, input, error.to_string(), is_harmless),
    };
    let payload: Payload = match serde_json::from_str(&text) {
        Ok(payload) => payload,
        Err(error) => return unreadable(Agent::Gemini, input, error.to_string(), is_harmless),
    };
    Event {
        agent: Agent::Gemini,
        kind: payload.kind(),
        output: (payload.tool_response)
            .and_then(|response| Input::of(response).get("llmContent"))
            .map(output::replaceable),
        name: payload.hook_event_name,
        session_id: payload.session_id,
        cwd: payload.cwd,
        transcript_path: payload.transcript_path,
        ..Event::default()
    }
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.contains(&name)
}

impl Payload<'_> {
    fn kind(&self) -> EventKind {
        match (self.hook_event_name.as_deref(), self.tool_use()) {
            (Some(BEFORE_TOOL), Some(tool_use)) => EventKind::CallStart(tool_use),
            (Some(BEFORE_TOOL), None) => EventKind::UnreadableCall("it names no tool".to_owned()),
            (Some("AfterTool"), Some(tool_use)) => {
                let ending = self.ending(&tool_use.call.action);
                EventKind::CallEnd(tool_use, ending)
            }
            (Some("SessionStart"), _) => EventKind::SessionStart,
            (Some("BeforeAgent"), _) => EventKind::TurnStart,
            (Some("AfterAgent"), _) => EventKind::TurnEnd(TurnEnd {
                was_held: self.stop_hook_active,
                has_background_tasks: false,
            }),
            (Some(name), _) if is_harmless(name) => EventKind::Other,
            (name, tool_use) => unknown(name, tool_use.is_some()),
        }
    }

    fn tool_use(&self) -> Option<ToolUse> {
        let tool = self.tool_name.as_deref()?;
        let raw = self.tool_input.unwrap_or(RawValue::NULL);
        let input = Input::of(raw);
        let cwd = Path::new(self.cwd.as_deref().unwrap_or("."));
        let (call, refusal) = match &self.mcp_context {
            Some(mcp) => (tools::mcp_call(&mcp.server_name, &mcp.tool_name), None),
            None => (
                tools::call(tool, &input, cwd),
                paths::refusal(tool, &input, cwd),
            ),
        };
        Some(ToolUse {
            call: call.with_input(raw.get()),
            id: None,
            input_hash: canonical::sha256(raw.get()).ok(),
            refusal,
        })
    }

    fn ending(&self, action: &Action) -> Ending {
        let response = Input::of(self.tool_response.unwrap_or(RawValue::NULL));
        if response.has("error") {
            return Ending::Failed;
        }
        if !matches!(action, Action::Shell { .. }) {
            return Ending::Succeeded;
        }
        let Some(result) = response.text("llmContent") else {
            return Ending::Backgrounded;
        };
        let says = |starts: &[&str]| {
            let mut lines = result.lines();
            lines.any(|line| starts.iter().any(|start| line.starts_with(start)))
        };
        let input = Input::of(self.tool_input.unwrap_or(RawValue::NULL));
        if says(&LEFT_RUNNING) || input.get("is_background") == Some(true) {
            Ending::Backgrounded
        } else if says(&FAILED) {
            Ending::Failed
        } else {
            Ending::Succeeded
        }
    }
}
