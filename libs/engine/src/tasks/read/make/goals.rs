//! Finds the rules that some goals lead to, and adds their recipes to the plan.

use super::makefile::{Makefile, Rule};
use super::parse::logical_lines;
use super::variables::Text;
use crate::judge::limits;
use crate::tasks::read::words::{export, with_arguments, with_environment};
use crate::tasks::read::{Action, Plan};
use std::collections::{HashMap, HashSet};

/// The condition of a rule that make may use, though no goal is seen to lead to it.
const PERHAPS: &str = "perhaps\n";

/// One use of a rule.
struct Use {
    rule: usize,
    target: String,
    /// What the `%` of a pattern stands for.
    stem: String,
    condition: String,
}

fn names(text: &Text) -> impl Iterator<Item = &str> {
    let words = text.text.split_whitespace();
    words
        .filter(|word| *word != "|")
        .map(|word| word.trim_start_matches("./"))
}

fn is_unsure(text: &Text) -> bool {
    !text.unread.is_empty() || text.text.contains("${")
}

fn stem<'n>(pattern: &str, name: &'n str) -> Option<&'n str> {
    let (start, end) = pattern.split_once('%')?;
    name.strip_prefix(start)?.strip_suffix(end)
}

/// A rule's prerequisites for one stem. A static pattern rule has a pattern before them.
fn needs(rule: &Rule, target: &str, stem: &str) -> (String, Vec<String>) {
    let all: Vec<_> = names(&rule.needs).collect();
    let at = all.iter().position(|word| word.ends_with(':'));
    let pattern = at
        .and_then(|_| all.first())
        .map(|it| it.trim_end_matches(':'));
    let stem = pattern
        .and_then(|it| self::stem(it, target))
        .unwrap_or(stem);
    let needs = all.iter().skip(at.map_or(0, |at| at + 1));
    (
        stem.to_owned(),
        needs.map(|it| it.replacen('%', stem, 1)).collect(),
    )
}

pub(super) fn add_steps(plan: &mut Plan, makefile: &mut Makefile, mut goals: Vec<String>) {
    if goals.is_empty() {
        goals = default_goals(makefile);
    }
    let own = makefile
        .files
        .iter()
        .filter_map(|it| it.strip_prefix(&makefile.directory).ok());
    goals.extend(own.map(|file| file.to_string_lossy().into_owned()));
    let uses = uses(plan, makefile, &goals);
    for (targets, assignment, file) in std::mem::take(&mut makefile.scoped) {
        let applies = |name: &str| {
            uses.iter()
                .any(|it| it.target == name || name.contains('%'))
        };
        if is_unsure(&targets) || names(&targets).any(applies) {
            // For a goal, it holds throughout.
            let is_sure = matches!(goals.first(), Some(goal) if *goal == targets.text.trim())
                && goals.len() == makefile.files.len() + 1;
            makefile.assign(
                plan,
                &file,
                &assignment,
                if is_sure { "" } else { &targets.text },
            );
            makefile.add_side_effects(plan, &file, "");
        }
    }
    let environment = exports(plan, makefile);
    let is_one_shell = makefile
        .rules
        .iter()
        .any(|it| it.targets.text.trim() == ".ONESHELL");
    let rules = std::mem::take(&mut makefile.rules);
    for used in &uses {
        let Some(rule) = rules.get(used.rule) else {
            continue;
        };
        let (stem, needs) = needs(rule, &used.target, &used.stem);
        let (first, all) = (needs.first().map_or("", String::as_str), needs.join(" "));
        for (name, value) in [("@", used.target.as_str()), ("*", &stem)] {
            makefile.variables.set(name, value, &rule.targets.unread);
        }
        for (name, value) in [("<", first), ("^", &all), ("+", &all), ("?", &all)] {
            makefile.variables.set(name, value, &rule.needs.unread);
        }
        let mut commands = Vec::new();
        for (line, condition) in &rule.recipe {
            let condition = format!("{}{condition}", used.condition);
            let Text { text, unread } = makefile.variables.expand(line);
            makefile.add_side_effects(plan, &rule.file, &condition);
            for line in logical_lines(&text) {
                let line = line.trim_start_matches(['@', '-', '+', ' ', '\t']);
                commands.push((line.to_owned(), condition.clone(), unread.clone()));
            }
        }
        if is_one_shell {
            let join = |a: (String, String, String), b: (String, String, String)| {
                (a.0 + "\n" + &b.0, a.1 + &b.1, a.2 + &b.2)
            };
            commands = Vec::from_iter(commands.into_iter().reduce(join));
        }
        if !goals.contains(&used.target) && !used.condition.contains(PERHAPS) {
            let action = Action::Task(with_arguments("make", &[&used.target]));
            plan.add(&rule.file, &makefile.directory, action)
                .when(&used.condition);
        }
        for (line, condition, unread) in commands.iter().filter(|it| !it.0.is_empty()) {
            let action = Action::Shell(with_environment(line, &environment));
            plan.add(&rule.file, &makefile.directory, action)
                .when(condition)
                .but_for(unread);
        }
    }
}

