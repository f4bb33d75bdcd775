//! Sequences, `&&` and `||`, and pipelines.

use super::Shell;
use super::flow::{Flow, either};
use crate::judge::Judging;
use crate::syntax::ast::{Chain, Command, Connector, Form, Pipeline, Redirect, Target};
use crate::values::{Known, State, Value};
use crate::{Cause, Effect, Unknown};
use std::mem;

impl Shell<'_, '_> {
    /// Only the first command is sure to get the whole of `input`.
    pub(super) fn list(&mut self, list: &[Chain], state: State, input: &Value) -> Flow {
        let unknown = Value::unknown();
        let mut flow = Flow::any_status(state.clone()).printing(Value::of(""));
        let mut last_reached = state;
        for (position, chain) in list.iter().enumerate() {
            if !self.judge.has_room() {
                break;
            }
            let is_last = position + 1 == list.len();
            let input = if position == 0 { input } else { &unknown };
            let before = flow.after();
            if let Some(state) = &before {
                last_reached.clone_from(state);
            }
            flow = self.proven_if(is_last, |shell| {
                shell.reached(before, &last_reached, |shell, state| {
                    shell.job(chain, state, input)
                })
            });
        }
        if list.len() > 1 {
            flow.printing(unknown)
        } else {
            flow
        }
    }

    /// Code that cannot be reached is judged too, but nothing follows from it.
    pub(super) fn reached(
        &mut self,
        state: Option<State>,
        otherwise: &State,
        step: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        let is_reached = state.is_some();
        let flow = self.skippable_if(!is_reached, |shell| {
            step(shell, state.unwrap_or_else(|| otherwise.clone()))
        });
        if is_reached {
            flow
        } else {
            Flow::any_status(None)
        }
    }

    fn job(&mut self, chain: &Chain, state: State, input: &Value) -> Flow {
        if !chain.background {
            return self.chain(chain, state, input);
        }
        self.judge.progress.concurrent = true;
        let flow = self.skippable(|shell| shell.chain(chain, state.clone(), input));
        if chain.rest.is_empty() {
            return Flow::any_status(state);
        }
        // zsh puts only the last pipeline in the background, so the `cd` of `cd a && b &` lasts.
        Flow::any_status(either(Some(state), flow.after()))
    }

    fn chain(&mut self, chain: &Chain, state: State, input: &Value) -> Flow {
        if chain.rest.is_empty() {
            return self.pipeline(&chain.first, state, input);
        }
        // What comes after the last `||` and its right side must have succeeded if the whole did.
        let last_or = chain
            .rest
            .iter()
            .rposition(|(connector, _)| *connector == Connector::Or);
        let mut last_reached = state.clone();
        let mut flow = self.proven_if(last_or.is_none(), |shell| {
            shell.pipeline(&chain.first, state, input)
        });
        for (position, (connector, pipeline)) in chain.rest.iter().enumerate() {
            let Flow {
                succeeded,
                failed,
                output,
            } = flow;
            let (before, skipped) = match connector {
                Connector::And => (
                    succeeded,
                    Flow {
                        succeeded: None,
                        failed,
                        output: Value::unknown(),
                    },
                ),
                Connector::Or => (
                    failed,
                    Flow {
                        succeeded,
                        failed: None,
                        output: Value::unknown(),
                    },
                ),
            };
            if let Some(state) = &before {
                last_reached.clone_from(state);
            }
            let next = self.proven_if(last_or.is_none_or(|last_or| position > last_or), |shell| {
                shell.reached(before, &last_reached, |shell, state| {
                    let is_fallback = *connector == Connector::Or;
                    shell.skippable_if(is_fallback, |shell| {
                        shell.pipeline(pipeline, state, &Value::unknown())
                    })
                })
            });
            let prints_nothing = next.output.exact() == Some("");
            flow = next.or(skipped);
            // `count || true` prints what `count` does.
            if prints_nothing
                && *connector == Connector::Or
                && matches!(output.known, Known::Number | Known::Name)
            {
                flow.output = output;
            }
        }
        flow
    }

    fn pipeline(&mut self, pipeline: &Pipeline, state: State, input: &Value) -> Flow {
        let mut flow = self.proven_if(!pipeline.negated, |shell| {
            match pipeline.stages.as_slice() {
                [only] => shell.command(only, state, input),
                stages => shell.stages(stages, state, input),
            }
        });
        if pipeline.negated {
            mem::swap(&mut flow.succeeded, &mut flow.failed);
        }
        flow
    }

    fn stages(&mut self, stages: &[Command], state: State, input: &Value) -> Flow {
        let (upstream, inside, wanted) = (
            self.judge.progress.pipes.upstream.clone(),
            self.judge.progress.pipes.inside,
            self.judge.progress.wants_names,
        );
        let mut started = mem::take(&mut self.judge.progress.pipes.this_stage);
        let last_taker = stages.iter().rposition(takes_names);
        let was_replaced = self.judge.progress.input.is_replaced;
        let was_downstream = self.judge.progress.pipes.is_downstream;
        self.judge.progress.pipes.inside = true;
        let mut flow = Flow::any_status(None).printing(input.clone());
        for (position, stage) in stages.iter().enumerate() {
            self.judge.progress.wants_names =
                wanted || last_taker.is_some_and(|taker| position < taker);
            self.judge.progress.input.is_replaced = was_replaced || position > 0;
            self.judge.progress.pipes.is_downstream = was_downstream || position > 0;
            if position > 0 && stage.redirects.iter().any(feeds_text) {
                // bash gives the command that text alone, and zsh gives it the pipe's too.

                self.judge.note(
                    Effect::Unknown(Unknown::Construct("both a pipe and a heredoc as input")),
                    Cause::Syntax,
                    stage.span,
                );
            }
            let is_seen = state.pipefail || position + 1 == stages.len();
            flow = self.proven_if(is_seen, |shell| {
                shell.command(stage, state.clone(), &flow.output)
            });
            for progress in mem::take(&mut self.judge.progress.pipes.this_stage) {
                for known in [&mut self.judge.progress.pipes.upstream, &mut started] {
                    known.extend(Some(progress).filter(|progress| !known.contains(progress)));
                }
            }
        }
        (
            self.judge.progress.pipes.upstream,
            self.judge.progress.pipes.this_stage,
            self.judge.progress.pipes.inside,
            self.judge.progress.wants_names,
        ) = (upstream, started, inside, wanted);
        self.judge.progress.branches.is_pushed_upstream &= inside;
        self.judge.progress.input.is_replaced = was_replaced;
        self.judge.progress.pipes.is_downstream = was_downstream;
        // bash runs the last stage in a subshell, and zsh does not.
        let output = mem::replace(&mut flow.output, Value::of(""));
        Flow::any_status(either(Some(state), flow.after())).printing(output)
    }
}

/// Whether the stage could use the lines of its input as arguments.
fn takes_names(stage: &Command) -> bool {
    match &stage.form {
        Form::Simple(simple) => simple.words.first().and_then(|word| word.bare()) == Some("xargs"),
        Form::While { .. } => true,
        _ => false,
    }
}

fn feeds_text(redirect: &Redirect) -> bool {
    matches!(redirect.target, Target::Heredoc(_) | Target::HereString(_))
}
