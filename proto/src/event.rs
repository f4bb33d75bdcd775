//! What an agent tells its hook, in terms that hold for any agent.

use crate::Agent;
use crate::call::Call;

/// One message from an agent.
#[derive(Debug, Clone, Default)]
pub struct Event {
    /// The agent that sent it.
    pub agent: Agent,
    /// The agent whose hook entry it came through. Some agents also run another's entry.
    pub entry: Agent,
    /// The same for every delivery of this one event, where several entries may deliver it. A later
    /// delivery leaves no receipt, and gets the first one's answer but for a second prompt.
    pub delivery_key: Option<String>,
    /// The delivery key of a second event by which the agent will announce the same call.
    pub follow_up_key: Option<String>,
    /// What happened.
    pub kind: EventKind,
    /// The agent's own name for the event, which its reply may have to repeat.
    pub name: Option<String>,
    /// A subagent has its parent's.
    pub session_id: Option<String>,
    /// None outside a subagent.
    pub subagent_id: Option<String>,
    /// The agent's working directory.
    pub cwd: Option<String>,
    /// The file in which the agent records the session.
    pub transcript_path: Option<String>,
    /// The agent's own word for how it treats permissions, for the receipt.
    pub permission_mode: Option<String>,
    /// The agent runs a check of its own on each call that we leave to it.
    pub checks_calls_itself: bool,
    /// At a call's end, what the model is about to be given.
    pub output: Option<Output>,
}

/// What a call printed or returned.
#[derive(Debug, Clone)]
pub struct Output {
    /// JSON, in the agent's own shape.
    pub json: String,
    /// Whether the agent would give the model our replacement instead.
    pub can_be_replaced: bool,
}

/// What happened.
#[derive(Debug, Clone, Default)]
pub enum EventKind {
    /// A call waits for our decision, so any failure of ours must stop it.
    CallStart(ToolUse),
    /// Something that may be a call waits for us, and cannot be read. This says why, as a clause.
    UnreadableCall(String),
    /// A call that was let through has ended.
    CallEnd(ToolUse, Ending),
    /// A session begins, or is resumed.
    SessionStart,
    /// The user sent a prompt, which begins a turn.
    TurnStart,
    /// The turn is about to end.
    TurnEnd(TurnEnd),
    /// The agent is about to load settings that have changed.
    SettingsChange(SettingsChange),
    /// Nothing waits on it, and we have no use for it.
    #[default]
    Other,
}

/// One call, as its start and its end report it.
#[derive(Debug, Clone)]
pub struct ToolUse {
    /// What the agent wants to do.
    pub call: Call,
    /// The agent's id for the call, if it gives one.
    pub id: Option<String>,
    /// The SHA-256 of the call's canonical input.
    pub input_hash: Option<String>,
    /// Why the call must be sent again in another form, as a sentence for the model. It is denied.
    pub refusal: Option<&'static str>,
}

/// How a call that was let through ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It ran to its end without failing.
    Succeeded,
    /// Also a non-zero exit status that the agent counts as success, such as that of `grep`.
    Failed,
    /// It was started in the background, or moved there when it timed out, so its result is
    /// unknown.
    Backgrounded,
}

/// The agent is about to stop and wait for the user.
#[derive(Debug, Clone, Copy, Default)]
pub struct TurnEnd {
    /// It is only going on because a hook told it to.
    pub was_held: bool,
    /// Some of its calls are still running.
    pub has_background_tasks: bool,
}

/// Which of the agent's settings changed.
#[derive(Debug, Clone)]
pub struct SettingsChange {
    /// Whose they are.
    pub level: SettingsLevel,
    /// The file that holds them.
    pub file: Option<String>,
}

/// Whose settings they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettingsLevel {
    /// Committed with the repository.
    Project,
    /// One person's, for this repository.
    Local,
    /// One person's, for every repository.
    User,
}

impl Event {
    /// The call that this event starts or ends.
    pub fn tool_use(&self) -> Option<&ToolUse> {
        match &self.kind {
            EventKind::CallStart(tool_use) | EventKind::CallEnd(tool_use, _) => Some(tool_use),
            _ => None,
        }
    }

    /// Whether a call waits on our answer.
    pub fn is_gating(&self) -> bool {
        matches!(
            self.kind,
            EventKind::CallStart(_) | EventKind::UnreadableCall(_)
        )
    }
}
