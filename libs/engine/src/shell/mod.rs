//! Follows a command's control flow and values without running it, and hands each effect to the judge.

mod arithmetic;
mod braces;
mod builtins;
mod compound;
mod fields;
mod functions;
mod glob;
mod lists;
mod parameters;
mod redirects;
mod simple;
mod state;
#[cfg(test)]
mod tests;
mod value;
mod variables;
mod zsh;

pub(crate) use builtins::is_builtin;
pub(crate) use state::State;
pub(crate) use value::{Argument, Known, Value};

use crate::judge::Judge;
use crate::limits::Limit;
use crate::paths::Directory;
use crate::rules::PipeProgress;
use crate::syntax::ast::Command;
use crate::syntax::{self, Problem, Script};
use crate::{Cause, EffectKind, Span, limits};
use state::Flow;
use std::mem;
use std::rc::Rc;

/// What one look at the file system costs, in bytes of work.
const LOOK_UP_COST: usize = 64;

/// What parsing one more byte costs.
const PARSE_COST: usize = 8;

pub(crate) struct Shell<'j, 'a> {
    pub judge: &'j mut Judge<'a>,
    pub pipes: Pipes,
    pub success: Success,
    /// Whether other commands of this call may be running, so that order proves nothing.
    pub concurrent: bool,
    /// Whether the names that a command prints will become arguments.
    pub wants_names: bool,
    depth: usize,
    work: usize,
    budget: usize,
    /// The states in which `break`, `continue` or `return` ran.
    jumps: Option<State>,
    calls: Vec<functions::Call>,
    uncalled: Vec<(Rc<Command>, State)>,
    traps: functions::Traps,
}

/// How far the rules of the form `a | b` have matched.
#[derive(Default)]
pub(crate) struct Pipes {
    pub upstream: Vec<PipeProgress>,
    pub this_stage: Vec<PipeProgress>,
    pub inside: bool,
}

/// What an exit status of 0 would prove.
#[derive(Default)]
pub(crate) struct Success {
    /// It would prove that the command being judged succeeded.
    pub covers_this: bool,
    /// The call may already have ended with 0, or may have its status replaced.
    pub spoilt: bool,
    pub passed: Vec<String>,
}

pub(crate) fn judge_command(judge: &mut Judge, text: &str, directory: Option<&str>) {
    if text.len() > limits::COMMAND_BYTES {
        return judge.past_limit(Limit::CommandBytes, None);
    }
    let start = judge.context.cwd.join(directory.unwrap_or_default());
    let state = State::new(Directory::at(&judge.disk, &start));
    let mut shell = Shell::new(judge, text);
    shell.script(&syntax::parse(text), state);
    // Commands are skipped once the work has run out, so that must never go unreported.
    shell.spend(
        0,
        Span {
            start: 0,
            end: text.len(),
        },
    );
    let passed = shell.success.passed;
    let has_passed = |check: &&String| {
        check
            .split("&&")
            .all(|part| passed.iter().any(|rule| rule == part.trim()))
    };
    judge.checks = judge
        .policy
        .required_checks
        .iter()
        .filter(has_passed)
        .cloned()
        .collect();
}

impl<'j, 'a> Shell<'j, 'a> {
    fn new(judge: &'j mut Judge<'a>, text: &str) -> Self {
        Self {
            judge,
            pipes: Pipes::default(),
            success: Success {
                covers_this: true,
                ..Success::default()
            },
            concurrent: false,
            wants_names: false,
            depth: 0,
            work: 0,
            budget: limits::work_for(text),
            jumps: None,
            calls: Vec::new(),
            uncalled: Vec::new(),
            traps: functions::Traps::default(),
        }
    }

    fn script(&mut self, script: &Script, state: State) -> Flow {
        match script.refusal {
            Some(refusal) if refusal.problem == Problem::TooDeep => self.too_deep(refusal.span),
            Some(refusal) => {
                let subject = format!("syntax that is refused ({})", refusal.problem);
                self.judge
                    .note(EffectKind::Unknown, &subject, Cause::Syntax, refusal.span);
                self.success.spoilt = true;
            }
            None => {}
        }
        let outer = (mem::take(&mut self.uncalled), mem::take(&mut self.traps));
        let flow = self.list(&script.body, state, &Value::unknown());
        self.judge_deferred();
        (self.uncalled, self.traps) = outer;
        flow
    }

    /// Judges shell text that a command carries, and returns its output.
    pub(crate) fn nested_script(
        &mut self,
        text: &Value,
        state: State,
        is_posix: bool,
        span: Span,
    ) -> Value {
        if text.exact().is_none() {
            self.unknown_value(EffectKind::Run, &Value::unknown(), span);
        }
        if !self.spend(text.text.len() * PARSE_COST, span) {
            return Value::unknown();
        }
        let script = syntax::parse_nested(&text.text, self.depth + 1, span);
        if is_posix && script.notes.bashism.is_some() {
            self.judge.note(
                EffectKind::Unknown,
                "bash syntax in a script for `sh`",
                Cause::Syntax,
                span,
            );
        }
        self.deeper(span, |shell| shell.script(&script, state).output)
            .unwrap_or_else(Value::unknown)
    }

    /// Runs `step` one level down, unless that is past the limit.
    pub(crate) fn deeper<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::NESTING {
            self.too_deep(span);
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }

    /// Runs `step` for a command whose exit status may go unseen.
    pub(crate) fn unproven<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.proven_if(false, step)
    }

    fn proven_if<T>(&mut self, condition: bool, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.success.covers_this;
        self.success.covers_this &= condition;
        let result = step(self);
        self.success.covers_this = outer;
        result
    }

    fn too_deep(&mut self, span: Span) {
        self.judge.past_limit(Limit::Nesting, span);
    }

    /// Counts work, and says whether there is room for it.
    pub(crate) fn spend(&mut self, work: usize, span: Span) -> bool {
        self.work = self.work.saturating_add(work);
        let has_room = self.has_room();
        if !has_room {
            self.judge.past_limit(Limit::Work, span);
        }
        has_room
    }

    fn has_room(&self) -> bool {
        self.work
            .saturating_add(self.judge.disk.look_ups() * LOOK_UP_COST)
            <= self.budget
    }

    /// Looks for blocked commands in something that may not be a command, or that runs elsewhere.
    pub(crate) fn for_denials(&mut self, step: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.judge.only_denials, true);
        self.unproven(step);
        self.judge.only_denials = outer;
    }

    pub(crate) fn unknown_value(&mut self, kind: EffectKind, value: &Value, span: Span) {
        self.judge
            .note(kind, &value.shown(), Cause::UnknownValue, span);
    }
}
