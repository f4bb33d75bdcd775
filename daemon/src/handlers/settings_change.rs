//! Keeps a change of settings that would switch the hooks off out of the running agent.

use scout_agents::HooksOff;
use scout_proto::event::SettingsChange;
use scout_proto::reply::Response;
use scout_proto::{Decision, RuleId};
use scout_receipts::Kind;
use scout_redact::shown;

use crate::hook::Hook;

pub(crate) fn judge(hook: &Hook, change: &SettingsChange) -> Response {
    let checkout = &hook.guard.checkout;
    let found = hook.adapter().hooks_off(change, hook.environment, checkout);
    let Some(HooksOff { file, fault }) = found else {
        return Response::Silence;
    };
    let reason = shown(format!(
        "Frontier Scout kept a change to {} out of this session: it {fault}. If you meant it, \
        restart {}.",
        file.display(),
        hook.adapter().title()
    ));
    let shown_file = file.strip_prefix(&checkout.root).unwrap_or(&file);
    let mut receipt = hook.receipt(Kind::ConfigChange);
    receipt.task_summary = format!("A change of settings that {fault}");
    receipt.files_flagged = vec![shown_file.to_string_lossy().into()];
    receipt.decide(Decision::Deny, RuleId::SettingsHooksOff, &reason);
    hook.record_or_tell(receipt);
    if hook.guard.only_observes() {
        Response::Silence
    } else {
        Response::RefuseSettings(reason)
    }
}
