//! Cursor prompts only at a call's follow-up, and only its own hook entry gets those. So what we
//! can do depends on what that entry has announced in this session.

use scout_proto::call::Action;
use scout_proto::event::{Event, EventKind};

use super::event::{BEFORE_MCP, BEFORE_SHELL};
use super::tools::MCP_PREFIX;
use crate::{Asking, Delivery, SessionNotes};

/// The entry announced the session. Otherwise it may not be loaded, or the session is in the cloud.
const STARTED: &str = "started";
/// It announced a prompt, so a person is there. A headless run announces none.
const PROMPTED: &str = "prompted";

pub(super) fn receive(event: &Event, notes: &mut SessionNotes) -> Delivery {
    let note = match event.kind {
        _ if event.entry != event.agent => None,
        EventKind::SessionStart => Some(STARTED),
        EventKind::TurnStart => Some(PROMPTED),
        _ => None,
    };
    notes.extend(note.map(str::to_owned));

    // Only the follow-up names an MCP tool's server.
    let tool = event.tool_use().map(|it| &it.call.tool);
    let waits = notes.contains(STARTED) && tool.is_some_and(|it| it.starts_with(MCP_PREFIX));
    match (event.delivery_key.clone(), event.follow_up_key.clone()) {
        (None, _) => Delivery::Single,
        (_, Some(follow_up_key)) if waits => Delivery::Postponed { follow_up_key },
        (Some(key), follow_up_key) => Delivery::Repeatable {
            key,
            follow_up_key,
            route: None,
            repeats_ask: true,
        },
    }
}

pub(super) fn asking(event: &Event, notes: &SessionNotes) -> Asking {
    let is_attended = notes.contains(STARTED) && notes.contains(PROMPTED);
    let can_prompt = matches!(event.name.as_deref(), Some(BEFORE_SHELL | BEFORE_MCP));
    let is_command = event
        .tool_use()
        .is_some_and(|tool_use| matches!(tool_use.call.action, Action::Shell { .. }));
    if is_attended && (can_prompt || (is_command && event.follow_up_key.is_some())) {
        // What is on the user's own allowlist is reported to run without the prompt.
        Asking::MayBeSkipped
    } else {
        Asking::Impossible
    }
}
