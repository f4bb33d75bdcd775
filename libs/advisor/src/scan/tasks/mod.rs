//! Sorts a project's own scripts and targets into those that may run unprompted and those that
//! always ask.
//!
//! `names` says what a task's name suggests, and `recipes` what its commands do and which tasks they
//! call. Here those calls are followed, so that a task is as risky as anything that it reaches.

mod names;
mod recipes;

use std::collections::{BTreeMap, BTreeSet};

use scout_engine::TaskFile;

pub(super) use self::names::{is_routine, is_routine_in_camel_case};
use self::recipes::Recipe;
use super::instructions::Instructions;
use super::tree::Tree;

/// The kind of program that runs a task. Tasks of one kind and name share their rule in the policy,
/// wherever they are defined, so the gravest of them decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Runner {
    /// One whose files the engine reads.
    Of(TaskFile),
    Rake,
    /// A script file, named by its path.
    Script,
    /// A variable of a Makefile, which may hold a command.
    Variable,
}

/// What is at stake when a task runs, from the least to the most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stake {
    #[default]
    Nothing,
    /// It may reach other machines or stored data, or run whatever it is given.
    Doubtful,
    /// It publishes, deploys or destroys.
    Grave,
}

/// One definition of a script or target.
pub(super) struct Task<'a> {
    pub(super) runner: Runner,
    pub(super) name: &'a str,
    /// Its commands.
    pub(super) recipe: &'a str,
    /// The tasks of the same runner that it depends on.
    pub(super) needs: &'a [String],
    /// Where its commands start: empty, or ending in a slash.
    pub(super) directory: &'a str,
    /// Each way to start it, as a whole command.
    pub(super) spellings: Vec<String>,
}

type TaskId = (Runner, String);

/// All the definitions of one runner's task of one name.
#[derive(Default)]
struct NamedTask {
    spellings: BTreeSet<String>,
    stake: Stake,
    /// Whether its recipe checks, builds or generates something.
    does_routine_work: bool,
    /// Whether it also has a command that does none of these.
    does_other_work: bool,
    /// Whether it is a prefix for any command. A task that calls it names the command, and is
    /// judged by that.
    runs_its_arguments: bool,
    calls: BTreeSet<TaskId>,
}

/// Every task of a repository.
#[derive(Default)]
pub(super) struct Tasks(BTreeMap<TaskId, NamedTask>);

/// The commands that start tasks, by what the policy should do with them. Any other stays unlisted.
#[derive(Default)]
pub(super) struct Sorted {
    pub(super) everyday: BTreeSet<String>,
    pub(super) grave: BTreeSet<String>,
}

impl Tasks {
    /// Adds a task, and the script files that it runs.
    pub(super) fn add(&mut self, tree: &Tree, task: Task) {
        let mut scripts = self.define(tree, task);
        while let Some(path) = scripts.pop() {
            if self.0.contains_key(&(Runner::Script, path.clone())) {
                continue;
            }
            let script = Task {
                runner: Runner::Script,
                name: &path,
                recipe: &tree.text(&path),
                needs: &[],
                directory: super::tree::split(&path).0,
                spellings: Vec::new(),
            };
            scripts.extend(self.define(tree, script));
        }
    }

    /// Returns the paths of the scripts that the task runs.
    fn define(&mut self, tree: &Tree, task: Task) -> Vec<String> {
        let recipe = Recipe::read(&task, tree);
        let scripts = (recipe.calls.iter())
            .filter(|(runner, _)| *runner == Runner::Script)
            .map(|(_, path)| path.clone())
            .collect();
        let id = (task.runner, task.name.to_owned());
        let entry = self.0.entry(id).or_default();
        entry.spellings.extend(task.spellings);
        entry.stake = entry.stake.max(recipe.stake);
        entry.does_routine_work |= recipe.does_routine_work;
        entry.does_other_work |= recipe.does_other_work;
        entry.runs_its_arguments |= recipe.runs_its_arguments;
        entry.calls.extend(recipe.calls);
        for need in task
            .needs
            .iter()
            .filter_map(|need| need.split_whitespace().next())
        {
            entry.calls.insert(match need.strip_prefix('$') {
                Some(variable) => (
                    Runner::Variable,
                    variable.trim_matches(['(', ')', '{', '}']).to_owned(),
                ),
                None => (task.runner, need.to_owned()),
            });
        }
        scripts
    }

    /// A task is everyday work if its name or the instructions say so, and nothing that it reaches is
    /// in doubt.
    pub(super) fn sort(&self, instructions: &Instructions) -> Sorted {
        let callers = self.callers();
        let grave = self.reaching(&callers, |_, entry| entry.stake == Stake::Grave);
        let doubtful = self.reaching(&callers, |_, entry| entry.stake == Stake::Doubtful);
        let routine = self.reaching(&callers, |_, entry| entry.does_routine_work);
        let unknown = self.reaching(&callers, |(runner, name), entry| {
            let is_a_task = !matches!(runner, Runner::Script | Runner::Variable);
            is_a_task && entry.does_other_work && !is_routine(name)
        });

        let mut sorted = Sorted::default();
        for (id, entry) in &self.0 {
            let (runner, name) = id;
            let name = match runner {
                Runner::Script => names::of_script(name),
                _ => name,
            };
            let spellings = entry.spellings.iter().cloned();
            if grave.contains(id) || names::stake(name) == Stake::Grave {
                sorted.grave.extend(spellings);
                continue;
            }
            if entry.runs_its_arguments
                || doubtful.contains(id)
                || names::stake(name) == Stake::Doubtful
            {
                continue;
            }
            let is_documented_check = routine.contains(id)
                && !unknown.contains(id)
                && *runner != Runner::Script
                && !names::starts_the_product(name)
                && entry.spellings.iter().any(|it| instructions.shows(it));
            if is_routine(name) || is_documented_check {
                sorted.everyday.extend(spellings);
            }
        }
        sorted
    }

    /// For each task, those that call it.
    fn callers(&self) -> BTreeMap<&TaskId, Vec<&TaskId>> {
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        for (caller, entry) in &self.0 {
            for called in entry.calls.iter().flat_map(|call| self.named_by(call)) {
                callers.entry(called).or_default().push(caller);
            }
        }
        callers
    }

    /// A call such as `run-s build:*` names every task that begins so.
    fn named_by(&self, (runner, name): &TaskId) -> Vec<&TaskId> {
        let start = name.trim_end_matches('*');
        let is_pattern = start != name && !start.is_empty();
        let from_there = self.0.range((*runner, start.to_owned())..);
        from_there
            .map(|(id, _)| id)
            .take_while(|id| id.0 == *runner && id.1.starts_with(start))
            .take_while(|id| is_pattern || id.1 == *name)
            .collect()
    }

    /// The sources, and every task that calls one, however indirectly.
    fn reaching<'a>(
        &'a self,
        callers: &BTreeMap<&'a TaskId, Vec<&'a TaskId>>,
        is_source: impl Fn(&TaskId, &NamedTask) -> bool,
    ) -> BTreeSet<&'a TaskId> {
        let sources = self.0.iter().filter(|(id, entry)| is_source(id, entry));
        let mut pending: Vec<_> = sources.map(|(id, _)| id).collect();
        let mut found = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(callers.get(id).into_iter().flatten());
            }
        }
        found
    }
}
