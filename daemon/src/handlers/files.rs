//! The files of a judged call, as its receipts name them.

use scout_engine::{Cause, Effect, Target, Verdict};
use scout_receipts::Receipt;

/// Notes what the call reads and writes. Of a written file outside the checkout, only the verdict
/// knows the class.
pub(super) fn note(receipt: &mut Receipt, verdict: &mut Verdict) {
    receipt.files_considered = std::mem::take(&mut verdict.writes);
    receipt.files_read = std::mem::take(&mut verdict.reads);
    for objection in verdict.objections() {
        let Effect::Write(Target::Path(location)) = &objection.effect else {
            continue;
        };
        if location.relative.is_some() {
            continue;
        }
        match objection.cause {
            Cause::Protected | Cause::SelfProtection => {
                receipt.files_protected.push(location.to_string())
            }
            Cause::OutsideRepo => receipt.files_out_of_scope.push(location.to_string()),
            _ => {}
        }
    }
}
