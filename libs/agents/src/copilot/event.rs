//! The event that Copilot writes to a hook's standard input.
//!
//! The spelling of an event in the hook file selects the spelling of its fields. Our entries ask
//! for `snake_case`; a call that comes in `camelCase` is judged all the same.

use scout_proto::event::{Ending, Event, EventKind, Output, ToolUse, TurnEnd};
use scout_proto::{Agent, canonical};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::tools;
use crate::input::{Input, unquoted};
use crate::unreadable::unreadable;
use crate::{output, well_formed};

pub(super) const PRE_TOOL_USE: &str = "PreToolUse";
const POST_TOOL_USE: &str = "PostToolUse";
const POST_TOOL_USE_FAILURE: &str = "PostToolUseFailure";

/// The events on which no call waits. Any other that we do not know is refused.
const NOTICES: [&str; 11] = [
    "ErrorOccurred",
    "Notification",
    POST_TOOL_USE,
    POST_TOOL_USE_FAILURE,
    "PreCompact",
    "SessionEnd",
    "SessionStart",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "UserPromptSubmit",
];

fn is_notice(name: &str) -> bool {
    NOTICES.contains(&name)
}

#[derive(Deserialize)]
struct Payload<'a> {
    #[serde(alias = "hookEventName", alias = "hookName")]
    hook_event_name: Option<String>,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    cwd: Option<String>,
    transcript_path: Option<String>,
    /// In a subagent, `session_id` is the subagent's own and this is the session.
    parent_agent_id: Option<String>,
    agent_id: Option<String>,
    /// Only VS Code gives one.
    tool_use_id: Option<String>,
    #[serde(alias = "toolName")]
    tool_name: Option<String>,
    #[serde(borrow, alias = "toolArgs")]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow, alias = "toolResult")]
    tool_result: Option<&'a RawValue>,
    /// VS Code's name for the result.
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    #[serde(default)]
    stop_hook_active: bool,
}

/// Whether this is Copilot's payload: it has a `timestamp`, and none of the other agents' marks.
pub(super) fn is_copilots(input: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Marks {
        timestamp: Option<IgnoredAny>,
        permission_mode: Option<IgnoredAny>,
        cursor_version: Option<IgnoredAny>,
    }
    str::from_utf8(input).is_ok_and(|text| text.contains("\"timestamp\""))
        && serde_json::from_slice::<Marks>(input).is_ok_and(|marks| {
            marks.timestamp.is_some()
                && marks.permission_mode.is_none()
                && marks.cursor_version.is_none()
        })
}

pub(super) fn decode(input: &[u8]) -> Event {
    let text = match str::from_utf8(input) {
        Ok(text) => well_formed(text),
        Err(error) => return unreadable(Agent::Copilot, input, error.to_string(), is_notice),
    };
    let payload: Payload = match serde_json::from_str(&text) {
        Ok(payload) => payload,
        Err(error) => return unreadable(Agent::Copilot, input, error.to_string(), is_notice),
    };
    let name = payload.name().to_owned();
    let mut event = Event {
        agent: Agent::Copilot,
        kind: payload.kind(),
        session_id: payload
            .parent_agent_id
            .clone()
            .or(payload.session_id.clone()),
        subagent_id: payload.agent_id.clone(),
        cwd: payload.cwd.clone(),
        transcript_path: payload.transcript_path.clone(),
        output: payload.output(),
        ..Event::default()
    };
    // Every entry gets the same timestamp.
    event.delivery_key = payload.timestamp.map(|timestamp| {
        let call = event
            .tool_use()
            .map(|it| (&it.call.tool, &it.id, &it.input_hash));
        format!("{name} {timestamp} {:?} {call:?}", event.subagent_id)
    });
    event.name = Some(name);
    event
}

impl Payload<'_> {
    /// A `camelCase` payload does not name its event, so its fields must tell.
    fn name(&self) -> &str {
        match &self.hook_event_name {
            Some(name) => name,
            None if self.tool_result.is_some() => POST_TOOL_USE,
            None if self.error.is_some() => POST_TOOL_USE_FAILURE,
            None if self.tool_name.is_none() && self.timestamp.is_some() => "Notification",
            None => PRE_TOOL_USE,
        }
    }

    fn kind(&self) -> EventKind {
        let ended = |ending| match self.tool_use() {
            Some(tool_use) => EventKind::CallEnd(tool_use, ending),
            None => EventKind::Other,
        };
        // A subagent's prompt and stop lie within the session's turn.
        let is_main_agent = self.parent_agent_id.is_none();
        match self.name() {
            PRE_TOOL_USE => match self.tool_use() {
                Some(tool_use) => EventKind::CallStart(tool_use),
                None => EventKind::UnreadableCall("it names no tool".to_owned()),
            },
            POST_TOOL_USE => ended(self.ending()),
            POST_TOOL_USE_FAILURE => ended(Ending::Failed),
            "SessionStart" => EventKind::SessionStart,
            "UserPromptSubmit" if is_main_agent => EventKind::TurnStart,
            "Stop" if is_main_agent => EventKind::TurnEnd(TurnEnd {
                was_held: self.stop_hook_active,
                has_background_tasks: false,
            }),
            name if is_notice(name) => EventKind::Other,
            _ => EventKind::UnreadableCall("it is of a kind that we do not know".to_owned()),
        }
    }

    fn tool_use(&self) -> Option<ToolUse> {
        let input = unquoted(self.tool_input.unwrap_or(RawValue::NULL));
        Some(ToolUse {
            call: tools::call(self.tool_name.as_deref()?, &input),
            id: self.tool_use_id.clone(),
            input_hash: canonical::sha256(input.get()).ok(),
            refusal: None,
        })
    }

    fn output(&self) -> Option<Output> {
        let Some(result) = self.tool_result.map(Input::of) else {
            return self.tool_response.or(self.error).map(output::fixed);
        };
        let text = result.get("text_result_for_llm");
        text.or_else(|| result.get("textResultForLlm"))
            .map(output::replaceable)
    }

    fn ending(&self) -> Ending {
        let result = Input::of(self.tool_result.unwrap_or(RawValue::NULL));
        let field = |snake, camel| result.text(snake).or_else(|| result.text(camel));
        if field("result_type", "resultType").is_some_and(|kind| kind != "success") {
            return Ending::Failed;
        }
        match self.tool_name.as_deref() {
            Some("Bash" | "bash" | "PowerShell" | "powershell") => {
                shell_ending(&field("text_result_for_llm", "textResultForLlm").unwrap_or_default())
            }
            // VS Code does not say how a command ended.
            Some("run_in_terminal") => Ending::Backgrounded,
            _ => Ending::Succeeded,
        }
    }
}

/// Every command counts as a success to Copilot. Only the last line of its text has the exit
/// status.
fn shell_ending(text: &str) -> Ending {
    let status = text
        .lines()
        .last()
        .and_then(|line| line.strip_suffix('>')?.rsplit_once(" with exit code "));
    match status {
        Some((_, "0")) => Ending::Succeeded,
        Some(_) => Ending::Failed,
        None => Ending::Backgrounded,
    }
}
