//! What the policies in force make of a call.

use scout_engine::{Effect, Engine, GrantedVerdict, Lift, Target, Verdict};
use scout_policy::{Effective, LoadedPolicy, Mode, PolicyError};
use scout_proto::layout::POLICY_FILE;
use scout_proto::{Decision, RuleId};
use scout_redact::shown;

use crate::{Outcome, Question, Rules, Ruling, own_rules, unproved};

/// The strictest outcome that any policy in force gives.
pub(crate) fn under_all_policies(question: &Question) -> Outcome {
    if let Some(outcome) = under_enforced_baseline(question) {
        return outcome;
    }
    let first = under(question.rules, question);
    let Some(second) = question.second_rules.map(|rules| under(rules, question)) else {
        return first;
    };
    // Of two equal rulings, the one counts that the model cannot lift, or else that needed a yes.
    let strictness = |it: &Outcome| (it.ruling(), !it.yields_to_model(), !it.used.is_empty());
    if strictness(&second) > strictness(&first) {
        second
    } else {
        first
    }
}

/// A repository's trial does not suspend the organisation's own rules.
fn under_enforced_baseline(question: &Question) -> Option<Outcome> {
    let rules = question.rules.ok()?;
    let baseline = rules.enforced_baseline.as_ref()?;
    let verdict = baseline.judge(question.call, question.context);
    verdict.breaks_baseline().then(|| Outcome {
        mode: Mode::Enforce,
        policy_hash: rules.effective().hash().map(str::to_owned),
        ..judged_by(baseline, question)
    })
}

fn under(rules: Result<&Rules, &PolicyError>, question: &Question) -> Outcome {
    match rules {
        Ok(rules) => judged_by(&rules.engine, question),
        Err(error) => under_broken_policy(error, question),
    }
}

fn judged_by(engine: &Engine, question: &Question) -> Outcome {
    let effective = engine.effective();
    let GrantedVerdict {
        mut verdict,
        used,
        offered,
    } = engine.judge_with_grants(question.call, question.context, || question.memory.grants());
    verdict.left_to_agent =
        verdict.left_to_agent || unproved::leaves(question, effective, &verdict);
    let ruling = match verdict.decision {
        _ if verdict.left_to_agent => Ruling::LeaveToAgent,
        Decision::Allow => Ruling::Allow,
        Decision::Ask => Ruling::Ask,
        Decision::Deny => Ruling::Deny,
    };
    let mode = effective.policy().mode;
    let mut outcome = Outcome::new(ruling, verdict.cause.id(), &verdict.reason, mode);
    outcome.deciding.layer = verdict.layer;
    if ruling >= Ruling::Ask && own_rules::cover(question, effective, &verdict) {
        let reason = "The user's own rules for the agent cover this call, so it is left to them.";
        outcome.push(Ruling::LeaveToAgent, RuleId::AgentOwnRules, reason);
    }
    Outcome {
        verdict: Some(verdict),
        policy_hash: effective.hash().map(str::to_owned),
        used,
        offered,
        ..outcome
    }
}

/// Denies every call, but for one that may be the repair.
fn under_broken_policy(error: &PolicyError, question: &Question) -> Outcome {
    let verdict = only_touches_the_policy(question).filter(|_| error.layer_file().is_none());
    let ruling = match verdict {
        Some(_) => Ruling::Ask,
        None => Ruling::Deny,
    };
    let reason = broken_policy_reason(error);
    Outcome {
        verdict,
        ..Outcome::new(ruling, RuleId::PolicyUnusable, reason, Mode::Enforce)
    }
}

/// The call's effects, if all that it does is read or edit the policy file.
fn only_touches_the_policy(question: &Question) -> Option<Verdict> {
    let empty = Effective::of(LoadedPolicy::parse(b"{}").ok()?);
    let engine = Engine::new(&empty).ok()?;
    let verdict = engine.judge(question.call, question.context);
    let mut files = verdict.reads.iter().chain(&verdict.writes).peekable();
    let is_repair = files.peek().is_some()
        && files.all(|file| file == POLICY_FILE)
        && verdict.objections().all(|objection| {
            matches!(&objection.effect, Effect::Write(Target::Path(file)) if file.short() == POLICY_FILE)
        });
    is_repair.then_some(verdict)
}

/// What the agent and the user are told while a policy cannot be applied.
pub fn broken_policy_reason(error: &PolicyError) -> String {
    shown(match error.layer_file() {
        Some((layer, file)) => format!(
            "Frontier Scout stops all calls until a person fixes {} ({}): {error}",
            layer.title(),
            file.display()
        ),
        None => {
            format!("Frontier Scout stops all other calls until {POLICY_FILE} is fixed: {error}")
        }
    })
}

impl Outcome {
    /// Whether this is an ask that the decision model may turn into an allow.
    pub(crate) fn yields_to_model(&self) -> bool {
        let yields = |verdict: &Verdict| verdict.yields_to(Lift::Model);
        self.ruling() == Ruling::Ask && self.verdict.as_ref().is_some_and(yields)
    }
}
