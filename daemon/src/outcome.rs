//! The receipt for the end of a call.

use scout_agents::claude::event::Ending;
use scout_agents::claude::reply::Reply;
use scout_proto::Decision;
use scout_proto::call::Call;
use scout_receipts::Receipt;

use crate::hook::Hook;
use crate::session::{Reach, StartedCall};
use crate::stamp::CLOCK_STEP;

/// `started` is what was stored when the call was judged.
pub(crate) async fn record(hook: &Hook<'_>, started: Option<StartedCall>) -> Reply {
    let Some(call) = hook.event.call() else {
        return Reply::default();
    };
    let mut receipt = hook.call_receipt(&call);
    let ending = hook.event.ending();
    let started = match started {
        Some(started) if started.input_hash == receipt.tool_input_hash => Some(started),
        other => judge_unseen(hook, &call, &receipt, other),
    };
    let Some(started) = started else {
        receipt.realize(ending, Vec::new());
        hook.record_or_tell(receipt);
        return Reply::default();
    };

    if started.reach == Reach::AnyFile {
        hook.remember(|session| session.calls().note_end(started.key));
        if ending == Ending::Backgrounded {
            hook.remember(|session| session.note_background_call());
        }
    }
    let is_approved_write = started.decision != Decision::Allow && !started.writes.is_empty();
    let vouches_for_files = is_approved_write || !started.checks.is_empty();
    receipt.files_considered = started.writes;
    receipt.files_read = started.reads;
    receipt.realize(ending, started.checks);
    hook.record_or_tell(receipt);
    if vouches_for_files {
        // The end-of-turn check compares file times with this receipt's, so any later write must
        // bear a later time.
        tokio::time::sleep(CLOCK_STEP).await;
    }
    Reply::default()
}

/// Judges a call that we never saw start, or saw with another input, from where it started.
fn judge_unseen(
    hook: &Hook,
    call: &Call,
    receipt: &Receipt,
    seen: Option<StartedCall>,
) -> Option<StartedCall> {
    let rules = hook.guard.rules.as_ref().ok()?;
    let mut context = hook.context();
    if let Some(seen) = seen {
        context.cwd = seen.cwd.into();
    }
    let verdict = rules.engine.judge(call, &context);
    let mut receipt = receipt.clone();
    receipt.decision = Some(verdict.decision);
    let reach = Reach::of(&verdict);
    receipt.files_considered = verdict.writes;
    receipt.files_read = verdict.reads;
    Some(hook.started_call(&receipt, reach, &verdict.checks_passed_on_success))
}
