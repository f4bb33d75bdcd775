//! Collects the effects of one call and reaches its verdict.
//!
//! `tools` takes the call apart by its tool. Each `effect` gets a `ruling` with a `cause`: from
//! `paths` for files, `commands` and `rules` for the policy's lists, `hosts` for requests, and
//! `variables`, `locations` and `modules` for the environment. `progress`, `checks` and `upkeep`
//! keep what is learnt on the way, within `limits`. The gravest cause decides the `verdict`.
//! `layers` and `lift` say whose rule that was and what may overcome it, and `wording` puts it in
//! words.

mod cause;
mod checks;
mod commands;
mod effect;
mod hosts;
pub(crate) mod layers;
mod leak;
mod lift;
pub(crate) mod limits;
mod locations;
mod losses;
pub(crate) mod mcp;
mod modules;
pub(crate) mod paths;
mod progress;
pub(crate) mod rules;
mod ruling;
mod secrets;
pub(crate) mod tools;
mod upkeep;
mod variables;
mod verdict;
mod wording;

pub use cause::Cause;
use checks::CheckRuns;
pub use effect::{
    Client, Detail, Effect, EffectKind, Fetch, Invocation, Location, Method, Push, Request, Secret,
    Target, Unknown,
};
pub use leak::{Leak, Searcher};
pub use lift::Lift;
pub use losses::Lost;
pub(crate) use losses::Writing;
use paths::Disposal;
pub(crate) use progress::{BranchSwitch, Judging, Progress};
pub(crate) use ruling::Ruling;
pub use upkeep::Work;
pub use verdict::{JudgedEffect, PolicyEntry, Span, Verdict};

use crate::grants::Raised;
use crate::judge::limits::Limit;
use crate::judge::paths::{Disk, Places};
use crate::judge::rules::Rules;
use crate::tasks::Tasks;
use crate::{Context, Engine};
use scout_policy::{Effective, Gate, Key, Layer, Policy, Scope, Unlisted};
use scout_proto::Decision;
use std::collections::{BTreeSet, HashSet};
use std::mem;

