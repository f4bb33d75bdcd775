//! Groups, branches and loops.

use super::Shell;
use super::flow::{Flow, either};
use crate::judge::limits::Limit;
use crate::judge::{Judging, limits};
use crate::syntax::ast::{Arm, Chain, Command, Form, List, Test, Word};
use crate::syntax::is_name;
use crate::values::{Argument, Known, State, Value, zsh};
use crate::{Cause, Effect, Invocation, Span};

/// What following one command costs, in bytes of work.
const COMMAND_COST: usize = 24;

impl Shell<'_, '_> {
    pub(super) fn command(&mut self, command: &Command, state: State, input: &Value) -> Flow {
        let flow = self.bounded_command(command, state, input);
        self.traps.see(&flow);
        flow
    }

    fn bounded_command(&mut self, command: &Command, mut state: State, input: &Value) -> Flow {
        let span = command.span;
        if state.directories.len() > limits::DIRECTORIES {
            self.judge.past_limit(Limit::Directories, span);
            state.directories = [None].into();
        }
        if state.variables.len() + state.functions.len() > limits::NAMES {
            self.judge.past_limit(Limit::Names, span);
            state = State {
                directories: state.directories,
                ..State::new(None)
            };
        }
        if !self.judge.spend(
            COMMAND_COST + command.redirects.len() + state.size() * 2,
            span,
        ) {
            return Flow::any_status(state);
        }
        if let Form::Simple(simple) = &command.form {
            return self.simple(simple, command, state, input);
        }
        let streams = self.redirects(&command.redirects, &mut state);
        let input = streams.input.as_ref().unwrap_or(input);
        let flow = self.deeper(span, |shell| {
            shell.compound(&command.form, state.clone(), input, span)
        });
        streams.apply(
            flow.unwrap_or_else(|| Flow::any_status(state.clone())),
            &state,
        )
    }

    fn compound(&mut self, form: &Form, mut state: State, input: &Value, span: Span) -> Flow {
        if let Some(after) = self.read_loop(form, &state, input, span) {
            return Flow::any_status(after);
        }
        match form {
            Form::Group(body) => return self.list(body, state, input),
            Form::Subshell(body) => {
                let output = self.subshell(body, &state, input);
                return Flow::any_status(state).printing(output);
            }
            Form::Function { name, body } => {
                if zsh::is_hook_function(name) {
                    self.judge
                        .note(Effect::Set(name.to_owned()), Cause::Environment, span);
                }
                self.define(name, body, &mut state, span);
            }
            Form::Conditional(tests) => tests.iter().for_each(|test| self.test(test, &mut state)),
            Form::Arithmetic(expression) => self.arithmetic(expression, &mut state),
            Form::Coprocess(command) => {
                self.judge.progress.concurrent = true;
                self.skippable(|shell| shell.command(command, state.clone(), &Value::unknown()));
            }
            _ => return Flow::any_status(self.unproven(|shell| shell.control(form, state, span))),
        }
        Flow::any_status(state)
    }

    fn control(&mut self, form: &Form, mut state: State, span: Span) -> Option<State> {
        match form {
            Form::If {
                branches,
                otherwise,
            } => self.branches(branches, otherwise, state),
            Form::Case { subject, arms } => self.case(subject, arms, state),
            Form::While { condition, body } => self.repeat(state, span, |shell, state| {
                let tested = shell.run_list(condition, state.clone());
                either(
                    shell
                        .reached(tested.clone(), &state, |shell, state| {
                            shell.skippable(|shell| shell.unfed(body, state))
                        })
                        .after(),
                    tested,
                )
            }),
            Form::ArithmeticFor { header, body } => {
                self.arithmetic(header, &mut state);
                self.repeat(state, span, |shell, state| {
                    let mut after = shell.run_list(body, state)?;
                    shell.arithmetic(header, &mut after);
                    Some(after)
                })
            }
            Form::For {
                name,
                items,
                interactive,
                body,
            } => {
                let values = self
                    .loop_values(items.as_deref(), &mut state)
                    .filter(|_| !interactive);
                self.for_each(name, values, body, state, span)
            }
            _ => Some(state),
        }
    }

    /// Judges commands whose changes to the shell are lost, and returns their output.
    pub(super) fn subshell(&mut self, body: &[Chain], state: &State, input: &Value) -> Value {
        let jumps = self.jumps.take();
        let output = self.list(body, state.clone(), input).output;
        self.jumps = jumps;
        output
    }

    fn unfed(&mut self, list: &[Chain], state: State) -> Flow {
        self.list(list, state, &Value::unknown())
    }

    pub(super) fn run_list(&mut self, list: &[Chain], state: State) -> Option<State> {
        self.unfed(list, state).after()
    }

    fn branches(
        &mut self,
        branches: &[(List, List)],
        otherwise: &List,
        state: State,
    ) -> Option<State> {
        let (mut undecided, mut after) = (Some(state.clone()), None);
        for (condition, body) in branches {
            let tested = self.reached(undecided, &state, |shell, state| {
                shell.unfed(condition, state)
            });
            after = either(
                after,
                self.reached(tested.succeeded, &state, |shell, state| {
                    shell.skippable(|shell| shell.unfed(body, state))
                })
                .after(),
            );
            undecided = tested.failed;
        }
        either(
            after,
            self.reached(undecided, &state, |shell, state| {
                shell.skippable(|shell| shell.unfed(otherwise, state))
            })
            .after(),
        )
    }

