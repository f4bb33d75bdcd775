//! Judges lines that differ from the team's, and marks each finding with where it comes from.

use super::Tasks;
use super::origin::{Difference, Origin, is_for_want_of_proof};
use super::rehearsal::{Rehearsal, Started};
use crate::judge::rules::Prefixes;
use crate::judge::{Judge, Ruling};
use crate::programs::CommandLine;
use crate::programs::run::{RunContext, Site};
use crate::programs::stake_of_listing;
use crate::{Cause, Effect, Invocation, Span, Stake};
use scout_proto::Decision;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

/// A package's script finds on its path the programs that these would start.
const PACKAGE_RUNNERS: [&str; 3] = ["npx ", "pnpm exec ", "bunx "];

/// The lines that are being judged, and what their committed version vouches for.
pub(super) struct Inside {
    origin: Arc<Origin>,
    team: Rc<Rehearsal>,
    patterns: Vec<String>,
    pub listed: Rc<Prefixes>,
    /// How many objections the lines have met.
    objections: usize,
    /// The lines are held only to what is grave or what the policy names, and none is denied.
    is_guess: bool,
}

impl Tasks {
    /// Says that the lines being judged were only guessed from a file's text.
    pub(super) fn take_lines_for_a_guess(&mut self) {
        if let Some(inside) = &mut self.inside {
            inside.is_guess = true;
        }
    }
}

/// Judges lines with `step`, and returns whether nothing in them was objected to. `team` is what
/// their committed version did.
pub(super) fn within(
    context: &mut RunContext,
    origin: Arc<Origin>,
    team: &Rc<Rehearsal>,
    step: impl FnOnce(&mut RunContext),
) -> bool {
    let judge = &mut *context.judge;
    let outer = judge.tasks.inside.take();
    let mut patterns = outer
        .as_ref()
        .map(|it| it.patterns.clone())
        .unwrap_or_default();
    let programs = team
        .commands
        .iter()
        .filter_map(|it| pattern_for_program(&CommandLine::of(&it.words)));
    patterns.extend(programs);
    if origin.file.absolute.ends_with("package.json") {
        let listed = judge.policy.allowed_shell_commands.iter();
        let tools =
            listed.filter_map(|rule| PACKAGE_RUNNERS.iter().find_map(|it| rule.strip_prefix(it)));
        patterns.extend(tools.map(str::to_owned));
    }
    patterns.sort_unstable();
    patterns.dedup();
    judge.tasks.inside = Some(Inside {
        // With no commit, the lines that a person listed cannot be told from the new ones.
        is_guess: origin.difference == Difference::NoHistory,
        origin,
        team: Rc::clone(team),
        listed: Rc::new(Prefixes::new(patterns.iter().map(String::as_str))),
        patterns,
        objections: 0,
    });
    step(context);
    let tasks = &mut context.judge.tasks;
    let objections = std::mem::replace(&mut tasks.inside, outer).map_or(0, |it| it.objections);
    if let Some(outer) = &mut tasks.inside {
        outer.objections += objections;
    }
    objections == 0
}

/// The pattern that lists the program of a command, or for one that can run anything or reach
/// another machine, no more than its first operand.
fn pattern_for_program(line: &CommandLine) -> Option<String> {
    let program = line.words.first()?.exact()?;
    let subcommands = line
        .subcommand_places
        .iter()
        .filter_map(|at| line.words.get(*at)?.exact());
    let mut words: Vec<_> = [program]
        .into_iter()
        .chain(subcommands)
        .map(str::to_owned)
        .collect();
    let if_harmless = |words: &[String]| {
        let pattern = Invocation::of_words(words.to_vec()).pattern();
        (stake_of_listing(&pattern) <= Stake::Unknown).then_some(pattern)
    };
    if if_harmless(&words).is_none() || line.nested.is_some() {
        let end = line.nested.or(line.operands.first().map(|it| it.at))?;
        let spelt = line
            .words
            .get(..=end)?
            .iter()
            .map(|word| word.exact().map(str::to_owned));
        words = spelt.collect::<Option<_>>()?;
    }
    if_harmless(&words)
}

/// Build output is written out of scope, and tools read their own files outside the repository.
fn is_only_out_of_scope(ruling: &Ruling) -> bool {
    let is_write = matches!(ruling.effect, Effect::Write(_) | Effect::Tree(_));
    ruling.cause == Cause::OutOfScope || (ruling.cause == Cause::OutsideRepo && !is_write)
}

impl Judge<'_> {
    /// Whether the committed version of the lines being judged always ran just this command.
    pub(super) fn team_ran(&self, line: &CommandLine, site: &Site) -> bool {
        let is_same = |ran: &Started| {
            let mut pairs = ran.words.iter().zip(line.words);
            ran.is_plain
                && ran.directory.as_ref() == site.directory
                && ran.words.len() == line.words.len()
                && pairs.all(|(then, now)| now.exact().is_some() && then.exact() == now.exact())
        };
        let inside = self.tasks.inside.as_ref().filter(|_| !self.only_denials);
        inside.is_some_and(|it| {
            site.directory.is_some()
                && self.stands_alone(site)
                && it.team.commands.iter().any(is_same)
        })
    }

    /// Gives a ruling its origin, if it comes from a file. `None` for one that does not count.
    pub(crate) fn attributed(&mut self, mut ruling: Ruling) -> Option<Ruling> {
        let is_denial = ruling.cause.decision() == Decision::Deny;
        if let Some(rehearsal) = &mut self.tasks.rehearsal {
            rehearsal.blocked.extend(is_denial.then_some(ruling.effect));
            return None;
        }
        if ruling.cause.allows() {
            return Some(ruling);
        }
        if let Some(inside) = &mut self.tasks.inside {
            if inside.is_guess
                && (is_for_want_of_proof(ruling.cause) || is_only_out_of_scope(&ruling))
            {
                return None;
            }
            if ruling.cause == Cause::BlockedCommand
                && (inside.is_guess || inside.team.blocked.contains(&ruling.effect))
            {
                ruling.cause = Cause::AlwaysAskCommand;
            }
            inside.objections += 1;
            ruling
                .origin
                .get_or_insert_with(|| Arc::clone(&inside.origin));
        }
        let is_new = ruling.origin.clone().is_none_or(|origin| {
            self.tasks
                .recorded
                .insert((ruling.cause, ruling.effect.clone(), origin))
        });
        is_new.then_some(ruling)
    }

    /// Records a ruling that comes from a file.
    pub(super) fn record_from(
        &mut self,
        origin: Arc<Origin>,
        mut ruling: Ruling,
        span: impl Into<Option<Span>>,
    ) {
        ruling.origin = Some(origin);
        self.record(ruling, span);
    }

    /// Objects to running a file whose change cannot be read.
    pub(super) fn object_to_unread(&mut self, origin: Arc<Origin>, span: impl Into<Option<Span>>) {
        if origin.difference != Difference::NoHistory {
            self.tasks.differences += 1;
            let effect = Effect::Run(Invocation::of_words(vec![origin.file.to_string()]));
            self.record_from(origin, Ruling::new(effect, Cause::InlineCode), span);
        }
    }

    /// Objects to running a file that the call itself changes.
    pub(super) fn object_to_rewritten(&mut self, file: &Path, span: impl Into<Option<Span>>) {
        self.object_to_unread(Origin::new(self, file, Difference::Rewritten, ""), span);
    }
}
