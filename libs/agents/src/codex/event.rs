//! The event that Codex writes to a hook's standard input.

use std::path::Path;

use scout_proto::call::Action;
use scout_proto::event::{Ending, Event, EventKind, ToolUse, TurnEnd};
use scout_proto::{Agent, canonical};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::shell_patch::ShellPatch;
use super::{exit_code, tools};
use crate::input::Input;
use crate::unreadable::{unknown, unreadable};
use crate::{output, well_formed};

pub(super) const PRE_TOOL_USE: &str = "PreToolUse";

/// The events that no call waits on. At PermissionRequest, silence leaves Codex's own prompt in
/// place.
const HARMLESS: [&str; 13] = [
    "Interrupt",
    "PermissionRequest",
    "PostCompact",
    "PostModelRequest",
    "PostToolUse",
    "PreCompact",
    "PreModelRequest",
    "SessionEnd",
    "SessionStart",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "UserPromptSubmit",
];

#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    turn_id: Option<String>,
    transcript_path: Option<String>,
    /// Where the call runs, which the model chooses.
    cwd: Option<String>,
    permission_mode: Option<String>,
    agent_id: Option<String>,
    tool_use_id: Option<String>,
    /// The shell call from which Codex took this patch.
    parent_tool_use_id: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    #[serde(default)]
    stop_hook_active: bool,
}

pub(super) fn decode(input: &[u8]) -> Event {
    let text = match str::from_utf8(input) {
        Ok(text) => well_formed(text),
        Err(error) => return unreadable(Agent::Codex, input, error.to_string(), is_harmless),
    };
    let mut payload: Payload = match serde_json::from_str(&text) {
        Ok(payload) => payload,
        Err(error) => return unreadable(Agent::Codex, input, error.to_string(), is_harmless),
    };
    let tool_use = payload.tool_use();
    let kind = payload.kind(tool_use);
    Event {
        agent: Agent::Codex,
        delivery_key: payload.delivery_key(&kind),
        kind,
        output: payload.tool_response.map(output::replaceable),
        name: payload.hook_event_name,
        session_id: payload.session_id,
        subagent_id: payload.agent_id,
        cwd: payload.cwd,
        transcript_path: payload.transcript_path,
        permission_mode: payload.permission_mode,
        ..Event::default()
    }
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.contains(&name)
}

impl Payload<'_> {
    fn kind(&self, tool_use: Option<ToolUse>) -> EventKind {
        match (self.hook_event_name.as_deref(), tool_use) {
            (Some(PRE_TOOL_USE), Some(tool_use)) => EventKind::CallStart(tool_use),
            (Some(PRE_TOOL_USE), None) => EventKind::UnreadableCall("it names no tool".to_owned()),
            (Some("PostToolUse"), Some(tool_use)) => {
                let ending = self.ending(&tool_use);
                EventKind::CallEnd(tool_use, ending)
            }
            (Some("SessionStart"), _) => EventKind::SessionStart,
            (Some("UserPromptSubmit"), _) => EventKind::TurnStart,
            (Some("Stop"), _) => EventKind::TurnEnd(TurnEnd {
                was_held: self.stop_hook_active,
                has_background_tasks: false,
            }),
            (Some(name), _) if is_harmless(name) => EventKind::Other,
            (name, tool_use) => unknown(name, tool_use.is_some()),
        }
    }

    /// Codex announces a patch in a shell command twice: as the command, then as the patch. Both
    /// become the same call here, which for the first means moving `cwd` as the command would.
    fn tool_use(&mut self) -> Option<ToolUse> {
        let tool = self.tool_name.as_deref()?;
        let input = self.tool_input.unwrap_or(RawValue::NULL);
        let command = Input::of(input).text("command").unwrap_or_default();
        let (call, input_hash) = match ShellPatch::of(&command).filter(|_| tool == tools::SHELL) {
            Some(ShellPatch { directory, patch }) => {
                if let Some(directory) = directory {
                    let cwd = Path::new(self.cwd.as_deref()?).join(directory);
                    self.cwd = Some(cwd.to_string_lossy().into_owned());
                }
                let input = json!({ "command": patch }).to_string();
                (tools::patch_call(patch), canonical::sha256(&input))
            }
            None => (tools::call(tool, input), canonical::sha256(input.get())),
        };
        let parent = self.parent_tool_use_id.as_ref();
        let id = parent
            .filter(|_| tool == tools::PATCH)
            .or(self.tool_use_id.as_ref());
        Some(ToolUse {
            call,
            id: id.cloned(),
            input_hash: input_hash.ok(),
            refusal: None,
        })
    }

    /// Codex runs the user's hooks as well as the project's, so an event may come twice.
    fn delivery_key(&self, kind: &EventKind) -> Option<String> {
        let EventKind::CallStart(tool_use) = kind else {
            return None;
        };
        let identity = (
            (&self.turn_id, &self.agent_id, tool_use.id.as_ref()?),
            (&tool_use.call.tool, tool_use.input_hash.as_ref()?),
            &self.cwd,
        );
        Some(format!("{identity:?}"))
    }

    fn ending(&self, tool_use: &ToolUse) -> Ending {
        if !matches!(tool_use.call.action, Action::Shell { .. }) {
            let response = Input::of(self.tool_response.unwrap_or(RawValue::NULL));
            return match response.get("isError") {
                Some(true) => Ending::Failed,
                _ => Ending::Succeeded,
            };
        }
        // The event does not say how a command ended. Only the transcript does.
        let place = self.transcript_path.as_ref().zip(tool_use.id.as_ref());
        match place.and_then(|(file, id)| exit_code::find(Path::new(file), id)) {
            Some(0) => Ending::Succeeded,
            Some(_) => Ending::Failed,
            None => Ending::Backgrounded,
        }
    }
}
