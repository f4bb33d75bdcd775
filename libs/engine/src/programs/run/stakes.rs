//! Judges a run by what it puts at stake.

use crate::judge::Ruling;
use crate::programs::handlers::databases;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::{Use, Words};
use crate::programs::{CommandLine, Flag, Handler, Risk, Stake};
use crate::{Cause, Detail, Effect, Invocation, Span};

/// With one of these, a shell or an interpreter checks its script's syntax and runs nothing.
const ONLY_PARSES: &str = "-n --check";
const OTHER_HOST: Risk = Risk {
    stake: Stake::Acts,
    says: "connects to a host that the policy does not name",
};

const PRINTS_ENVIRONMENT: Risk = Risk {
    stake: Stake::ShowsSecret,
    says: "prints the environment there, secrets included",
};

impl RunContext<'_, '_> {
    /// Objects to the gravest use that a listed pattern would have to spell, and does not. For an
    /// unlisted command, which asks anyway, that is only a grave one.
    pub(crate) fn stakes(&mut self, run: &Run) {
        self.stakes_from(0, run);
        databases::judge_scripts(self, run);
        // A script is a program too, with a name and perhaps a file: `python manage.py flush`.
        if let Some(start) = script_place(run.line).filter(|_| !run.line.has_flag(ONLY_PARSES))
            && let Some(words) = run.line.words.get(start..)
        {
            self.stakes_of_inner(&CommandLine::of(words), start, run);
        }
        if let Some(start) = run.line.remote_command() {
            self.stakes_elsewhere(start, run);
        }
    }

    /// A command that runs elsewhere, as behind `docker exec db`, is mostly that place's affair. But
    /// a database's client is judged by its SQL there too, and `env` shows secrets.
    fn stakes_elsewhere(&mut self, start: usize, run: &Run) {
        let line = &CommandLine::of(run.line.words.get(start..).unwrap_or_default());
        if let Some(Handler::Mysql | Handler::Psql | Handler::Sqlite) = line.program.handler {
            self.stakes_of_inner(line, start, run);
        } else if line.name == "env" && line.words.len() == 1 && !run.spells(start) {
            let invocation = Invocation::with(&run.line.name, "env");
            self.at_stake(invocation, PRINTS_ENVIRONMENT, run.site.span);
        }
    }

    /// Judges the stakes of `line`, which starts at this word of the run.
    fn stakes_of_inner(&mut self, line: &CommandLine, start: usize, run: &Run) {
        let (listed, site) = (run.listed.map(|listed| listed.after(start)), run.site);
        self.stakes_from(start, &Run { line, listed, site });
    }

    fn stakes_from(&mut self, start: usize, run: &Run) {
        let words = Words::of(run.line);
        let mut uses = uses_of(&words, run);
        // Text that may be no command has had its words looked at as part of the outer one.
        if !self.judge.only_denials && (start > 0 || script_place(run.line).is_none()) {
            uses.extend(words.suggested_uses(&uses, run.listed.is_some()));
        }
        uses.extend(words.verbs_in_queries(run.site.input));
        uses.retain(|found| match run.listed {
            None => found.risk.stake.is_grave(),
            Some(_) => {
                run.line.file.needs_spelling(found.risk.stake)
                    && !found.places.iter().all(|at| run.spells(*at))
            }
        });
        if let Some(found) = uses.iter().rev().max_by_key(|found| found.risk.stake) {
            self.at_stake(invocation(&words, found), found.risk, run.site.span);
        }
    }

    /// Objects to a flag that has a stake of its own.
    pub(crate) fn risky_flag(&mut self, flag: &Flag, run: &Run, span: Span) {
        let risk = flag.risk.unwrap_or(Stake::Acts.into());
        self.at_stake(Invocation::with(&run.line.name, &flag.name), risk, span);
    }

    /// Objects to the host at this place, unless the listed pattern spells it. A grant needs no such
    /// objection, because it holds for one host only.
    pub(crate) fn host(&mut self, at: usize, run: &Run) {
        if let Some(host) = run.line.words.get(at)
            && run.listed.is_some()
            && self.judge.also_listed.is_none()
            && !run.spells(at)
        {
            let invocation = Invocation::with(&run.line.name, host.shown());
            self.at_stake(invocation, OTHER_HOST, host.span);
        }
    }

    /// Records an objection whose prompt says what is at stake.
    pub(crate) fn at_stake(&mut self, invocation: Invocation, risk: Risk, span: Span) {
        let cause = match risk.stake {
            stake if stake.is_grave() => Cause::Grave,
            Stake::Changes => Cause::ChangesElsewhere,
            _ => Cause::ActingFlag,
        };
        let ruling = Ruling {
            stake: Some(risk.stake),
            ..Ruling::new(Effect::Run(invocation), cause)
        };
        self.judge.record(ruling.saying(risk.says), span);
    }

    /// The same for a use that does more than the plain command, and is not grave.
    pub(crate) fn acts(&mut self, invocation: Invocation, says: &'static str, span: Span) {
        self.at_stake(invocation, Risk::new(Stake::Acts, says), span);
    }
}

/// Each stake that a run has. A handler that can tell more than the file does has its say here.
pub(super) fn uses_of(words: &Words, run: &Run) -> Vec<Use> {
    databases::uses(run, words.uses())
}

/// Where the script stands that a shell or an interpreter is given.
pub(super) fn script_place(line: &CommandLine) -> Option<usize> {
    let takes_script = matches!(
        line.program.handler,
        Some(Handler::Interpreter | Handler::Shell)
    );
    let first = line.operands.first().filter(|it| it.argument.text != "-");
    let has_script = takes_script && line.nested.is_none() && !line.has_inline_code();
    first.filter(|_| has_script).map(|script| script.at)
}

/// The command, with the words that give it a stake.
pub(super) fn invocation(words: &Words, found: &Use) -> Invocation {
    let mut invocation = Invocation::of(&words.line.name);
    let operands = words.operands_at(&found.places);
    invocation.words.extend(operands.map(str::to_owned));
    let mut flags = words.line.flags.iter();
    let flag = flags.rfind(|flag| found.places.contains(&flag.at));
    invocation.detail = flag.map(|flag| Detail::Argument(flag.name.clone()));
    invocation
}
