//! Judges a run by what it puts at stake.

use crate::judge::Ruling;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::{Use, Words};
use crate::programs::{Flag, Risk, Stake};
use crate::{Cause, Detail, Effect, Invocation, Span};

impl RunContext<'_, '_> {
    /// Objects to the gravest use that the listed pattern would have to spell, and does not.
    pub(crate) fn stakes(&mut self, run: &Run) {
        let words = Words::of(run.line);
        let is_unspelt = |found: &Use| {
            run.line.file.needs_spelling(found.risk.stake)
                && !found.places.iter().all(|at| run.spells(*at))
        };
        let unspelt = uses_of(&words, run).into_iter().filter(is_unspelt);
        if let Some(found) = unspelt.max_by_key(|found| found.risk.stake) {
            self.at_stake(invocation(&words, &found), found.risk, run.site.span);
        }
    }

    /// Objects to a flag that has a stake of its own.
    pub(crate) fn risky_flag(&mut self, flag: &Flag, run: &Run, span: Span) {
        let risk = flag.risk.unwrap_or(Stake::Acts.into());
        self.at_stake(Invocation::with(&run.line.name, &flag.name), risk, span);
    }

    /// Records an objection whose prompt says what is at stake.
    pub(crate) fn at_stake(&mut self, invocation: Invocation, risk: Risk, span: Span) {
        let ruling = Ruling::new(Effect::Run(invocation), Cause::ActingFlag);
        self.judge.record(ruling.saying(risk.says), span);
    }
}

/// Each stake that a run has. A handler that can tell more than the file does has its say here.
fn uses_of(words: &Words, _run: &Run) -> Vec<Use> {
    words.uses()
}

/// The command, with the words that give it a stake.
fn invocation(words: &Words, found: &Use) -> Invocation {
    let mut invocation = Invocation::of(&words.line.name);
    let operands = words.operands_at(&found.places);
    invocation.words.extend(operands.map(str::to_owned));
    let mut flags = words.line.flags.iter();
    let flag = flags.rfind(|flag| found.places.contains(&flag.at));
    invocation.detail = flag.map(|flag| Detail::Argument(flag.name.clone()));
    invocation
}
