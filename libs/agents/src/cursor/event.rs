//! The event that Cursor writes to a hook's standard input.
//!
//! A call comes as `preToolUse`, and then again as an event of its own kind, which has no id. Only
//! that follow-up can prompt, and only it names an MCP tool's server.

use scout_proto::call::Action;
use scout_proto::event::{Ending, Event, EventKind, ToolUse, TurnEnd};
use scout_proto::{Agent, canonical};
use scout_repo::files::without_bom;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::tools::{self, MCP_PREFIX, READ, SHELL};
use crate::input::{Input, unquoted};
use crate::unreadable::unreadable;
use crate::{output, well_formed};

pub(super) const PRE_TOOL_USE: &str = "preToolUse";
pub(super) const BEFORE_SHELL: &str = "beforeShellExecution";
pub(super) const BEFORE_MCP: &str = "beforeMCPExecution";
pub(super) const BEFORE_PROMPT: &str = "beforeSubmitPrompt";
pub(super) const SUBAGENT_START: &str = "subagentStart";

/// Whether no call waits on an event of this name. Any other that we do not know is refused.
fn is_notice(name: &str) -> bool {
    let others = [
        BEFORE_PROMPT,
        "preCompact",
        "sessionEnd",
        "sessionStart",
        "stop",
        SUBAGENT_START,
        "subagentStop",
        "workspaceOpen",
    ];
    name.starts_with("after") || name.starts_with("post") || others.contains(&name)
}

/// The fields that we use. The user's address and a file's content are never read.
#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: String,
    conversation_id: Option<String>,
    session_id: Option<String>,
    /// Names one prompt, with all that the agent does for it.
    generation_id: Option<String>,
    workspace_roots: Option<Vec<String>>,
    cwd: Option<String>,
    transcript_path: Option<String>,
    tool_use_id: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_output: Option<&'a RawValue>,
    #[serde(borrow)]
    error_message: Option<&'a RawValue>,
    failure_type: Option<String>,
    command: Option<String>,
    file_path: Option<String>,
    mcp_server_name: Option<String>,
    status: Option<String>,
    loop_count: Option<u64>,
}

/// Whether this is Cursor's payload.
pub(super) fn is_cursors(input: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Marks {
        cursor_version: Option<IgnoredAny>,
    }
    str::from_utf8(input).is_ok_and(|text| {
        text.contains("\"cursor_version\"")
            && serde_json::from_str::<Marks>(without_bom(text))
                .is_ok_and(|marks| marks.cursor_version.is_some())
    })
}

pub(super) fn decode(input: &[u8]) -> Event {
    let text = match str::from_utf8(input) {
        Ok(text) => well_formed(without_bom(text)),
        Err(error) => return unreadable(Agent::Cursor, input, error.to_string(), is_notice),
    };
    let payload: Payload = match serde_json::from_str(&text) {
        Ok(payload) => payload,
        Err(error) => return unreadable(Agent::Cursor, input, error.to_string(), is_notice),
    };
    let kind = payload.kind();
    Event {
        agent: Agent::Cursor,
        delivery_key: payload.delivery_key(&kind),
        follow_up_key: payload.follow_up_key(&kind),
        kind,
        cwd: payload.directory().map(str::to_owned),
        output: payload
            .tool_output
            .or(payload.error_message)
            .map(output::fixed),
        name: Some(payload.hook_event_name),
        session_id: payload.conversation_id.or(payload.session_id),
        transcript_path: payload.transcript_path,
        ..Event::default()
    }
}