/// Records the effects of one call, and knows the policy and the disk that they are judged by.
pub(crate) struct Judge<'a> {
    pub policy: &'a Policy,
    pub scope: &'a Scope,
    pub rules: &'a Rules,
    pub context: &'a Context,
    pub disk: Disk<'a>,
    pub places: Places<'a>,
    pub writes: BTreeSet<String>,
    pub reads: BTreeSet<String>,
    pub checks: CheckRuns,
    pub raised: Raised,
    pub upkeep: upkeep::Upkeep,
    pub effective: &'a Effective,
    pub disposal: Disposal,
    pub at_risk: losses::AtRisk,
    /// Patterns to treat as listed, in order to learn what a grant for them would leave.
    pub also_listed: Option<&'a rules::Prefixes>,
    /// Set while text is searched for blocked commands and nothing else about it counts.
    pub only_denials: bool,
    pub progress: Progress,
    pub tasks: Tasks,
    rulings: Vec<(Ruling, Option<Span>)>,
    seen: HashSet<(Cause, Effect)>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(engine: &'a Engine, context: &'a Context) -> Self {
        Self {
            policy: engine.effective.policy(),
            scope: engine.effective.scope(),
            rules: &engine.rules,
            context,
            disk: Disk::new(&context.checkout.root),
            places: Places::new(context),
            writes: BTreeSet::new(),
            reads: BTreeSet::new(),
            checks: CheckRuns::default(),
            raised: Raised::default(),
            upkeep: upkeep::Upkeep::default(),
            effective: &engine.effective,
            disposal: Disposal::default(),
            at_risk: losses::AtRisk::default(),
            also_listed: None,
            only_denials: false,
            progress: Progress::default(),
            tasks: Tasks::default(),
            rulings: Vec::new(),
            seen: HashSet::new(),
        }
    }

    /// Adds a ruling to the verdict, once however often the call repeats it.
    pub(crate) fn record(&mut self, ruling: Ruling, span: impl Into<Option<Span>>) {
        if self.only_denials && !ruling.cause.counts_in_possible_commands() {
            return;
        }
        self.upkeep.note(&ruling);
        self.checks.precede_a_write |= !self.progress.success.ran.is_empty()
            && matches!(ruling.effect, Effect::Write(_) | Effect::Tree(_));
        let Some(ruling) = self.attributed(ruling) else {
            return;
        };
        self.raised.push(ruling.cause, &ruling.effect);
        if ruling.origin.is_some() || self.seen.insert((ruling.cause, ruling.effect.clone())) {
            self.rulings.push((ruling, span.into()));
        }
    }

    /// Records an effect that no item of the policy decides.
    pub(crate) fn note(&mut self, effect: Effect, cause: Cause, span: impl Into<Option<Span>>) {
        self.record(Ruling::new(effect, cause), span);
    }

    pub(crate) fn past_limit(&mut self, limit: Limit, span: impl Into<Option<Span>>) {
        self.note(
            Effect::Unknown(Unknown::PastLimit(limit)),
            Cause::Limit,
            span,
        );
    }

    /// Records an effect that shows a secret, if the policy gates those.
    pub(crate) fn reveal(&mut self, effect: Effect, span: impl Into<Option<Span>>) {
        if self.policy.has_gate(Gate::Credential) {
            let ruling = Ruling::new(effect, Cause::Secret).by(Key::ApprovalGates, "credential");
            self.record(ruling, span);
        }
    }

    /// `carried` are objections from an earlier judgement of the call, which stand whatever this
    /// one found.
    pub(crate) fn verdict(mut self, carried: Vec<JudgedEffect>) -> Verdict {
        let losses = self.take_losses();
        let mut effects: Vec<_> = mem::take(&mut self.rulings)
            .into_iter()
            .map(|(ruling, span)| self.judged(ruling, span))
            .collect();
        let mut raisers = mem::take(&mut self.raised).by_objection();
        for judged in effects.iter_mut().filter(|it| !it.cause.allows()) {
            let objection = (judged.cause, judged.effect.clone());
            judged.raisers = raisers.remove(&objection).unwrap_or_default();
        }
        for objection in carried {
            if !self
                .seen
                .contains(&(objection.cause, objection.effect.clone()))
            {
                effects.push(objection);
            }
        }
        if !self.effective.has_repository_policy() {
            if effects.is_empty() {
                let nothing = Ruling::new(Effect::Unknown(Unknown::Nothing), Cause::Unlisted);
                effects.push(self.judged(nothing, None));
            }
            layers::leave_the_rest_to_the_agent(self.effective, &mut effects);
        }
        // `max_by_key` keeps the last of equals, and the first should decide.
        let gravest = effects
            .iter()
            .rev()
            .max_by_key(|effect| (effect.decision, effect.cause));
        let nothing;
        let deciding = match gravest {
            Some(effect) => effect,
            None => {
                nothing = self.judged(
                    Ruling::new(Effect::Unknown(Unknown::Nothing), Cause::Bookkeeping),
                    None,
                );
                &nothing
            }
        };
        let hands_over = match self.policy.unlisted {
            Unlisted::Native => true,
            Unlisted::Auto => self.context.agent_checks_calls,
            Unlisted::Ask | Unlisted::Deny => false,
        };
        let mut objections = effects.iter().filter(|it| it.decision != Decision::Allow);
        let left_to_agent = deciding.decision == Decision::Ask
            && objections.all(|objection| {
                objection.yields_to(Lift::NoOpinion)
                    || (hands_over && objection.yields_to(Lift::UnlistedKey))
            });
        // A call that needed a personal rule to pass was decided by it.
        let is_personal = |effect: &JudgedEffect| effect.layer == Some(Layer::Personal);
        let layer = if deciding.decision == Decision::Allow && effects.iter().any(is_personal) {
            Some(Layer::Personal)
        } else {
            deciding.layer
        };
        Verdict {
            layer,
            decision: deciding.decision,
            left_to_agent,
            reason: layers::reason(self.effective, deciding)
                + &losses::other_losses(deciding, &effects)
                + wording::warning(deciding, &effects, self.context),
            cause: deciding.cause,
            span: deciding.span,
            writes: self.writes.into_iter().collect(),
            reads: self.reads.into_iter().collect(),
            checks_come_last: !self.checks.precede_a_write && !self.progress.concurrent,
            checks_passed_on_success: self.checks.passed,
            checks_with_hidden_status: self.checks.hidden,
            losses,
            only_tidies: self.upkeep.only_tidies(),
            work: self.upkeep.work,
            git_parts: self.upkeep.git_parts.into_iter().collect(),
            effects,
        }
    }

    fn judged(&self, ruling: Ruling, span: Option<Span>) -> JudgedEffect {
        let is_denied_as_unlisted =
            ruling.cause == Cause::Unlisted && self.policy.unlisted == Unlisted::Deny;
        let mut judged = JudgedEffect {
            layer: None,
            kind: ruling.effect.kind(),
            subject: wording::subject(&ruling.effect),
            effect: ruling.effect,
            decision: if is_denied_as_unlisted {
                Decision::Deny
            } else {
                ruling.cause.decision()
            },
            cause: ruling.cause,
            rule: ruling.rule,
            remedy: ruling.remedy,
            stake: ruling.stake,
            origin: ruling.origin,
            says: ruling.says.filter(|_| !is_denied_as_unlisted),
            raisers: Vec::new(),
            span,
        };
        judged.layer = layers::layer_of(self.effective, &judged);
        judged
    }
}
