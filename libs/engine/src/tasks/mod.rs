//! Sees through tasks, script files and installs, to the lines that they run.
//!
//! A person listed `npm test` as the team committed it. So each is compared with its text at the
//! merge base, and only what differs is judged, as if it were typed.
//!
//! - `read` turns a runner's command line and its files into steps.
//! - `versions` gives it the files as they are and as they were committed.
//! - `steps` compares the two plans, `scripts` does the same for one file, and `installs` for the
//!   packages that a manifest names.
//! - `rehearsal` walks the team's own lines without judging them, to find what they start in turn.
//! - `inside` judges lines that differ, and marks what it finds with its [`Origin`].
//!   `origin` says what that means for the reason, and for what may lift an objection.
//! - `rewrites` and `arrivals` know what earlier parts of the same call do to those files.

mod arrivals;
mod inside;
mod installs;
mod origin;
mod read;
mod rehearsal;
mod rewrites;
mod scripts;
mod steps;
mod versions;

pub use origin::{Difference, Origin};
pub use read::{Definition, Definitions, TaskFile, mise_task_at};
pub(crate) use rewrites::Rewrites;

use crate::judge::limits::Limit;
use crate::judge::rules::{Listed, Prefixes};
use crate::judge::{Judge, Judging};
use crate::programs::CommandLine;
use crate::programs::run::{RunContext, Site};
use crate::{Cause, Effect};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

/// How many tasks and scripts one call may lead to.
const MAX_FOLLOWED: usize = 10_000;

/// What is known of the tasks and scripts of one call.
#[derive(Default)]
pub(crate) struct Tasks {
    /// The lines that are being judged, if they come from a file.
    inside: Option<inside::Inside>,
    /// What has been found so far, while the team's own lines are walked.
    rehearsal: Option<rehearsal::Rehearsal>,
    arrivals: arrivals::Arrivals,
    files: versions::KnownFiles,
    /// The commands that have been followed, each with its directory and the writes before it, and
    /// how many differences it led to.
    followed: HashMap<(Vec<String>, PathBuf, usize, Caller), usize>,
    /// The commands that are being followed.
    open: Vec<(Vec<String>, PathBuf)>,
    recorded: HashSet<(Cause, Effect, Arc<Origin>)>,
    /// The scripts that were allowed for their text, each with the writes before it was read.
    proved: Vec<(PathBuf, usize)>,
    /// How many differences from the team's tasks and scripts have been met.
    differences: usize,
    /// Whether a rule lists the command from which the present ones were reached.
    is_listed: bool,
}

/// Who vouches for running a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    Nobody,
    /// A rule lists so many of its words.
    Rule(usize),
    /// It stands in a line that the team committed.
    Team,
}

/// A command that may start a task or a script.
#[derive(Clone, Copy)]
struct Start<'s> {
    line: &'s CommandLine<'s>,
    site: Site<'s>,
    caller: Caller,
}

impl Tasks {
    /// The patterns that count as listed in the lines that are being judged.
    pub(crate) fn also_listed(&self) -> Option<Rc<Prefixes>> {
        self.inside.as_ref().map(|it| Rc::clone(&it.listed))
    }
}

/// Whether the team's version of the lines being judged ran this very command, which then needs no
/// judging. What it starts is still followed.
pub(crate) fn is_teams_own(context: &mut RunContext, line: &CommandLine, site: &Site) -> bool {
    if context.judge.note_in_rehearsal(line, site) || !context.judge.team_ran(line, site) {
        return false;
    }
    follow(context, line, *site, Caller::Team);
    context.judge.progress.has_run_unproved = true;
    true
}

/// Judges what differs in the task, script or install that a command starts. Returns whether it is
/// a script whose text accounts for all that the command does.
pub(crate) fn look_inside(
    context: &mut RunContext,
    line: &CommandLine,
    site: &Site,
    listed: Option<Listed>,
) -> bool {
    let judge = &mut *context.judge;
    if judge.only_denials || judge.context.committed.is_none() {
        return false;
    }
    arrivals::check(judge, line, site.span);
    // A pattern that is only being tried for a grant vouches for nothing.
    let is_tried = |_: &Listed| {
        judge
            .also_listed
            .is_some_and(|it| it.find(line.words, Some(line)).is_some())
    };
    let caller = listed
        .filter(|it| !is_tried(it))
        .map_or(Caller::Nobody, |it| Caller::Rule(it.reach));
    if judge.tasks.open.is_empty() {
        judge.tasks.is_listed = caller != Caller::Nobody;
    }
    follow(context, line, *site, caller)
}

fn follow(context: &mut RunContext, line: &CommandLine, site: Site, caller: Caller) -> bool {
    let start = Start { line, site, caller };
    let planner = read::planner_of(line.family());
    let scripts = scripts::named_by(line);
    let may_install = installs::may_install(line);
    let is_of_interest = planner.is_some() || may_install || !scripts.is_empty();
    let Some(directory) = site.directory.filter(|_| is_of_interest) else {
        return false;
    };
    let words: Vec<_> = line.words.iter().map(|word| word.shown()).collect();
    let judge = &mut *context.judge;
    let call = (words.clone(), directory.real.clone());
    let key = (
        words.clone(),
        directory.real.clone(),
        judge.disk.rewrites.total(),
        caller,
    );
    // The team's lines often start one task many times.
    if let Some(found) = judge
        .tasks
        .followed
        .get(&key)
        .filter(|_| caller == Caller::Team)
    {
        judge.tasks.differences += (*found).min(1);
        return false;
    }
    if judge.tasks.open.contains(&call) {
        return false;
    }
    let differences = judge.tasks.differences;
    if judge.tasks.followed.len() > MAX_FOLLOWED {
        judge.past_limit(Limit::Work, site.span);
        return false;
    }
    judge.tasks.open.push(call);
    // A script's `exit` ends only the script.
    let may_hide_failure = judge.progress.success.may_hide_failure;
    let words = read::words::Words::new(&line.name, words.get(1..).unwrap_or_default());
    let is_proved = context.skippable(|context| {
        context.deeper(site.span, |context| {
            if may_install {
                installs::check(context.judge, words.clone(), &directory.real, site.span);
            }
            if let Some(planner) = planner {
                steps::compare(context, start, |plan| {
                    planner(plan, words.clone(), &directory.real)
                });
            }
            let judged = scripts
                .iter()
                .map(|script| scripts::look_at(context, start, script));
            judged.collect::<Vec<_>>() == [true]
        })
    });
    let tasks = &mut context.judge.tasks;
    tasks.open.pop();
    tasks.followed.insert(key, tasks.differences - differences);
    context.judge.progress.success.may_hide_failure = may_hide_failure;
    is_proved == Some(true)
}

impl Judge<'_> {
    /// Judges a command with `step`. It counts as a required check only if what it runs is as the
    /// team committed it.
    pub(crate) fn unless_task_differs<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let success = &self.progress.success;
        let (differences, ran, passed) = (
            self.tasks.differences,
            success.ran.len(),
            success.passed.len(),
        );
        let result = step(self);
        if self.tasks.differences > differences {
            self.progress.success.ran.truncate(ran);
            self.progress.success.passed.truncate(passed);
        }
        result
    }

    /// Runs at the end of a command: a script is proved only if no other part may replace it, as one
    /// in the background or in a loop's earlier round could.
    pub(crate) fn check_proved_scripts(&mut self) {
        for (script, writes_before) in std::mem::take(&mut self.tasks.proved) {
            if self.disk.rewrites.has_changed_since(&script, writes_before) {
                self.object_to_rewritten(&script, None);
            }
        }
    }
}
