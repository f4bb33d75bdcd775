//! What our plugin sends to the hook, and what it reads back.

use std::path::Path;

use scout_proto::event::{Ending, Event, EventKind, ToolUse, TurnEnd};
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::Answer;
use scout_proto::{Agent, Decision, canonical};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::tools::{self, Surroundings};
use crate::unreadable::{unknown, unreadable};
use crate::{output, well_formed};

const CALL_START: &str = "tool.execute.before";
const CALL_END: &str = "tool.execute.after";
const SESSION_START: &str = "session.created";
const TURN_START: &str = "chat.message";
const TURN_END: &str = "session.idle";

#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    subagent_id: Option<String>,
    cwd: Option<String>,
    worktree: Option<String>,
    call_id: Option<String>,
    tool: Option<String>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
    #[serde(default)]
    mcp_servers: Vec<String>,
    #[serde(default)]
    failed: bool,
    /// What a tool returned, or else the error that it threw.
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    #[serde(default)]
    was_held: bool,
}

pub(super) fn decode(input: &[u8]) -> Event {
    let is_harmless = |name: &str| [CALL_END, SESSION_START, TURN_START, TURN_END].contains(&name);
    let refuse = |fault: String| unreadable(Agent::OpenCode, input, fault, is_harmless);
    let text = match str::from_utf8(input) {
        Ok(text) => well_formed(text),
        Err(error) => return refuse(error.to_string()),
    };
    let payload: Payload = match serde_json::from_str(&text) {
        Ok(payload) => payload,
        Err(error) => return refuse(error.to_string()),
    };
    Event {
        agent: Agent::OpenCode,
        kind: payload.kind(),
        output: (payload.result.map(output::replaceable)).or(payload.error.map(output::fixed)),
        name: payload.hook_event_name,
        session_id: payload.session_id,
        subagent_id: payload.subagent_id,
        cwd: payload.cwd,
        ..Event::default()
    }
}

impl Payload<'_> {
    fn kind(&self) -> EventKind {
        match (self.hook_event_name.as_deref(), self.tool_use()) {
            (Some(CALL_START), Some(tool_use)) => EventKind::CallStart(tool_use),
            (Some(CALL_START), None) => EventKind::UnreadableCall("it names no tool".to_owned()),
            (Some(CALL_END), Some(tool_use)) if self.failed => {
                EventKind::CallEnd(tool_use, Ending::Failed)
            }
            (Some(CALL_END), Some(tool_use)) => EventKind::CallEnd(tool_use, Ending::Succeeded),
            (Some(SESSION_START), _) => EventKind::SessionStart,
            (Some(TURN_START), _) => EventKind::TurnStart,
            (Some(TURN_END), _) => EventKind::TurnEnd(TurnEnd {
                was_held: self.was_held,
                has_background_tasks: false,
            }),
            (name, tool_use) => unknown(name, tool_use.is_some()),
        }
    }

    fn tool_use(&self) -> Option<ToolUse> {
        let worktree = self.worktree.as_deref().or(self.cwd.as_deref());
        let surroundings = Surroundings {
            worktree: Path::new(worktree.unwrap_or(".")),
            mcp_servers: &self.mcp_servers,
        };
        let args = self.args.unwrap_or(RawValue::NULL);
        Some(ToolUse {
            call: tools::call(self.tool.as_deref()?, args, &surroundings),
            id: self.call_id.clone(),
            input_hash: self
                .args
                .and_then(|args| canonical::sha256(args.get()).ok()),
            refusal: None,
        })
    }
}

/// What the plugin is to do. With nothing in it, OpenCode's own rules decide.
#[derive(Default, Serialize)]
struct Output {
    #[serde(flatten)]
    order: Option<Order>,
    /// For the user.
    #[serde(skip_serializing_if = "String::is_empty")]
    notice: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    /// Throw this, which stops the call.
    Refusal(String),
    /// Add this to the system prompt.
    Brief(String),
    /// Send this as the next prompt.
    Hold(String),
    /// Put this in place of the tool's result.
    Result(serde_json::Value),
}

pub(super) fn encode(reply: Reply) -> Answer {
    let order = match reply.response {
        Response::Silence | Response::RefuseSettings(_) => None,
        Response::Decide {
            decision: Decision::Allow,
            ..
        } => None,
        Response::Decide { reason, .. } => Some(Order::Refusal(reason)),
        Response::Brief(text) => Some(Order::Brief(text)),
        Response::ReplaceOutput(json) => Some(Order::Result(output::as_value(json))),
        Response::HoldTurn(text) => Some(Order::Hold(text)),
    };
    let notice = reply.for_user.join("\n");
    let json = serde_json::to_string(&Output { order, notice }).ok();
    Answer {
        stdout: json
            .filter(|json| json != "{}")
            .map(|json| json + "\n")
            .unwrap_or_default(),
        refusal: None,
    }
}
