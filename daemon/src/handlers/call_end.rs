//! The end of a call: its receipt, and what follows from its having run.

use std::path::Path;

use scout_decide::{Answer, Question, decide, secrets_of};
use scout_proto::Approval;
use scout_proto::event::{Ending, ToolUse};
use scout_proto::reply::Response;

use super::{EventContext, output, receipts};
use crate::session::{CallRecord, Reach, Session};
use crate::stamp::CLOCK_STEP;

const DENIED_CALL_RAN: &str = "Frontier Scout denied a call, and the agent ran it all the same. A \
    plugin or another hook may have overridden the answer. Run `frontier-scout doctor`.";

/// Records how a call ended, with the files that it was judged to touch.
pub(super) async fn record(cx: &EventContext<'_>, tool_use: &ToolUse, ending: Ending) -> Response {
    let call = match &cx.started {
        Some(started) if started.input_hash == tool_use.input_hash => Some(started.clone()),
        _ => judge_unseen(cx, tool_use),
    };
    let works_in = call.as_ref().and_then(|call| call.works_in.as_deref());
    let mut receipt = receipts::of_call(cx, &tool_use.call, works_in.map(Path::new));
    let response = output::guard(cx, &tool_use.call, call.as_ref(), &mut receipt);
    let Some(call) = call else {
        receipt.realize(ending, Vec::new());
        receipts::store_or_tell(cx, receipt);
        return response;
    };

    if let Some(session) = &cx.session {
        note_end(cx, session, &call, ending);
    }
    if cx
        .started
        .as_ref()
        .is_some_and(|it| it.answer == Answer::Deny)
    {
        cx.user.tell(DENIED_CALL_RAN);
        receipt.warnings.push(DENIED_CALL_RAN.to_owned());
    }
    let vouches_for_files =
        call.runs_checks() || call.approval.is_established() && !call.writes.is_empty();
    receipt.files_considered = call.writes;
    receipt.files_read = call.reads;
    receipt.files_protected = call.protected_outside;
    receipt.files_out_of_scope = call.out_of_scope_outside;
    receipt.realize(ending, call.checks);
    receipt.note_hidden_checks(call.hidden_checks);
    receipts::store_or_tell(cx, receipt);
    if vouches_for_files {
        // The end-of-turn check compares file times with the call's end, so any later write must
        // bear a later time.
        tokio::time::sleep(CLOCK_STEP).await;
    }
    response
}

/// Stores what the session's later calls and its end-of-turn check need to know.
fn note_end(cx: &EventContext, session: &Session, call: &CallRecord, ending: Ending) {
    if call.approval == Approval::Prompted && !call.offered.is_empty() {
        session.note_failure(session.grant(&call.offered));
    }
    if call.reach == Reach::AnyFile && ending == Ending::Backgrounded {
        session.note_background_call(call.at);
    }
    let Some(started) = cx.started.as_ref().filter(|it| it.bears_on_files()) else {
        return;
    };
    let mut watched: Vec<_> = started.files_before.keys().cloned().collect();
    if started.approval.is_established() {
        session.note_approved_files(&started.writes);
        watched.extend_from_slice(&started.writes);
    }
    let files_after = started.times_of(&watched, &cx.guard().checkout);
    session.note_failure(session.calls().note_end(call, ending, files_after));
}

/// Judges a call that we never saw start, or saw with another input, from where it started.
fn judge_unseen(cx: &EventContext, tool_use: &ToolUse) -> Option<CallRecord> {
    let rules = cx.guard().rules.as_ref().ok()?;
    let mut context = cx.engine_context();
    if let Some(cwd) = cx.started.as_ref().and_then(|seen| seen.cwd.as_ref()) {
        context.cwd = cwd.into();
    }
    let outcome = decide(&Question::new(&tool_use.call, &context, rules));
    let secrets = secrets_of(&tool_use.call);
    Some(CallRecord::new(
        tool_use,
        cx.event,
        &cx.worktree,
        &outcome,
        &secrets,
    ))
}
