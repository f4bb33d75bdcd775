//! One handler for each kind of event.
//!
//! Each gets an [`EventContext`], and joins the daemon's other parts, which know nothing of events
//! in flight. `redelivery` comes first, so that a handler sees an event once. `receipts` and
//! `passes` serve the handlers of calls, and `turn_report` that of a turn's end.

mod call_end;
mod call_start;
mod context;
mod passes;
mod receipts;
mod redelivery;
mod session_start;
mod settings_change;
mod turn;
mod turn_report;

use scout_proto::event::EventKind;
use scout_proto::reply::Response;

pub(crate) use self::context::EventContext;
use crate::session::CallRecord;

/// What a handler made of an event.
#[derive(Default)]
pub(crate) struct Handled {
    pub(crate) response: Response,
    /// The record of a call that was judged, to be stored once the agent has its answer.
    pub(crate) started: Option<CallRecord>,
}

impl From<Response> for Handled {
    fn from(response: Response) -> Self {
        Self {
            response,
            started: None,
        }
    }
}

/// Handles the event, unless an earlier delivery of it was.
pub(crate) async fn handle(cx: &EventContext<'_>) -> Handled {
    redelivery::handle_once(cx, handle_by_kind(cx)).await
}

async fn handle_by_kind(cx: &EventContext<'_>) -> Handled {
    match &cx.event.kind {
        EventKind::CallStart(tool_use) => {
            cx.mention_drift();
            turn::follow_into_worktree(cx).await;
            call_start::answer(cx, tool_use).await
        }
        EventKind::UnreadableCall(fault) => call_start::refuse_unread(cx, fault).into(),
        EventKind::CallEnd(tool_use, ending) => {
            call_end::record(cx, tool_use, *ending).await.into()
        }
        EventKind::SessionStart => {
            cx.mention_drift();
            turn::begin(cx).await;
            crate::session::prune();
            session_start::greet(cx).into()
        }
        EventKind::TurnStart => {
            cx.remember(|session| session.calls().note_turn_boundary());
            turn::begin(cx).await;
            Handled::default()
        }
        EventKind::TurnEnd(end) => {
            if !end.has_background_tasks {
                cx.remember(|session| session.note_idle());
            }
            turn::end(cx, *end).await.into()
        }
        EventKind::SettingsChange(change) => settings_change::judge(cx, change).into(),
        EventKind::Other => Handled::default(),
    }
}
