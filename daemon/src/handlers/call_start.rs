//! The decision on a call that waits for one. Its receipt is written before the agent hears it.

use std::mem;

use scout_agents::{Abilities, OwnPermissions};
use scout_decide::{
    Answer, Memory, Outcome, Question, Ruling, command_for_model, decide, secrets_of,
};
use scout_engine::{Context, Grant};
use scout_policy::Mode;
use scout_proto::call::{Call, PROBE_REASON, PROBE_TOOL};
use scout_proto::event::ToolUse;
use scout_proto::once::Fingerprint;
use scout_proto::reply::Response;
use scout_proto::{Decision, RuleId};
use scout_receipts::{Consultation, Kind};
use scout_redact::Secrets;

use super::{EventContext, passes, receipts, undo};
use crate::model::Inquiry;
use crate::session::{CallRecord, Reach, Session};

/// Decides a call, and records the decision.
pub(super) async fn answer(cx: &EventContext<'_>, tool_use: &ToolUse) -> Response {
    let call = &tool_use.call;
    if call.tool == PROBE_TOOL {
        let (decision, reason) = (Decision::Deny, PROBE_REASON.to_owned());
        return Response::Decide { decision, reason };
    }
    if let Some(fault) = cx.policies.fault {
        let outcome = Outcome::new(Ruling::Deny, RuleId::PolicyUnusable, fault, Mode::Enforce);
        return deliver(
            cx,
            tool_use,
            outcome,
            cx.abilities(),
            undo::Copies::default(),
        );
    }
    let (context, abilities) = (cx.engine_context(), cx.abilities());
    let mut question = Question {
        call,
        context: &context,
        rules: cx.guard().rules.as_ref(),
        second_rules: cx.policies.also.as_ref().map(|also| also.rules.as_ref()),
        memory: cx,
        agent: cx.event.agent,
        asking: abilities.asking,
        is_sandboxed: &|| cx.adapter().is_sandboxed(cx.event),
        refusal: tool_use.refusal,
        consultation: None,
    };
    let mut outcome = decide(&question);
    let mut copies = undo::save(cx, call, &context, &outcome).await;
    let informed;
    if !copies.findings.is_empty() {
        informed = Context {
            findings: mem::take(&mut copies.findings),
            ..context.clone()
        };
        question.context = &informed;
        outcome = decide(&question);
    }
    let consultation;
    if outcome.wants_model {
        consultation = consult_model(cx, call).await;
        question.consultation = consultation.as_ref();
        outcome = decide(&question);
    }
    deliver(cx, tool_use, outcome, abilities, copies)
}

/// Lowers the outcome for the agent, and stores its receipt and its record. Only then is a pass
/// spent.
fn deliver(
    cx: &EventContext,
    tool_use: &ToolUse,
    mut outcome: Outcome,
    abilities: Abilities,
    copies: undo::Copies,
) -> Response {
    let (secrets, pass) = (secrets_of(&tool_use.call), passes::take(cx, &mut outcome));
    let mut lowered = outcome.lower(abilities, &secrets, || passes::offer(cx, &outcome));
    let mut receipt = receipts::of_call(cx, &tool_use.call, outcome.works_in());
    outcome.note_in(&mut receipt);
    copies.note_in(&mut receipt, &cx.worktree.root);
    receipt.delivered = lowered.delivered;
    let is_simply_allowed = outcome.ruling() == Ruling::Allow && !lowered.approval.is_established();
    receipt.approval = (!is_simply_allowed).then_some(lowered.approval);
    if let Err(error) = receipts::store(cx, receipt)
        && matches!(lowered.answer, Answer::Allow | Answer::LeaveToAgent)
    {
        let reason = format!("Frontier Scout lets no call run unrecorded, and {error}.");
        outcome.tighten(Ruling::Ask, RuleId::ReceiptUnwritable, reason);
        lowered = outcome.lower(abilities, &secrets, || None);
    } else if let Some(pass) = pass.filter(|_| !cx.link.is_abandoned()) {
        pass.spend();
    }
    // Nothing hangs on the record of a plain read, so the agent need not wait for it.
    let is_plain_read = lowered.answer == Answer::Allow
        && is_simply_allowed
        && Reach::of(&outcome) == Reach::NoFile;
    let (answer, approval) = (lowered.answer, lowered.approval);
    let record = move |cx: &EventContext| {
        let Some((session, tool_use)) = cx.session.as_ref().zip(cx.event.tool_use()) else {
            return;
        };
        let judged = CallRecord::new(tool_use, cx.event, &cx.worktree, &outcome, &secrets);
        let mut record = CallRecord {
            answer,
            approval,
            offered: outcome.offered,
            trusted_policy: cx.policies.trusted_policy.clone(),
            undo_call: copies.id,
            ..judged
        };
        if record.only_tidies {
            record.files_before = record.times_of(&session.approved_files(), &cx.worktree);
        }
        session.note_failure(session.calls().note_start(&record));
    };
    if is_plain_read {
        cx.after_reply(record);
    } else {
        record(cx);
    }
    lowered.response
}

/// Denies what may be a call, and cannot be read.
pub(super) fn refuse_unread(cx: &EventContext, fault: &str) -> Response {
    let reason = format!(
        "Frontier Scout stopped a call whose event cannot be read: {fault}. Try again, with less \
        input."
    );
    let outcome = Outcome::new(
        Ruling::Deny,
        RuleId::EventUnreadable,
        reason,
        cx.guard().mode(),
    );
    let mut receipt = receipts::new(cx, Kind::AgentAction);
    receipt.task_summary = "An event that cannot be read".to_owned();
    outcome.note_in(&mut receipt);
    receipts::store_or_tell(cx, receipt);
    outcome
        .lower(cx.abilities(), &Secrets::default(), || None)
        .response
}

async fn consult_model(cx: &EventContext<'_>, call: &Call) -> Option<Consultation> {
    let settings = cx.guard().effective()?.policy().decision_model.as_ref()?;
    let users_base_url = cx.environment.get("TYPESAFE_BASE_URL");
    let users_base_url = users_base_url.map(|url| url.to_string_lossy());
    let inquiry = Inquiry {
        settings,
        command: &command_for_model(call)?,
        key: cx.link.variable(&settings.key_env).await,
        users_base_url: users_base_url.as_deref(),
    };
    Some(cx.state.model.consult(inquiry).await)
}

impl Memory for EventContext<'_> {
    fn grants(&self) -> Vec<Grant> {
        self.session
            .as_ref()
            .map(Session::grants)
            .unwrap_or_default()
    }

    fn keeps_grants(&self) -> bool {
        self.session.is_some()
    }

    fn own_rules(&self) -> OwnPermissions {
        let checkout = &self.guard().checkout;
        self.adapter().own_permissions(self.environment, checkout)
    }

    fn pass_for(&self, ask: &Outcome) -> Option<Fingerprint> {
        passes::find(self, ask)
    }
}
