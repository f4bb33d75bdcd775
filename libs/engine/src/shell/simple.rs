//! One command: its words, assignments and redirects, in every directory where it may run.

use super::Shell;
use super::fields::Expanded;
use super::flow::Flow;
use crate::judge::paths::Directory;
use crate::programs::run::Site;
use crate::programs::{is_builtin, picks_target};
use crate::syntax::ast::{Command, Simple};
use crate::values::{Argument, State, Value};
use crate::{Cause, Effect, Span};

impl Shell<'_, '_> {
    pub(super) fn simple(
        &mut self,
        simple: &Simple,
        command: &Command,
        mut state: State,
        input: &Value,
    ) -> Flow {
        let words = self.command_words(simple, &mut state);
        let declared: Vec<_> = simple
            .declared
            .iter()
            .map(|assignment| self.assigned(assignment, &mut state))
            .collect();
        if words.is_empty() {
            let before = state.clone();
            for assignment in &simple.assignments {
                let value = self.assigned(assignment, &mut state);
                self.assign(&assignment.name, value, &mut state, assignment.span);
            }
            // Shells differ on whether these redirects see the assignments.
            let streams = self.redirects(
                &command.redirects,
                &mut before
                    .clone()
                    .join_if(!command.redirects.is_empty(), &state),
            );
            return streams.apply(Flow::any_status(state), &before);
        }
        // Output is followed to find blocked commands and paths, but is not trusted to choose a
        // program.
        if let Some(program) = simple.words.first().filter(|word| word.has_substitution()) {
            self.judge.note(
                Effect::run(Value::unknown().shown()),
                Cause::UnknownValue,
                program.span,
            );
        }
        let writes_before = self.judge.disk.rewrites.total();
        let streams = self.redirects(&command.redirects, &mut state);
        let input = streams.input.as_ref().unwrap_or(input);
        let mut inner = state.clone();
        self.prefix_assignments(simple, &mut inner);
        let mut flow: Option<Flow> = None;
        for directory in state.directories.iter() {
            for arguments in self.argument_lists(&words, directory.as_ref()) {
                let mut here = inner.clone();
                if state.directories.len() > 1 {
                    here.directories = [directory.clone()].into();
                }
                self.declare(simple, &declared, &mut here);
                self.check_dump(&arguments, !declared.is_empty());
                let next = self.dispatch(&arguments, here, input, command.span);
                if state.functions.is_empty() {
                    self.judge.note_written_text(
                        writes_before,
                        &arguments,
                        &command.redirects,
                        input,
                    );
                }
                flow = Some(match flow {
                    Some(flow) => flow.or(next),
                    None => next,
                });
            }
        }
        let mut flow = flow.unwrap_or_else(|| Flow::any_status(inner));
        // An assignment before a command outlasts it in some shells and for some commands.
        for after in flow.succeeded.iter_mut().chain(&mut flow.failed) {
            simple
                .assignments
                .iter()
                .for_each(|assignment| after.set(&assignment.name, Value::unknown()));
        }
        streams.apply(flow, &state)
    }

    fn command_words(&mut self, simple: &Simple, state: &mut State) -> Vec<Expanded> {
        let literal = |position: usize| simple.words.get(position).and_then(|word| word.bare());
        // Whether a secret is set says nothing of its value.
        let only_tests = matches!(
            (literal(0), literal(1), simple.words.len()),
            (Some("["), Some("-n" | "-z"), 4)
        );
        let expand = |(position, word): (usize, &crate::syntax::ast::Word)| match only_tests
            && position == 2
        {
            true if word.is_lone_variable() && word.is_quoted() => Expanded::unknown(word.span),
            _ => self.expand(word, state),
        };
        simple.words.iter().enumerate().map(expand).collect()
    }

    fn prefix_assignments(&mut self, simple: &Simple, state: &mut State) {
        let program = simple.words.first().and_then(|word| word.bare());
        for assignment in &simple.assignments {
            let value = self.assigned(assignment, state);
            if assignment.name != "IFS" || program != Some("read") {
                if !program.is_some_and(|program| picks_target(program, &assignment.name)) {
                    self.judge
                        .check_export(&assignment.name, &value, assignment.span);
                }
                self.assign(&assignment.name, value, state, assignment.span);
            }
        }
    }

    /// Runs a function, a builtin or a program. `state` has one directory.
    fn dispatch(&mut self, words: &[Argument], state: State, input: &Value, span: Span) -> Flow {
        let Some(first) = words.first() else {
            return Flow::any_status(state);
        };
        match state.functions.get(first.text.as_str()).cloned() {
            Some(Some(body)) => return self.call(&body, words, state, input),
            Some(None) => {
                self.judge
                    .note(Effect::run(&first.text), Cause::UnknownValue, first.span)
            }
            None => {}
        }
        // `builtin cd` and `command cd` change this shell as `cd` does.
        let prefixes = words
            .iter()
            .take_while(|word| matches!(word.text.as_str(), "builtin" | "command"))
            .count();
        match words.get(prefixes..) {
            Some(builtin @ [name, ..]) if name.exact().is_some_and(is_builtin) => {
                let flow = self.builtin(builtin, state.clone(), span);
                // After `command`, zsh runs a program of that name, which changes nothing here.
                if words
                    .iter()
                    .take(prefixes)
                    .any(|word| word.text == "command")
                {
                    flow.or(Flow::any_status(state))
                } else {
                    flow
                }
            }
            _ => {
                let directory: Option<&Directory> =
                    state.directories.first().and_then(Option::as_ref);
                let switches_before = self.judge.progress.branches.switches.len();
                let output = self.invoke(
                    words,
                    &Site {
                        directory,
                        state: &state,
                        input,
                        span,
                        spelled: 0,
                        rule: None,
                    },
                );
                let mut flow = Flow::any_status(state).printing(output);
                // A wrapper may succeed where the git inside it failed.
                let has_switched = first.text == "git"
                    && self.judge.progress.branches.switches.len() == switches_before + 1;
                if let Some(succeeded) = flow.succeeded.as_mut().filter(|_| has_switched) {
                    succeeded.sure_switch = Some(switches_before);
                }
                flow
            }
        }
    }
}

impl State {
    fn join_if(self, condition: bool, other: &Self) -> Self {
        if condition { self.join(other) } else { self }
    }
}
