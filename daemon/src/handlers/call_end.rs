//! The receipt for the end of a call.

use scout_engine::Context;
use scout_proto::event::{Ending, ToolUse};
use scout_receipts::Receipt;

use crate::hook::Hook;
use crate::session::{Checks, Reach, StartedCall};
use crate::stamp::CLOCK_STEP;

/// Records how a call ended, with the files that it was judged to touch.
pub(crate) async fn record(hook: &Hook<'_>, tool_use: &ToolUse, ending: Ending) {
    let mut receipt = hook.call_receipt(&tool_use.call);
    let started = match hook.started.clone() {
        Some(started) if started.input_hash == receipt.tool_input_hash => Some(started),
        other => judge_unseen(hook, tool_use, &receipt, other),
    };
    let Some(started) = started else {
        receipt.realize(ending, Vec::new());
        hook.record_or_tell(receipt);
        return;
    };

    if !started.offered.is_empty() {
        hook.remember(|session| session.grant(&started.offered));
    }
    if started.reach == Reach::AnyFile {
        hook.remember(|session| session.calls().note_end(started.key));
        if ending == Ending::Backgrounded {
            hook.remember(|session| session.note_background_call());
        }
    }
    let is_approved_write = started.is_approved && !started.writes.is_empty();
    let vouches_for_files =
        is_approved_write || !started.checks.is_empty() || !started.hidden_checks.is_empty();
    receipt.files_considered = started.writes;
    receipt.files_read = started.reads;
    receipt.files_protected = started.protected_outside;
    receipt.files_out_of_scope = started.out_of_scope_outside;
    receipt.realize(ending, started.checks);
    receipt.note_hidden_checks(started.hidden_checks);
    hook.record_or_tell(receipt);
    if vouches_for_files {
        // The end-of-turn check compares file times with this receipt's, so any later write must
        // bear a later time.
        tokio::time::sleep(CLOCK_STEP).await;
    }
}

/// Judges a call that we never saw start, or saw with another input, from where it started.
fn judge_unseen(
    hook: &Hook,
    tool_use: &ToolUse,
    receipt: &Receipt,
    seen: Option<StartedCall>,
) -> Option<StartedCall> {
    let rules = hook.guard.rules.as_ref().ok()?;
    let mut context = Context::clone(&hook.context());
    if let Some(cwd) = seen.and_then(|seen| seen.cwd) {
        context.cwd = cwd.into();
    }
    let mut verdict = rules.engine.judge(&tool_use.call, &context);
    let mut receipt = receipt.clone();
    receipt.decision = Some(verdict.decision);
    let reach = Reach::of(&verdict);
    let checks = Checks::of(&verdict);
    super::files::note(&mut receipt, &mut verdict);
    Some(StartedCall::new(tool_use, &receipt, reach, &checks))
}
