//! Passes for the event's call, which a person gives with `allow --once`.

use scout_decide::{Outcome, secrets_of};
use scout_proto::call::Action;
use scout_proto::once::{Fingerprint, Passes, WaitingCall};
use scout_redact::shown;
use sha2::{Digest, Sha256};

use super::{EventContext, receipts};

/// The id of the call's pass, if it has one.
pub(super) fn find(cx: &EventContext, ask: &Outcome) -> Option<String> {
    let passes = passes(cx).filter(Passes::are_in_use)?;
    let call = fingerprint(cx, ask)?;
    passes.has(&call).then(|| call.id().to_owned())
}

/// Uses up the call's pass. False if another process was first.
pub(super) fn spend(cx: &EventContext, outcome: &Outcome) -> bool {
    let found = passes(cx).zip(fingerprint(cx, outcome));
    found.is_some_and(|(passes, call)| passes.take(&call))
}

/// Records that the call waits, and gives the id under which a person can approve it.
pub(super) fn offer(cx: &EventContext, ask: &Outcome) -> Option<String> {
    let call = &cx.event.tool_use()?.call;
    let waiting = WaitingCall {
        fingerprint: fingerprint(cx, ask)?,
        summary: shown(receipts::of_call(cx, call).scrubbed().task_summary),
        reason: shown(&*secrets_of(call).hide(&ask.deciding.reason)),
    };
    passes(cx)?.note_waiting(&waiting).ok()?;
    Some(waiting.fingerprint.id().to_owned())
}

fn passes(cx: &EventContext) -> Option<Passes> {
    Passes::of(&cx.guard().checkout.main_root)
}

fn fingerprint(cx: &EventContext, _outcome: &Outcome) -> Option<Fingerprint> {
    let tool_use = cx.event.tool_use()?;
    // A model words a command's description anew each time. Any other call is its whole input.
    let input_hash = match tool_use.call.action {
        Action::Shell { .. } => None,
        _ => tool_use.input_hash.as_ref(),
    };
    let identity = (cx.event.agent, &cx.event.cwd, &tool_use.call, input_hash);
    let digest = Sha256::digest(format!("{identity:?}"));
    Some(Fingerprint(format!("{digest:x}")))
}
