//! The receipt for the end of a call.

use scout_proto::Decision;
use scout_proto::claude::reply::Reply;

use crate::hook::Hook;
use crate::stamp::CLOCK_STEP;

pub(crate) async fn record(hook: &Hook<'_>) -> Reply {
    let Some(call) = hook.event.call() else {
        return Reply::default();
    };
    let mut receipt = hook.call_receipt(&call);
    let (mut checks, mut vouches_for_files) = (Vec::new(), false);
    if let Ok(rules) = &hook.guard.rules {
        let verdict = rules.engine.judge(&call, &hook.context());
        checks = verdict.checks_passed_on_success;
        vouches_for_files =
            !checks.is_empty() || verdict.decision != Decision::Allow && !verdict.writes.is_empty();
        (receipt.files_considered, receipt.files_read) = (verdict.writes, verdict.reads);
    }
    receipt.realize(hook.event.ending(), checks);
    hook.record_or_tell(receipt);
    if vouches_for_files {
        // The end-of-turn check compares file times with this receipt's, so any later write must bear a later time.
        tokio::time::sleep(CLOCK_STEP).await;
    }
    Reply::default()
}
