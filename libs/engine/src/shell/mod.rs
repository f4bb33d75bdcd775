//! Follows a command's control flow and values without running it, and hands each effect to the
//! judge.
//!
//! `lists`, `compound`, `functions` and `read_loops` follow control flow, and `flow` holds the
//! states that a command can end in. `simple` runs one command: `fields` expands its words, with
//! `braces`, `parameters`, `arithmetic`, `splitting` and `glob`, and then `redirects`, `variables`
//! and `builtins` act on the shell. Any other program goes to `programs`.

mod arithmetic;
mod braces;
mod builtins;
mod compound;
mod fields;
mod flow;
mod functions;
mod glob;
mod lists;
mod parameters;
mod read_loops;
mod redirects;
mod simple;
mod splitting;
#[cfg(test)]
mod tests;
mod variables;

use crate::judge::limits::Limit;
use crate::judge::{Judge, Judging};
use crate::programs::run::{RunContext, Site};
use crate::syntax::ast::Command;
use crate::syntax::{Problem, Script};
use crate::values::{Argument, State, Value};
use crate::{Cause, Effect, Span, Unknown, syntax};
use flow::Flow;
use std::mem;
use std::rc::Rc;

/// What parsing one more byte costs.
const PARSE_COST: usize = 8;

/// One shell process, as it works through a script.
struct Shell<'j, 'a> {
    judge: &'j mut Judge<'a>,
    /// The states in which `break`, `continue` or `return` ran.
    jumps: Option<State>,
    calls: Vec<functions::Call>,
    uncalled: Vec<(Rc<Command>, State)>,
    traps: functions::Traps,
}

/// Judges a command that starts in `directory`, or else in the working directory.
pub(crate) fn judge_command(judge: &mut Judge, text: &str, directory: Option<&str>) {
    judge.whole_command(text, directory, |judge, state| {
        Shell::new(judge).script(&syntax::parse(text), state);
    });
}

/// Judges one run of a program, in whichever shell it is started, and returns what it prints.
pub(crate) fn run_program(judge: &mut Judge, words: &[Argument], site: &Site) -> Value {
    judge
        .unless_task_differs(|judge| RunContext::new(judge, judge_child_script).invoke(words, site))
}

/// Judges a script that a program hands to a new shell, and returns its output.
fn judge_child_script(
    judge: &mut Judge,
    text: &Value,
    state: State,
    is_posix: bool,
    span: Span,
) -> Value {
    Shell::new(judge).nested_script(text, state, is_posix, span)
}

impl<'a> Judging<'a> for Shell<'_, 'a> {
    fn judge(&mut self) -> &mut Judge<'a> {
        self.judge
    }
}

impl<'j, 'a> Shell<'j, 'a> {
    fn new(judge: &'j mut Judge<'a>) -> Self {
        Self {
            judge,
            jumps: None,
            calls: Vec::new(),
            uncalled: Vec::new(),
            traps: functions::Traps::default(),
        }
    }

    /// Judges one run of a program, and returns what it prints.
    fn invoke(&mut self, words: &[Argument], site: &Site) -> Value {
        run_program(self.judge, words, site)
    }

    fn script(&mut self, script: &Script, state: State) -> Flow {
        match script.refusal {
            Some(refusal) if refusal.problem == Problem::TooDeep => {
                self.judge.past_limit(Limit::Nesting, refusal.span)
            }
            Some(refusal) => {
                let refused = Unknown::Refused(refusal.problem.to_string());
                self.judge
                    .note(Effect::Unknown(refused), Cause::Syntax, refusal.span);
                self.judge.progress.success.may_hide_failure = true;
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
    fn nested_script(&mut self, text: &Value, state: State, is_posix: bool, span: Span) -> Value {
        if text.exact().is_none() {
            self.judge.note(
                Effect::run(Value::unknown().shown()),
                Cause::UnknownValue,
                span,
            );
        }
        if !self.judge.spend(text.text.len() * PARSE_COST, span) {
            return Value::unknown();
        }
        let script = syntax::parse_nested(&text.text, self.judge.progress.depth + 1, span);
        if is_posix && script.notes.bashism.is_some() {
            self.judge.note(
                Effect::Unknown(Unknown::Construct("bash syntax in a script for `sh`")),
                Cause::Syntax,
                span,
            );
        }
        self.deeper(span, |shell| shell.script(&script, state).output)
            .unwrap_or_else(Value::unknown)
    }
}