    fn case(&mut self, subject: &Word, arms: &[Arm], mut state: State) -> Option<State> {
        self.scalar(subject, &mut state);
        let mut after = None;
        for arm in arms {
            arm.patterns
                .iter()
                .for_each(|pattern| self.perhaps(pattern, &mut state));
            let end = self.skippable(|shell| shell.run_list(&arm.body, state.clone()));
            if let Some(end) = end.as_ref().filter(|_| arm.falls_through) {
                state = state.join(end);
            }
            after = either(after, end);
        }
        either(after, Some(state))
    }

    /// Judges a loop's body until a further round could start in no new state.
    fn repeat(
        &mut self,
        mut state: State,
        span: Span,
        mut round: impl FnMut(&mut Self, State) -> Option<State>,
    ) -> Option<State> {
        loop {
            let changes = self.changes();
            let switches = self.judge.progress.branches.switches.len();
            let end = self.with_jumps(|shell| round(shell, state.clone()));
            let mut next = either(Some(state.clone()), end)?;
            if next.directories.len() > limits::DIRECTORIES {
                self.judge.past_limit(Limit::Directories, span);
                next.directories = [None].into();
                return Some(next);
            }
            let branches = &mut self.judge.progress.branches;
            let has_lost_branch = branches.switches.len() > switches && !branches.are_unknown;
            branches.are_unknown |= has_lost_branch;
            if (next.is_same_as(&state) && changes == self.changes() && !has_lost_branch)
                || !self.judge.spend(COMMAND_COST, span)
            {
                return Some(next);
            }
            state = next;
        }
    }

    /// What a round of a loop may leave behind for the next, besides the shell's state.
    fn changes(&self) -> (usize, bool) {
        (
            self.judge.disk.change_count(),
            self.judge.progress.has_run_unproved,
        )
    }

    /// Adds the states in which the step jumped. A jump may aim further out, so they stay on
    /// record.
    pub(super) fn with_jumps(
        &mut self,
        step: impl FnOnce(&mut Self) -> Option<State>,
    ) -> Option<State> {
        let outer = self.jumps.take();
        let end = either(step(self), self.jumps.clone());
        self.jumps = either(outer, self.jumps.take());
        end
    }

    /// `None` when the number of rounds is not known.
    fn loop_values(&mut self, items: Option<&[Word]>, state: &mut State) -> Option<Rounds> {
        let Some(items) = items else {
            return Some(Rounds {
                values: state.arguments.as_ref()?.to_vec(),
                is_ordered: true,
            });
        };
        let words: Vec<_> = items.iter().map(|word| self.expand(word, state)).collect();
        let mut argument_lists: Vec<Vec<Argument>> = Vec::new();
        for directory in state.directories.iter() {
            argument_lists.extend(self.argument_lists(&words, directory.as_ref()));
        }
        let is_ordered = argument_lists.len() == 1
            && argument_lists.iter().flatten().all(|item| !item.unordered);
        let values: Vec<_> = argument_lists
            .into_iter()
            .flatten()
            .map(|item| item.value)
            .collect();
        (!values.iter().any(Value::may_split)).then_some(Rounds { values, is_ordered })
    }

    pub(super) fn for_each(
        &mut self,
        name: &str,
        rounds: Option<Rounds>,
        body: &List,
        state: State,
        span: Span,
    ) -> Option<State> {
        let round = |shell: &mut Self, value: &Value, mut state: State| {
            shell.assign(name, value.clone(), &mut state, span);
            shell.run_list(body, state)
        };
        let unknown = || Rounds {
            values: vec![Value::unknown()],
            is_ordered: false,
        };
        let Rounds { values, is_ordered } = rounds
            .filter(|rounds| !rounds.values.is_empty())
            .unwrap_or_else(unknown);
        if is_ordered && values.iter().all(|value| value.known == Known::Exact) {
            return self.with_jumps(|shell| {
                values.iter().try_fold(state, |state, value| {
                    shell.with_jumps(|shell| round(shell, value, state))
                })
            });
        }
        self.repeat(state, span, |shell, state| {
            values.iter().fold(None, |ends, value| {
                either(ends, round(shell, value, state.clone()))
            })
        })
    }

    fn test(&mut self, test: &Test, state: &mut State) {
        for operand in &test.operands {
            match test.operator.as_str() {
                "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" | "-t" => {
                    let before = state.clone();
                    self.arithmetic(operand, state);
                    *state = before.join(state);
                }
                "-v" | "-R" if !operand.literal().is_some_and(|name| is_name(&name)) => {
                    self.perhaps(operand, state);
                    self.judge.note(
                        Effect::Run(Invocation::with("[[", "-v")),
                        Cause::ActingFlag,
                        operand.span,
                    );
                }
                "" | "-n" | "-z" if operand.is_lone_variable() => {}
                _ => self.perhaps(operand, state),
            }
        }
    }
}

/// The values that a loop gives its variable.
pub(super) struct Rounds {
    pub values: Vec<Value>,
    /// Whether the loop is sure to take just these values, in this order.
    pub is_ordered: bool,
}
