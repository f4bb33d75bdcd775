//! Collects the effects of one call and reaches its verdict.

use crate::limits::Limit;
use crate::paths::{Disk, Places};
use crate::rules::Rules;
use crate::{Cause, Context, Effect, EffectKind, Engine, Span, Verdict};
use scout_policy::{Gate, Policy, Scope, Unlisted};
use scout_proto::Decision;
use std::collections::BTreeSet;

/// A longer subject is cut at a word's end, so that the redactor never sees half a token.
const SUBJECT_BYTES: usize = 400;

pub(crate) struct Judge<'a> {
    pub policy: &'a Policy,
    pub scope: &'a Scope,
    pub rules: &'a Rules,
    pub context: &'a Context,
    pub disk: Disk<'a>,
    pub places: Places<'a>,
    pub writes: BTreeSet<String>,
    pub reads: BTreeSet<String>,
    pub checks: Vec<String>,
    /// Set while text is searched for blocked commands and nothing else about it counts.
    pub only_denials: bool,
    effects: Vec<Effect>,
    seen: BTreeSet<(Cause, u8, String)>,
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
            checks: Vec::new(),
            only_denials: false,
            effects: Vec::new(),
            seen: BTreeSet::new(),
        }
    }

    pub(crate) fn record(&mut self, mut effect: Effect, span: impl Into<Option<Span>>) {
        if self.only_denials && effect.cause < Cause::Limit {
            return;
        }
        if effect.subject.len() > SUBJECT_BYTES {
            let breaks = effect.subject.match_indices([' ', '\n']).map(|(at, _)| at);
            effect.subject.truncate(
                breaks
                    .take_while(|at| *at < SUBJECT_BYTES)
                    .last()
                    .unwrap_or(0),
            );
            effect.subject.push('…');
        }
        if effect.cause == Cause::Unlisted && self.policy.unlisted == Unlisted::Deny {
            effect.decision = Decision::Deny;
        }
        if self
            .seen
            .insert((effect.cause, effect.kind as u8, effect.subject.clone()))
        {
            self.effects.push(Effect {
                span: span.into(),
                ..effect
            });
        }
    }

    pub(crate) fn note(
        &mut self,
        kind: EffectKind,
        subject: &str,
        cause: Cause,
        span: impl Into<Option<Span>>,
    ) {
        self.record(Effect::new(kind, subject, cause), span);
    }

    pub(crate) fn past_limit(&mut self, limit: Limit, span: impl Into<Option<Span>>) {
        self.note(
            EffectKind::Unknown,
            &format!("more than the limit of {}", limit.described()),
            Cause::Limit,
            span,
        );
    }

    /// A secret in the environment, or one that a program would print.
    pub(crate) fn reveal(&mut self, kind: EffectKind, subject: &str, span: Span) {
        if self.policy.has_gate(Gate::Credential) {
            self.record(
                Effect::new(kind, subject, Cause::Secret).by("approval_gates", "credential"),
                span,
            );
        }
    }

    pub(crate) fn verdict(self) -> Verdict {
        let nothing = Effect::new(
            EffectKind::Unknown,
            "no program and no file",
            Cause::Bookkeeping,
        );
        // `max_by_key` keeps the last of equals, and the first should decide.
        let deciding = self
            .effects
            .iter()
            .rev()
            .max_by_key(|effect| (effect.decision, effect.cause));
        let deciding = deciding.unwrap_or(&nothing);
        let hands_over = match self.policy.unlisted {
            Unlisted::Native => true,
            Unlisted::Auto => self.context.agent_checks_calls,
            Unlisted::Ask | Unlisted::Deny => false,
        };
        Verdict {
            decision: deciding.decision,
            left_to_agent: hands_over && deciding.cause == Cause::Unlisted,
            reason: deciding.reason(),
            cause: deciding.cause,
            span: deciding.span,
            writes: self.writes.into_iter().collect(),
            reads: self.reads.into_iter().collect(),
            checks_passed_on_success: self.checks,
            effects: self.effects,
        }
    }
}
