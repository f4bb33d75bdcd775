//! The event that Claude Code writes to a hook's standard input.

use scout_proto::event::{
    Ending, Event, EventKind, SettingsChange, SettingsLevel, ToolUse, TurnEnd,
};
use scout_proto::{Agent, canonical};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::tools;
use crate::{output, well_formed};

pub(super) const PRE_TOOL_USE: &str = "PreToolUse";
pub(super) const PRE_SKILL_COMMAND: &str = "PreSkillShellCommand";

#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    transcript_path: Option<String>,
    cwd: Option<String>,
    permission_mode: Option<String>,
    agent_id: Option<String>,
    tool_use_id: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    /// What a call that failed printed.
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    mcp_server: Option<McpServer>,
    /// ConfigChange: which settings changed, and their file.
    source: Option<String>,
    file_path: Option<String>,
    #[serde(default)]
    stop_hook_active: bool,
    background_tasks: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct McpServer {
    name: Option<String>,
}

/// The parts of a tool's response that tell how it ended.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolResponse {
    background_task_id: Option<IgnoredAny>,
    timed_out_after_ms: Option<IgnoredAny>,
    timeout_ms: Option<IgnoredAny>,
    is_async: bool,
    interrupted: bool,
    exit_meaning: Option<IgnoredAny>,
    return_code_interpretation: Option<IgnoredAny>,
}

pub(super) fn decode(input: &[u8]) -> Event {
    let text = match str::from_utf8(input) {
        Ok(text) => well_formed(text),
        Err(error) => return unreadable(input, error.to_string()),
    };
    let payload: Payload = match serde_json::from_str(&text) {
        Ok(payload) => payload,
        Err(error) => return unreadable(input, error.to_string()),
    };
    Event {
        agent: Agent::Claude,
        entry: Agent::Claude,
        delivery_key: None,
        follow_up_key: None,
        kind: payload.kind(),
        checks_calls_itself: payload.permission_mode.as_deref() == Some("auto"),
        output: (payload.tool_response.map(output::replaceable))
            .or(payload.error.map(output::fixed)),
        name: payload.hook_event_name,
        session_id: payload.session_id,
        subagent_id: payload.agent_id,
        cwd: payload.cwd,
        transcript_path: payload.transcript_path,
        permission_mode: payload.permission_mode,
    }
}

/// An event that does not parse as a whole is taken for a call, unless its name says otherwise.
fn unreadable(input: &[u8], fault: String) -> Event {
    #[derive(Deserialize)]
    struct Named {
        hook_event_name: String,
    }
    let name = serde_json::from_slice::<Named>(input)
        .ok()
        .map(|named| named.hook_event_name);
    let kind = match name.as_deref() {
        None | Some(PRE_TOOL_USE | PRE_SKILL_COMMAND) => EventKind::UnreadableCall(fault),
        Some(_) => EventKind::Other,
    };
    Event {
        agent: Agent::Claude,
        kind,
        name,
        ..Event::default()
    }
}

impl Payload<'_> {
    fn kind(&self) -> EventKind {
        let ended = |ending| match self.tool_use() {
            Some(tool_use) => EventKind::CallEnd(tool_use, ending),
            None => EventKind::Other,
        };
        // frontier-scout 2.2.0's hook took an event without a name for a call.
        match self.hook_event_name.as_deref().unwrap_or(PRE_TOOL_USE) {
            PRE_TOOL_USE | PRE_SKILL_COMMAND => match self.tool_use() {
                Some(tool_use) => EventKind::CallStart(tool_use),
                None => EventKind::UnreadableCall("it names no tool".to_owned()),
            },
            "PostToolUse" => ended(self.ending()),
            "PostToolUseFailure" => ended(Ending::Failed),
            "SessionStart" => EventKind::SessionStart,
            "UserPromptSubmit" => EventKind::TurnStart,
            "Stop" => EventKind::TurnEnd(TurnEnd {
                was_held: self.stop_hook_active,
                has_background_tasks: self
                    .background_tasks
                    .as_ref()
                    .is_some_and(|tasks| !tasks.is_empty()),
            }),
            "ConfigChange" => self.settings_change(),
            _ => EventKind::Other,
        }
    }

    fn tool_use(&self) -> Option<ToolUse> {
        let server = self
            .mcp_server
            .as_ref()
            .and_then(|server| server.name.as_deref());
        let input = self.tool_input.unwrap_or(RawValue::NULL);
        Some(ToolUse {
            call: tools::call(self.tool_name.as_deref()?, input, server),
            id: self.tool_use_id.clone(),
            refusal: None,
            input_hash: self
                .tool_input
                .and_then(|input| canonical::sha256(input.get()).ok()),
        })
    }

    fn settings_change(&self) -> EventKind {
        let level = match self.source.as_deref() {
            Some("project_settings") => SettingsLevel::Project,
            Some("local_settings") => SettingsLevel::Local,
            Some("user_settings") => SettingsLevel::User,
            _ => return EventKind::Other,
        };
        EventKind::SettingsChange(SettingsChange {
            level,
            file: self.file_path.clone(),
        })
    }

    fn ending(&self) -> Ending {
        #[derive(Deserialize)]
        struct Input {
            run_in_background: bool,
        }
        let response: ToolResponse = self
            .tool_response
            // An MCP tool's is a list, whose items would be taken for the fields in turn.
            .filter(|raw| raw.get().starts_with('{'))
            .and_then(|raw| serde_json::from_str(raw.get()).ok())
            .unwrap_or_default();
        let input = self
            .tool_input
            .and_then(|raw| serde_json::from_str::<Input>(raw.get()).ok());
        let has_odd_status =
            response.exit_meaning.is_some() || response.return_code_interpretation.is_some();
        let was_left_running = response.background_task_id.is_some()
            || response.timed_out_after_ms.is_some()
            || response.timeout_ms.is_some()
            || response.is_async
            || input.is_some_and(|input| input.run_in_background);
        if response.interrupted || has_odd_status {
            Ending::Failed
        } else if was_left_running {
            Ending::Backgrounded
        } else {
            Ending::Succeeded
        }
    }
}
