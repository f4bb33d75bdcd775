//! Code that runs later than it is written: functions and trap handlers.

use super::Shell;
use super::flow::{Flow, either};
use crate::judge::{Judging, Ruling};
use crate::list::has;
use crate::programs::is_builtin;
use crate::syntax::ast::Command;
use crate::values::{Argument, State, Value};
use crate::{Cause, Effect, Span, Unknown};
use std::mem;
use std::rc::Rc;

/// A shell calls these by itself.
const HOOKS: &str =
    "chpwd command_not_found_handle command_not_found_handler periodic precmd preexec zshexit";

pub(super) struct Call {
    body: Rc<Command>,
    pub locals: Vec<String>,
}

#[derive(Default)]
pub(super) struct Traps {
    handlers: Vec<Argument>,
    /// Covers every state since the first was set, because a handler may run in any of them.
    states: Option<State>,
}

impl Traps {
    pub(super) fn see(&mut self, flow: &Flow) {
        if !self.handlers.is_empty() {
            self.states = either(
                self.states.take(),
                either(flow.succeeded.clone(), flow.failed.clone()),
            );
        }
    }
}

impl Shell<'_, '_> {
    pub(super) fn define(&mut self, name: &str, body: &Rc<Command>, state: &mut State, span: Span) {
        if has(HOOKS, name) || name.starts_with("TRAP") || is_builtin(name) {
            self.judge
                .note(Effect::Set(format!("{name}()")), Cause::Environment, span);
        }
        Rc::make_mut(&mut state.functions).insert(name.into(), Some(Rc::clone(body)));

        self.uncalled.push((Rc::clone(body), state.clone()));
    }

    pub(super) fn call(
        &mut self,
        body: &Rc<Command>,
        words: &[Argument],
        mut state: State,
        input: &Value,
    ) -> Flow {
        let Some((name, arguments)) = words.split_first() else {
            return Flow::any_status(state);
        };
        self.judge.spend(self.uncalled.len(), name.span);
        self.uncalled
            .retain(|(uncalled, _)| !Rc::ptr_eq(uncalled, body));
        if self.calls.iter().any(|call| Rc::ptr_eq(&call.body, body)) {
            let ruling = match self
                .judge
                .rules
                .wide
                .fork_bomb
                .as_ref()
                .filter(|_| self.judge.progress.pipes.inside)
            {
                Some(rule) => rule.ruling(Effect::run(&name.text)),
                None => Ruling::new(
                    Effect::Unknown(Unknown::Construct("a function that calls itself")),
                    Cause::Syntax,
                ),
            };
            self.judge.record(ruling, name.span);
            return Flow::any_status(state);
        }
        let are_countable = !arguments
            .iter()
            .any(|argument| argument.may_split() || argument.unordered);
        let arguments = are_countable.then(|| {
            arguments
                .iter()
                .map(|argument| argument.value.clone())
                .collect()
        });
        let outer = mem::replace(&mut state.arguments, arguments);
        let mut after = self.enter(body, state, input);
        if let Some(after) = &mut after {
            after.arguments = outer;
        }
        Flow::any_status(after)
    }

    fn enter(&mut self, body: &Rc<Command>, state: State, input: &Value) -> Option<State> {
        self.calls.push(Call {
            body: Rc::clone(body),
            locals: Vec::new(),
        });
        let mut after = self
            .unproven(|shell| shell.with_jumps(|shell| shell.command(body, state, input).after()));
        let locals = self.calls.pop().map(|call| call.locals).unwrap_or_default();
        for state in after.iter_mut().chain(&mut self.jumps) {
            locals
                .iter()
                .for_each(|name| state.set(name, Value::unknown()));
        }
        after
    }

    /// Returns whether the trap is one that can be followed.
    pub(super) fn trap(&mut self, arguments: &[Argument]) -> bool {
        let mut operands = arguments
            .iter()
            .skip_while(|argument| argument.text == "--");
        let Some(handler) = operands
            .next()
            .filter(|handler| !has("- -l -p", &handler.text))
        else {
            return true;
        };
        self.judge.progress.success.may_hide_failure |= handler.text.contains("exit");
        self.traps.handlers.push(handler.clone());
        // After any other signal the script goes on, with whatever the handler changed.
        operands.all(|signal| has("0 EXIT HUP INT TERM SIGHUP SIGINT SIGTERM", &signal.text))
    }

    /// Judges trap handlers, and functions that were never called, so that no command hides in one.
    pub(super) fn judge_deferred(&mut self) {
        while self.judge.has_room() {
            if let Some((handler, state)) = self.traps.handlers.pop().zip(self.traps.states.clone())
            {
                // A function that only a handler calls is judged there, and once more below.
                self.unproven(|shell| shell.nested_script(&handler, state, false, handler.span));
            } else if let Some((body, state)) = self.uncalled.pop() {
                let state = State {
                    arguments: None,
                    ..state
                };
                self.skippable(|shell| shell.enter(&body, state, &Value::unknown()));
            } else {
                break;
            }
        }
    }
}
