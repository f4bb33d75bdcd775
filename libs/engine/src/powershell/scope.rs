//! What PowerShell may hold at one point of a command, and how branches and loops widen that.

use super::PowerShell;
use super::data::Data;
use crate::Span;
use crate::judge::Judging;
use crate::judge::limits::{self, Limit};
use crate::values::State;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What following one statement costs, in bytes of work.
pub(super) const STATEMENT_COST: usize = 64;

/// All that a command can change in its own process.
#[derive(Clone)]
pub(super) struct Scope {
    /// The working directories and the environment, as programs see them.
    pub process: State,
    /// By their names in lower case.
    pub variables: Rc<BTreeMap<String, Data>>,
}

impl Scope {
    pub(super) fn new(process: State) -> Self {
        Self {
            process,
            variables: Rc::default(),
        }
    }

    /// A scope that covers both. A variable that one of them lacks may hold anything.
    fn join(mut self, other: &Self) -> Self {
        if !Rc::ptr_eq(&self.variables, &other.variables) {
            let mut both = BTreeMap::new();
            for (name, value) in self.variables.iter().chain(other.variables.iter()) {
                match self.variables.get(name).zip(other.variables.get(name)) {
                    Some((own, theirs)) => _ = both.insert(name.clone(), own.or(theirs)),
                    None if value.is_plain() => {}
                    // It is kept, since an assignment that fails would leave it there.
                    None => _ = both.insert(name.clone(), Data::Any),
                }
            }
            self.variables = Rc::new(both);
        }
        self.process = self.process.join(&other.process);
        self
    }

    /// Whether a join that started from `earlier` added nothing to it.
    pub(super) fn is_same_as(&self, earlier: &Self) -> bool {
        self.process.is_same_as(&earlier.process) && self.variables == earlier.variables
    }
}

impl PowerShell<'_, '_> {
    /// Changes the scope. Every change goes through here, so that `perhaps` sees it.
    pub(super) fn change(&mut self, span: Span, change: impl FnOnce(&mut Scope)) {
        change(&mut self.scope);
        let Scope { process, variables } = &mut self.scope;
        if process.directories.len() > limits::DIRECTORIES {
            self.judge.past_limit(Limit::Directories, span);
            process.directories = [None].into();
        }
        if variables.len() + process.variables.len() > limits::NAMES {
            self.judge.past_limit(Limit::Names, span);
            *variables = Rc::default();
        }
        self.judge
            .spend((variables.len() + process.size()) * 8, span);
        self.passed = self.passed.take().map(|passed| passed.join(&self.scope));
    }

    /// Runs `step` for something that may be skipped, or left at any point.
    pub(super) fn perhaps<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.skippable(|shell| shell.or_not(step))
    }

    /// Runs `step`, and leaves a scope that covers every point of it, the start too.
    pub(super) fn or_not<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.passed.replace(self.scope.clone());
        let result = step(self);
        if let Some(passed) = self.passed.take() {
            self.scope = passed;
        }
        self.passed = outer.map(|outer| outer.join(&self.scope));
        result
    }

    /// Runs `round` until one more could meet nothing new, and gives what the last one gave.
    pub(super) fn repeatedly<T>(&mut self, span: Span, round: impl Fn(&mut Self) -> T) -> T {
        loop {
            let (before, changes) = (self.scope.clone(), self.judge.disk.change_count());
            let switches = self.judge.progress.branches.switches.len();
            let result = self.perhaps(&round);
            let branches = &mut self.judge.progress.branches;
            let has_lost_branch = branches.switches.len() > switches && !branches.are_unknown;
            branches.are_unknown |= has_lost_branch;
            let is_settled = self.scope.is_same_as(&before)
                && changes == self.judge.disk.change_count()
                && !has_lost_branch;
            if is_settled || !self.judge.spend(STATEMENT_COST, span) {
                return result;
            }
        }
    }
}
