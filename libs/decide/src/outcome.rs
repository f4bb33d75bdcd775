//! What was decided, and by which steps.

use std::path::Path;

use scout_engine::{Cause, Effect, Grant, Target, Verdict};
use scout_policy::{Layer, Mode};
use scout_proto::once::Fingerprint;
use scout_proto::{Decision, RuleId};
use scout_receipts::{Consultation, Receipt};
use serde::Serialize;

use crate::Answer;

/// What is to happen to a call, in order of strictness.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    /// It runs with no prompt.
    Allow,
    /// We say nothing, and the agent's own rules decide.
    #[serde(rename = "deferred")]
    LeaveToAgent,
    /// A person decides.
    Ask,
    /// It does not run.
    Deny,
}

impl Ruling {
    /// The ruling as receipts store it, where a call that is left to the agent is a deferred ask.
    pub fn decision(self) -> Decision {
        match self {
            Self::Allow => Decision::Allow,
            Self::LeaveToAgent | Self::Ask => Decision::Ask,
            Self::Deny => Decision::Deny,
        }
    }
}

/// One step that set or changed the ruling. Its text comes from the call, and may hold its secrets.
#[derive(Debug, Clone)]
pub struct Step {
    /// The ruling after this step.
    pub ruling: Ruling,
    /// The rule that it applied.
    pub rule: RuleId,
    /// Why, as a sentence.
    pub reason: String,
    /// The layer of policy that has the rule, if one does.
    pub layer: Option<Layer>,
}

/// The decision on a call, with all that led to it.
#[must_use]
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The step that had the last word.
    pub deciding: Step,
    /// The steps before it, oldest first.
    pub trail: Vec<Step>,
    /// Whether the agent is held to the ruling.
    pub mode: Mode,
    /// The call's effects under the policy that decided. None if they could not be judged.
    pub verdict: Option<Verdict>,
    /// The hash of that policy.
    pub policy_hash: Option<String>,
    /// The grants that lifted an objection.
    pub used: Vec<Grant>,
    /// What the prompt says that a yes will grant.
    pub offered: Vec<Grant>,
    /// For a call that must be refused, a sentence on the rule that would allow it for good.
    pub lasting_rule: Option<String>,
    /// The pass that lifted an ask, which the caller must spend.
    pub pass: Option<Fingerprint>,
    /// The policy has the decision model look at this call: consult it, and decide again.
    pub wants_model: bool,
    /// What the model said, and what came of it.
    pub consultation: Option<Consultation>,
}

impl Outcome {
    /// An outcome that is reached without judging the call's effects.
    pub fn new(ruling: Ruling, rule: RuleId, reason: impl Into<String>, mode: Mode) -> Self {
        Self {
            deciding: Step {
                ruling,
                rule,
                reason: reason.into(),
                layer: None,
            },
            trail: Vec::new(),
            mode,
            verdict: None,
            policy_hash: None,
            used: Vec::new(),
            offered: Vec::new(),
            lasting_rule: None,
            pass: None,
            wants_model: false,
            consultation: None,
        }
    }

    /// What is to happen to the call, or in observe mode what would.
    pub fn ruling(&self) -> Ruling {
        self.deciding.ruling
    }

    /// What we mean to tell the agent.
    pub fn answer(&self) -> Answer {
        match (self.mode, self.ruling()) {
            (Mode::Observe, _) => Answer::Observe,
            (Mode::Enforce, Ruling::Allow) => Answer::Allow,
            (Mode::Enforce, Ruling::LeaveToAgent) => Answer::LeaveToAgent,
            (Mode::Enforce, Ruling::Ask) => Answer::Ask,
            (Mode::Enforce, Ruling::Deny) => Answer::Deny,
        }
    }

    /// Makes the ruling at least this strict, for a cause that only carrying it out can show.
    pub fn tighten(&mut self, ruling: Ruling, rule: RuleId, reason: impl Into<String>) {
        if ruling > self.ruling() {
            self.pass = None;
            self.push(ruling, rule, reason);
        }
    }

    /// Goes back to the ask, where the pass turns out to be spent.
    pub fn withdraw_pass(&mut self) {
        if let Some(ask) = self.pass.take().and_then(|_| self.trail.pop()) {
            self.deciding = ask;
        }
    }

    pub(crate) fn push(&mut self, ruling: Ruling, rule: RuleId, reason: impl Into<String>) {
        let step = Step {
            ruling,
            rule,
            reason: reason.into(),
            layer: None,
        };
        self.trail.push(std::mem::replace(&mut self.deciding, step));
    }

    /// Puts the outcome into the receipt of the call's start.
    pub fn note_in(&self, receipt: &mut Receipt) {
        for step in self.trail.iter().chain([&self.deciding]) {
            receipt.decide(step.ruling.decision(), step.rule, &step.reason);
        }
        receipt.layer = self.deciding.layer;
        receipt.mode = self.mode;
        receipt.deferred = self.ruling() == Ruling::LeaveToAgent;
        receipt.decision_model.clone_from(&self.consultation);
        receipt.policy_hash = self.policy_hash.clone().or(receipt.policy_hash.take());
        receipt.grant = match &self.pass {
            Some(pass) => Some(format!("once {}", pass.id())),
            None => (!self.used.is_empty()).then(|| in_words(&self.used)),
        };
        if let Some(verdict) = &self.verdict {
            receipt.files_considered.clone_from(&verdict.writes);
            receipt.files_read.clone_from(&verdict.reads);
            receipt.commits = verdict.work.commits;
            receipt.pushes = pushes(verdict);
        }
        receipt.files_protected = self.protected_outside();
        receipt.files_out_of_scope = self.out_of_scope_outside();
    }

    /// The directory by whose branch the call's receipts are filed. None for the session's own,
    /// which also counts when the call writes a file there.
    pub fn works_in(&self) -> Option<&Path> {
        let verdict = self.verdict.as_ref()?;
        let writes_here = verdict.writes.iter().any(|it| !it.starts_with(['/', '~']));
        verdict.work.directory.as_deref().filter(|_| !writes_here)
    }

    /// The protected files outside the checkout that the call writes. No glob can class those.
    pub fn protected_outside(&self) -> Vec<String> {
        self.written_outside(&[Cause::Protected, Cause::SelfProtection])
    }

    /// The other files there that it may not write unasked.
    pub fn out_of_scope_outside(&self) -> Vec<String> {
        self.written_outside(&[Cause::OutsideRepo])
    }

    fn written_outside(&self, causes: &[Cause]) -> Vec<String> {
        let objections = self.verdict.iter().flat_map(Verdict::objections);
        objections
            .filter(|objection| causes.contains(&objection.cause))
            .filter_map(|objection| match &objection.effect {
                Effect::Write(Target::Path(file)) if file.relative.is_none() => {
                    Some(file.to_string())
                }
                _ => None,
            })
            .collect()
    }
}

/// The branches that the call pushes to, each as `REMOTE/BRANCH`, with `?` for what is not known.
fn pushes(verdict: &Verdict) -> Vec<String> {
    let name = |part: &Option<String>| part.clone().unwrap_or_else(|| "?".to_owned());
    let pushed = verdict
        .effects
        .iter()
        .filter_map(|judged| match &judged.effect {
            Effect::Push(push) => Some(format!("{}/{}", name(&push.remote), name(&push.branch))),
            _ => None,
        });
    pushed.collect()
}

/// The grants as a list in words.
pub(crate) fn in_words(grants: &[Grant]) -> String {
    let mut grants: Vec<_> = grants.iter().map(Grant::to_string).collect();
    grants.dedup();
    grants.join(", ")
}
