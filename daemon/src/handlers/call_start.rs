//! The decision on a call that waits for one. Its receipt is written before the agent hears it.

use scout_engine::{Effect, Engine, Grant, GrantedVerdict, Target};
use scout_policy::{DecisionModel, Effective, LoadedPolicy, Mode, PolicyError};
use scout_proto::call::{Action, Call, PROBE_REASON, PROBE_TOOL};
use scout_proto::event::ToolUse;
use scout_proto::layout::POLICY_FILE;
use scout_proto::reply::Response;
use scout_proto::{Decision, RuleId};
use scout_receipts::{Kind, Receipt};
use scout_redact::shown;

use super::delivery::{deliver, use_pass};
use super::remembering;
use crate::guard::Guard;
use crate::hook::Hook;
use crate::model;
use crate::session::{Checks, Reach, Session, StartedCall};

/// Judges a call under every policy that applies, and records the decision.
pub(crate) async fn decide(hook: &Hook<'_>, tool_use: &ToolUse) -> Response {
    let call = &tool_use.call;
    if call.tool == PROBE_TOOL {
        return Response::Decide {
            decision: Decision::Deny,
            reason: PROBE_REASON.to_owned(),
        };
    }
    let mut judged = judge(hook, &hook.guard, call);
    if let Some(second_guard) = &hook.second_guard {
        let second = judge(hook, second_guard, call);
        if second.strictness() > judged.strictness() {
            judged = second;
        }
    }
    if let Some(enforced) = enforced_during_trial(hook, call) {
        judged = enforced;
    }
    let mut receipt = judged.receipt;
    // Only a policy that came from a person may send commands to a model.
    let settings = hook
        .guard
        .effective()
        .and_then(|effective| effective.policy().decision_model.as_ref());
    if let Some((settings, standing)) = settings.zip(judged.standing) {
        consult_model(hook, call, settings, standing, &mut receipt).await;
    }
    if let Some(refusal) = tool_use.refusal {
        receipt.decide(Decision::Deny, RuleId::ToolMalformed, refusal);
        receipt.deferred = false;
    }
    use_pass(hook, tool_use, &mut receipt);
    let offered = remembering::offer(hook, &mut receipt, judged.offered);
    let started = StartedCall {
        offered,
        trusted_policy: hook.trusted_policy.clone(),
        ..StartedCall::new(tool_use, &receipt, judged.reach, &judged.checks)
    };
    hook.starting.set(Some(started));
    deliver(hook, receipt)
}

/// A repository's trial does not suspend the organisation's own rules.
fn enforced_during_trial(hook: &Hook, call: &Call) -> Option<Judged> {
    let effective = hook.guard.effective()?;
    if !hook.guard.only_observes() || !effective.has_enforced_baseline() {
        return None;
    }
    let baseline = hook.guard.without_repository_policy();
    let engine = &baseline.rules.as_ref().ok()?.engine;
    if !engine.judge(call, &hook.context()).breaks_baseline() {
        return None;
    }
    let mut judged = judge(hook, &baseline, call);
    judged.receipt.mode = Mode::Enforce;
    judged.receipt.policy_hash = effective.hash().map(str::to_owned);
    Some(judged)
}

/// What one policy makes of a call.
struct Judged {
    receipt: Receipt,
    standing: Option<model::Standing>,
    reach: Reach,
    checks: Checks,
    /// What a yes could grant.
    offered: Vec<Grant>,
}

impl Judged {
    /// An ask that is shown is stricter than one that is left to the agent.
    fn strictness(&self) -> (Option<Decision>, bool) {
        (self.receipt.decision, !self.receipt.deferred)
    }
}