/// `.DEFAULT_GOAL`, or else the first target on each way through the conditions.
fn default_goals(makefile: &mut Makefile) -> Vec<String> {
    let named = makefile.variables.value_of(".DEFAULT_GOAL");
    let mut goals: Vec<_> = named
        .source()
        .split_whitespace()
        .map(str::to_owned)
        .collect();
    for rule in makefile.rules.iter().filter(|_| is_unsure(&named)) {
        let is_ordinary =
            |name: &&str| !name.contains('%') && (!name.starts_with('.') || name.contains('/'));
        if let Some(first) = names(&rule.targets).find(is_ordinary) {
            goals.push(first.to_owned());
            if rule.condition.is_empty() {
                break;
            }
        }
    }
    goals
}

/// Adds a step for each exported variable, and returns the variables.
fn exports(plan: &mut Plan, makefile: &mut Makefile) -> Vec<(String, String)> {
    let mut exported = std::mem::take(&mut makefile.exported);
    if let Some(file) = &makefile.exports_all {
        let names = makefile
            .variables
            .names()
            .filter(|name| crate::syntax::is_name(name));
        exported.extend(names.map(|name| (name.clone(), file.clone())));
    }
    let mut environment = Vec::new();
    for (name, file) in exported {
        let Text { text, unread } = makefile.variables.value_of(&name);
        makefile.add_side_effects(plan, &file, "");
        plan.add(
            &file,
            &makefile.directory,
            Action::Shell(export(&name, &text)),
        )
        .but_for(&unread);
        environment.push((name, text));
    }
    environment
}

/// The rules that the goals lead to, and then those that make may use besides.
fn uses(plan: &mut Plan, makefile: &Makefile, goals: &[String]) -> Vec<Use> {
    let (mut by_name, mut patterns) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (at, rule) in makefile.rules.iter().enumerate() {
        for name in names(&rule.targets) {
            match name.contains('%') {
                true => patterns.push((at, name)),
                false => by_name.entry(name).or_default().push(at),
            }
        }
    }
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut doubts = makefile.generated.clone();
    let mut pending: Vec<_> = goals
        .iter()
        .map(|goal| (goal.clone(), String::new(), 0))
        .collect();
    loop {
        while let Some((target, condition, chained)) = pending.pop() {
            if seen.len() > limits::EXPANSION {
                plan.is_cut_short = true;
                return found;
            }
            if !seen.insert((target.clone(), condition.is_empty())) {
                continue;
            }
            let own = by_name.get(target.as_str()).map_or(&[][..], Vec::as_slice);
            let is_made = |at: &usize| {
                makefile
                    .rules
                    .get(*at)
                    .is_some_and(|it| !it.recipe.is_empty() && it.condition.is_empty())
            };
            // Make tries a pattern where there is no recipe, and chains only a few.
            let tried = patterns
                .iter()
                .filter(|_| !own.iter().any(is_made) && chained < 3);
            let matched = tried.filter_map(|(at, pattern)| Some((*at, stem(pattern, &target)?)));
            for (at, stem) in own.iter().map(|at| (*at, "")).chain(matched) {
                let Some(rule) = makefile.rules.get(at) else {
                    continue;
                };
                let inner = format!("{condition}{}", rule.condition);
                if is_unsure(&rule.needs) {
                    doubts.push_str(&rule.needs.source());
                }
                let chained = if stem.is_empty() { 0 } else { chained + 1 };
                pending.extend(
                    needs(rule, &target, stem)
                        .1
                        .into_iter()
                        .map(|it| (it, inner.clone(), chained)),
                );
                let (target, stem, condition) =
                    (target.clone(), stem.to_owned(), condition.clone());
                found.push(Use {
                    rule: at,
                    target,
                    stem,
                    condition,
                });
            }
        }
        // A name that cannot be worked out may be any file's, or one that its source spells.
        let spelt: HashSet<_> = doubts
            .split(|it: char| it.is_whitespace() || "(),:".contains(it))
            .collect();
        let is_seen = |name: &str| {
            [true, false]
                .iter()
                .any(|it| seen.contains(&(name.to_owned(), *it)))
        };
        for rule in &makefile.rules {
            let may_be_used = |name: &&str| match name.strip_prefix('.') {
                Some(special) if special.starts_with(char::is_uppercase) => special == "DEFAULT",
                Some(suffixes) if !suffixes.contains('/') => true,
                _ if is_unsure(&rule.targets) => true,
                _ => !doubts.is_empty() && (name.contains(['.', '/', '%']) || spelt.contains(name)),
            };
            let unseen = names(&rule.targets)
                .filter(may_be_used)
                .filter(|name| !is_seen(name));
            pending.extend(unseen.map(|name| (name.to_owned(), PERHAPS.to_owned(), 0)));
        }
        if pending.is_empty() {
            return found;
        }
    }
}
