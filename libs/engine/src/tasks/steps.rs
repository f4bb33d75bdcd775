//! Compares what a runner would do with what it did as the team committed it.

use super::inside::within;
use super::origin::{Difference, Origin};
use super::read::{Action, Plan, Step};
use super::rehearsal::Rehearsal;
use super::versions::{Comparison, Past, Present};
use super::{Start, scripts};
use crate::judge::Judging;
use crate::judge::limits::Limit;
use crate::judge::paths::Directory;
use crate::list::has;
use crate::programs::run::{RunContext, Site};
use crate::values::Value;
use std::collections::HashSet;
use std::rc::Rc;

/// Judges the steps of a task that differ, and follows the others to what they start.
pub(super) fn compare(context: &mut RunContext, start: Start, planner: impl Fn(&mut Plan)) {
    let span = start.site.span;
    let present = Present::new(context.judge);
    let mut now = Plan::new(&present);
    planner(&mut now);
    let (steps, is_cut_short) = (now.steps, now.is_cut_short);
    let differences = present.differences();
    let past = Past(&present);
    let mut then = Plan::new(&past);
    if differences.is_empty() {
        return steps
            .iter()
            .for_each(|step| follow_unchanged(context, start.site, step));
    }
    planner(&mut then);
    let teams_steps = then.steps;

    if is_cut_short {
        context.judge.past_limit(Limit::Work, span);
    }
    let mut difference = Difference::Lines;
    for (file, comparison) in &differences {
        match comparison {
            Comparison::Rewritten => context.judge.object_to_rewritten(file, span),
            Comparison::TooLarge => context.judge.past_limit(Limit::ComparedBytes, span),
            Comparison::NoHistory => difference = Difference::NoHistory,
            Comparison::Same | Comparison::Differs(_) => {}
        }
    }
    let teams: HashSet<_> = teams_steps.iter().map(Step::identity).collect();
    if teams != steps.iter().map(Step::identity).collect() && difference != Difference::NoHistory {
        context.judge.tasks.differences += 1;
    }
    let mut team = None;
    for step in &steps {
        if teams.contains(&step.identity()) {
            follow_unchanged(context, start.site, step);
            continue;
        }
        let team =
            team.get_or_insert_with(|| Rc::new(rehearse_all(context, start.site, &teams_steps)));
        let judged = format!("{:?}", step.identity());
        let origin = Origin::new(context.judge, &step.file, difference.clone(), &judged);
        if !step.unread.is_empty() || matches!(step.action, Action::Unread(_)) {
            context.judge.object_to_unread(origin.clone(), span);
        }
        let directory = Directory::at(&context.judge.disk, &step.directory);
        let site = Site {
            directory: directory.as_ref(),
            ..start.site
        };
        let state = site.state.child(site.directory);
        within(context, origin.clone(), team, |context| {
            match &step.action {
                Action::Shell(text) => {
                    _ = context.nested_script(&Value::of(text), state, true, span)
                }
                Action::Task(command) => context.for_denials(|context| {
                    context.nested_script(&Value::of(command), state, true, span);
                }),
                Action::Script(text) => scripts::judge_recipe(context, site, text, origin),
                Action::Unread(_) => {}
            }
        });
    }
}

/// The text of a step that a shell runs.
fn shell_text(step: &Step) -> Option<&str> {
    match &step.action {
        Action::Shell(text) => Some(text),
        Action::Script(text) if scripts::is_for_shell(text) => Some(text),
        _ => None,
    }
}

/// What the team's steps start. Only one that always runs vouches for its exact commands.
fn rehearse_all(context: &mut RunContext, site: Site, steps: &[Step]) -> Rehearsal {
    let mut all = Rehearsal::default();
    for step in steps {
        let Some(text) = shell_text(step) else {
            continue;
        };
        let directory = Directory::at(&context.judge.disk, &step.directory);
        let mut one = Rehearsal::of(
            context,
            text,
            site.state.child(directory.as_ref()),
            site.span,
        );
        one.commands
            .iter_mut()
            .for_each(|it| it.is_plain &= step.condition.is_empty());
        all.commands.append(&mut one.commands);
        all.blocked.append(&mut one.blocked);
    }
    all
}

fn follow_unchanged(context: &mut RunContext, site: Site, step: &Step) {
    let Some(text) = shell_text(step).filter(|text| may_start_more(text)) else {
        return;
    };
    let directory = Directory::at(&context.judge.disk, &step.directory);
    let site = Site {
        directory: directory.as_ref(),
        ..site
    };
    let state = site.state.child(site.directory);
    Rehearsal::of(context, text, state, site.span).follow(context, site);
}

/// A quick test that spares most lines, such as `vitest run`, the walk.
fn may_start_more(text: &str) -> bool {
    let is_plain = |next: char| next.is_ascii_alphanumeric() || " -:=_".contains(next);
    let is_starter = |word: &str| {
        super::read::planner_of(word).is_some()
            || has(super::installs::PROGRAMS, word)
            || has("bash dash gmake python python3 sh source yarnpkg zsh", word)
    };
    !text.chars().all(is_plain) || text.split(' ').any(is_starter)
}