fn judge(hook: &Hook, guard: &Guard, call: &Call) -> Judged {
    let mut receipt = hook.call_receipt(call);
    let rules = match &guard.rules {
        Ok(rules) => rules,
        Err(error) => {
            let writes = only_touches_the_policy(hook, call).filter(|_| !guard.has_broken_layer());
            let decision = if writes.is_some() {
                Decision::Ask
            } else {
                Decision::Deny
            };
            receipt.decide(
                decision,
                RuleId::PolicyUnusable,
                broken_policy_reason(error),
            );
            receipt.files_considered = writes.unwrap_or_default();
            return Judged {
                receipt,
                standing: None,
                reach: Reach::NamedFiles,
                checks: Checks::default(),
                offered: Vec::new(),
            };
        }
    };
    let held = || hook.session().map(Session::grants).unwrap_or_default();
    let GrantedVerdict {
        mut verdict,
        used,
        offered,
    } = rules.engine.judge_with_grants(call, &hook.context(), held);
    let is_covered = remembering::is_covered_by_own_rules(hook, &rules.effective, call, &verdict);
    let standing = model::Standing::of(&verdict);
    let reach = Reach::of(&verdict);
    let checks = Checks::of(&verdict);
    receipt.policy_hash = rules.effective.hash().map(str::to_owned);
    super::files::note(&mut receipt, &mut verdict);
    receipt.decide(verdict.decision, verdict.cause.id(), verdict.reason);
    receipt.layer = verdict.layer;
    receipt.deferred = verdict.left_to_agent || is_covered;
    if is_covered {
        let reason = "The user's own rules for the agent cover this call, so it is left to them.";
        receipt.decide(Decision::Ask, RuleId::AgentOwnRules, reason);
    }
    receipt.grant = (!used.is_empty()).then(|| remembering::described(&used));
    Judged {
        receipt,
        standing,
        reach,
        checks,
        offered,
    }
}

async fn consult_model(
    hook: &Hook<'_>,
    call: &Call,
    settings: &DecisionModel,
    standing: model::Standing,
    receipt: &mut Receipt,
) {
    let Action::Shell { command, .. } = &call.action else {
        return;
    };
    if !call
        .names()
        .any(|name| settings.scope.iter().any(|tool| tool == name))
    {
        return;
    }
    let key = hook.link.variable(&settings.key_env).await;
    let users_base_url = hook
        .environment
        .get("TYPESAFE_BASE_URL")
        .map(|url| url.to_string_lossy());
    let inquiry = model::Inquiry {
        settings,
        command,
        standing,
        key,
        users_base_url: users_base_url.as_deref(),
    };
    let consultation = hook.state.model.consult(inquiry).await;
    if let Some((decision, rule_id, reason)) = model::change(&consultation) {
        receipt.decide(decision, rule_id, reason);
        receipt.deferred = false;
    }
    receipt.decision_model = Some(consultation);
}

pub(crate) fn refuse_unread(hook: &Hook, fault: &str) -> Response {
    let mut receipt = hook.receipt(Kind::AgentAction);
    let reason = format!(
        "Frontier Scout stopped a call whose event cannot be read: {fault}. Try again, with less \
        input."
    );
    receipt.task_summary = "An event that cannot be read".to_owned();
    receipt.decide(Decision::Deny, RuleId::EventUnreadable, reason);
    deliver(hook, receipt)
}

pub(crate) fn broken_policy_reason(error: &PolicyError) -> String {
    if let Some((layer, file)) = error.layer_file() {
        return shown(format!(
            "Frontier Scout stops all calls until a person fixes {} ({}): {error}",
            layer.title(),
            file.display()
        ));
    }
    shown(format!(
        "Frontier Scout stops all other calls until {POLICY_FILE} is fixed: {error}"
    ))
}

/// What the call writes, if all that it does is read or edit the policy file.
fn only_touches_the_policy(hook: &Hook, call: &Call) -> Option<Vec<String>> {
    let empty = Effective::of(LoadedPolicy::parse(b"{}").ok()?);
    let verdict = Engine::new(&empty).ok()?.judge(call, &hook.context());
    let mut files = verdict.reads.iter().chain(&verdict.writes).peekable();
    let is_repair = files.peek().is_some()
        && files.all(|file| file == POLICY_FILE)
        && verdict
            .objections()
            .all(|judged| matches!(&judged.effect, Effect::Write(Target::Path(file)) if file.short() == POLICY_FILE));
    is_repair.then_some(verdict.writes)
}
