//! One handler for each kind of event.
//!
//! Each gets an [`EventContext`], and joins the daemon's other parts, which know nothing of events
//! in flight. `redelivery` comes first, so that a handler sees an event once. `receipts`,
//! `passes` and `output` serve the handlers of calls, and `turn_report` that of a turn's end.

mod call_end;
mod call_start;
mod context;
mod output;
mod passes;
mod receipts;
mod redelivery;
mod session_start;
mod settings_change;
mod turn;
mod turn_report;
mod undo;

use jiff::Timestamp;
use scout_proto::event::EventKind;
use scout_proto::reply::Response;

pub(crate) use self::context::EventContext;

/// Handles the event, unless an earlier delivery of it was.
pub(crate) async fn handle(cx: &EventContext<'_>) -> Response {
    redelivery::handle_once(cx, handle_by_kind).await
}

async fn handle_by_kind(cx: &EventContext<'_>) -> Response {
    // A session that no policy has guarded must leave no files.
    if let Some(session) = cx.session.as_ref().filter(|_| cx.guard().rules.is_ok()) {
        session.note_first_event();
    }
    match &cx.event.kind {
        EventKind::CallStart(tool_use) => {
            cx.mention_drift();
            turn::follow_into_worktree(cx).await;
            call_start::answer(cx, tool_use).await
        }
        EventKind::UnreadableCall(fault) => call_start::refuse_unread(cx, fault),
        EventKind::CallEnd(tool_use, ending) => {
            undo::note_end(cx);
            call_end::record(cx, tool_use, *ending).await
        }
        EventKind::SessionStart => {
            cx.mention_drift();
            turn::begin(cx).await;
            crate::pruning::start();
            session_start::greet(cx)
        }
        EventKind::TurnStart => {
            cx.remember(|session| session.calls().note_turn_boundary(Some(Timestamp::now())));
            undo::begin_turn(cx).await;
            turn::begin(cx).await;
            Response::Silence
        }
        EventKind::TurnEnd(end) => {
            let response = turn::end(cx, *end).await;
            undo::end_turn(cx).await;
            if !end.has_background_tasks {
                cx.remember(|session| session.note_idle());
            }
            response
        }
        EventKind::SettingsChange(change) => settings_change::judge(cx, change),
        EventKind::Other => Response::Silence,
    }
}
