//! The event that Claude Code writes to a hook's standard input.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::tools;
use scout_proto::call::Call;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum EventKind {
    /// Also stands for an event without a name, as frontier-scout 2.2.0's hook took them.
    #[default]
    PreToolUse,
    PreSkillShellCommand,
    PostToolUse,
    PostToolUseFailure,
    SessionStart,
    UserPromptSubmit,
    Stop,
    ConfigChange,
    #[serde(other)]
    Other,
}

impl EventKind {
    /// Whether a call waits on our answer, so that any failure of ours must stop it.
    pub fn is_gating(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PreSkillShellCommand)
    }

    /// The kind of an event that may not parse as a whole.
    pub fn of(event: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Named {
            hook_event_name: EventKind,
        }
        serde_json::from_slice::<Named>(event)
            .ok()
            .map(|named| named.hook_event_name)
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct Event<'a> {
    #[serde(default, rename = "hook_event_name")]
    pub kind: EventKind,
    pub session_id: Option<String>,
    pub transcript_path: Option<String>,
    pub cwd: Option<String>,
    pub permission_mode: Option<String>,
    pub agent_id: Option<String>,
    pub tool_use_id: Option<String>,
    pub tool_name: Option<String>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    mcp_server: Option<McpServer>,
    /// ConfigChange: which settings changed, and their file.
    pub source: Option<String>,
    pub file_path: Option<String>,
    /// Stop: the agent is already going on because a hook told it to.
    #[serde(default)]
    pub stop_hook_active: bool,
    background_tasks: Option<Vec<IgnoredAny>>,
}

#[derive(Debug, Deserialize)]
struct McpServer {
    name: Option<String>,
}

/// How a call that was let through ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    /// Also a non-zero exit status that Claude Code counts as success, such as that of `grep`.
    Failed,
    /// It was started in the background, or moved there when it timed out, so its result is unknown.
    Backgrounded,
}

impl<'a> Event<'a> {
    /// `json` should have passed [`well_formed`].
    pub fn parse(json: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    pub fn call(&self) -> Option<Call> {
        let server = self
            .mcp_server
            .as_ref()
            .and_then(|server| server.name.as_deref());
        Some(tools::call(
            self.tool_name.as_deref()?,
            self.tool_input.unwrap_or(RawValue::NULL),
            server,
        ))
    }

    pub fn is_in_auto_mode(&self) -> bool {
        self.permission_mode.as_deref() == Some("auto")
    }

    pub fn has_background_tasks(&self) -> bool {
        self.background_tasks
            .as_ref()
            .is_some_and(|tasks| !tasks.is_empty())
    }

    pub fn ending(&self) -> Ending {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Response {
            background_task_id: Option<IgnoredAny>,
            timed_out_after_ms: Option<IgnoredAny>,
            timeout_ms: Option<IgnoredAny>,
            is_async: bool,
            interrupted: bool,
            exit_meaning: Option<IgnoredAny>,
            return_code_interpretation: Option<IgnoredAny>,
        }
        #[derive(Deserialize)]
        struct Input {
            run_in_background: bool,
        }
        let response = self
            .tool_response
            .and_then(|raw| serde_json::from_str::<Response>(raw.get()).ok());
        let input = self
            .tool_input
            .and_then(|raw| serde_json::from_str::<Input>(raw.get()).ok());
        let response = response.unwrap_or_default();
        let left_running = response
            .background_task_id
            .or(response.timed_out_after_ms)
            .or(response.timeout_ms);
        let odd_status = response
            .exit_meaning
            .or(response.return_code_interpretation);
        if self.kind == EventKind::PostToolUseFailure
            || response.interrupted
            || odd_status.is_some()
        {
            Ending::Failed
        } else if left_running.is_some()
            || response.is_async
            || input.is_some_and(|input| input.run_in_background)
        {
            Ending::Backgrounded
        } else {
            Ending::Succeeded
        }
    }
}

/// Replaces each lone surrogate escape with U+FFFD, as JavaScript does when it hands such text to the system.
pub fn well_formed(json: &str) -> Cow<'_, str> {
    let unit_at =
        |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut resume = 0;
    for (at, _) in json.match_indices('\\') {
        if at < resume {
            continue;
        }
        resume = at + 2;
        match unit_at(at) {
            Some(0xd800..=0xdbff) if matches!(unit_at(at + 6), Some(0xdc00..=0xdfff)) => {
                resume = at + 12
            }
            Some(0xd800..=0xdfff) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::well_formed;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            well_formed(r"\ud83d\ude00 \\ud800 \u00e9"),
            r"\ud83d\ude00 \\ud800 \u00e9"
        );
        assert_eq!(
            well_formed(r"\ud800 \udc00 \ud800\ud83d\ude00"),
            r"\ufffd \ufffd \ufffd\ud83d\ude00"
        );
    }
}
