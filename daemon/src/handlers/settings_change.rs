//! Keeps a change of settings that would switch the hooks off out of the running agent.

use scout_agents::HooksOff;
use scout_policy::Mode;
use scout_proto::event::SettingsChange;
use scout_proto::reply::Response;
use scout_proto::{Decision, RuleId};
use scout_receipts::Kind;
use scout_redact::shown;
use scout_sys::PathExt;

use super::{EventContext, receipts};

/// Refuses the change, if it would.
pub(super) fn judge(cx: &EventContext, change: &SettingsChange) -> Response {
    let checkout = &cx.guard().checkout;
    let found = cx.adapter().hooks_off(change, cx.environment, checkout);
    let Some(HooksOff { file, fault }) = found else {
        return Response::Silence;
    };
    let reason = shown(format!(
        "Frontier Scout kept a change to {} out of this session: it {fault}. If you meant it, \
        restart {}.",
        file.display(),
        cx.adapter().title()
    ));
    let shown_file = file.strip_prefix(&checkout.root).unwrap_or(&file);
    let mut receipt = receipts::new(cx, Kind::ConfigChange);
    receipt.task_summary = format!("A change of settings that {fault}");
    receipt.files_flagged = vec![shown_file.slashed().into()];
    receipt.decide(Decision::Deny, RuleId::SettingsHooksOff, &reason);
    receipts::store_or_tell(cx, receipt);
    if cx.guard().mode() == Mode::Observe {
        Response::Silence
    } else {
        Response::RefuseSettings(reason)
    }
}