impl Payload<'_> {
    fn directory(&self) -> Option<&str> {
        let roots = self.workspace_roots.iter().flatten();
        let mut candidates = self.cwd.iter().chain(roots).map(String::as_str);
        candidates.find(|path| std::path::Path::new(path).has_root())
    }

    fn kind(&self) -> EventKind {
        let started = |tool_use: Option<ToolUse>| match tool_use {
            Some(tool_use) => EventKind::CallStart(tool_use),
            None => EventKind::UnreadableCall("it does not say what the call is".to_owned()),
        };
        let ended = |ending| match self.tool_use() {
            Some(tool_use) => EventKind::CallEnd(tool_use, ending),
            None => EventKind::Other,
        };
        match self.hook_event_name.as_str() {
            PRE_TOOL_USE => started(self.tool_use()),
            BEFORE_SHELL => started(self.shell_use()),
            BEFORE_MCP => started(self.mcp_use()),
            "beforeReadFile" | "beforeTabFileRead" => started(self.read_use()),
            "postToolUse" => ended(self.ending()),
            // A call that was refused never ran.
            "postToolUseFailure" if self.failure_type.as_deref() != Some("permission_denied") => {
                ended(Ending::Failed)
            }
            "sessionStart" => EventKind::SessionStart,
            BEFORE_PROMPT => EventKind::TurnStart,
            // Nobody hears the reply to a turn that was cut short, so the next check covers it.
            "stop" if self.status.as_deref().is_none_or(|it| it == "completed") => {
                EventKind::TurnEnd(TurnEnd {
                    was_held: self.loop_count.is_some_and(|count| count > 0),
                    has_background_tasks: false,
                })
            }
            name if is_notice(name) => EventKind::Other,
            _ => EventKind::UnreadableCall("it is of a kind that we do not know".to_owned()),
        }
    }

    fn tool_use(&self) -> Option<ToolUse> {
        let tool = self.tool_name.as_deref()?;
        let input = unquoted(self.tool_input.unwrap_or(RawValue::NULL));
        // An MCP call is judged at its follow-up, so its end must find it without the id.
        let id = self.tool_use_id.clone();
        Some(ToolUse {
            call: tools::call(tool, &input),
            id: id.filter(|_| !tool.starts_with(MCP_PREFIX)),
            input_hash: canonical::sha256(input.get()).ok(),
            refusal: None,
        })
    }

    fn shell_use(&self) -> Option<ToolUse> {
        let input = serde_json::json!({"command": self.command.as_ref()?});
        use_of(SHELL, &input)
    }

    fn read_use(&self) -> Option<ToolUse> {
        let input = serde_json::json!({"file_path": self.file_path.as_ref()?});
        use_of(READ, &input)
    }

    fn mcp_use(&self) -> Option<ToolUse> {
        let (server, plain) = (self.mcp_server_name.as_deref(), self.tool_use()?);
        Some(ToolUse {
            call: tools::mcp_call(server, self.tool_name.as_ref()?).with_input(&plain.call.input),
            id: None,
            ..plain
        })
    }

    /// What both events of a call know of it. None for a tool that has no follow-up.
    fn key_without_id(&self, tool_use: &ToolUse) -> Option<String> {
        let subject = match &tool_use.call.action {
            Action::Shell { command, .. } => command,
            Action::Read { path } => path,
            _ if tool_use.call.tool.starts_with(MCP_PREFIX) => tool_use.input_hash.as_ref()?,
            _ => return None,
        };
        let call = (&self.generation_id, &tool_use.call.tool, subject);
        Some(format!("{call:?}"))
    }

    fn delivery_key(&self, kind: &EventKind) -> Option<String> {
        let name = &self.hook_event_name;
        match kind {
            EventKind::CallStart(tool_use) if name != PRE_TOOL_USE => self.key_without_id(tool_use),
            EventKind::CallStart(tool_use) | EventKind::CallEnd(tool_use, _) => {
                let call = (&tool_use.call.tool, &tool_use.input_hash);
                Some(format!("{name} {} {call:?}", self.tool_use_id.as_ref()?))
            }
            EventKind::SessionStart | EventKind::TurnEnd(_) => {
                let turn = (self.generation_id.as_ref()?, self.loop_count);
                Some(format!("{name} {turn:?}"))
            }
            _ => None,
        }
    }

    fn follow_up_key(&self, kind: &EventKind) -> Option<String> {
        match kind {
            EventKind::CallStart(tool_use) if self.hook_event_name == PRE_TOOL_USE => {
                self.key_without_id(tool_use)
            }
            _ => None,
        }
    }

    fn ending(&self) -> Ending {
        if self.tool_name.as_deref() != Some(SHELL) {
            return Ending::Succeeded;
        }
        let output = unquoted(self.tool_output.unwrap_or(RawValue::NULL));
        match Input::of(&output).get::<i64>("exitCode") {
            Some(0) => Ending::Succeeded,
            Some(_) => Ending::Failed,
            None => Ending::Backgrounded,
        }
    }
}

/// The use of a tool that a follow-up stands for.
fn use_of(tool: &str, input: &serde_json::Value) -> Option<ToolUse> {
    let input = serde_json::value::to_raw_value(input).ok()?;
    Some(ToolUse {
        call: tools::call(tool, &input),
        id: None,
        input_hash: canonical::sha256(input.get()).ok(),
        refusal: None,
    })
}
