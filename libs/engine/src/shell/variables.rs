//! Assignments, and the variables that change what later commands do.

use super::Shell;
use crate::list::has;
use crate::programs::variables;
use crate::syntax::ast::{Assigned, Assignment, Simple};
use crate::values::zsh::Special;
use crate::values::{Argument, Known, State, Value};
use crate::{Cause, Effect, Invocation, Secret, Span};

impl Shell<'_, '_> {
    /// The value that a variable has after this assignment. Arrays are not followed.
    pub(super) fn assigned(&mut self, assignment: &Assignment, state: &mut State) -> Value {
        let value = match &assignment.value {
            Assigned::Scalar(word) => self.assignment_value(word, state),
            Assigned::Array(words) => {
                let words: Vec<_> = words.iter().map(|word| self.expand(word, state)).collect();
                for directory in state.directories.iter() {
                    self.argument_lists(&words, directory.as_ref());
                }
                return Value::unknown();
            }
        };
        if let Some(subscript) = &assignment.subscript {
            self.arithmetic(subscript, state);
            return Value::unknown();
        }
        if !assignment.appends {
            return value;
        }
        let mut whole = self.variable(&assignment.name, state, assignment.span);
        whole.append(&value);
        whole
    }

    pub(super) fn assign(&mut self, name: &str, value: Value, state: &mut State, span: Span) {
        // An earlier assignment may have exported it.
        let steers = variables::steers_shell(name)
            || (state.get(name).is_some() && variables::has_harmless_settings(name));
        // So may it have exported a variable that names a directory.
        let is_location = self.judge.accept_location(name, &value, span);
        let was_location = self
            .judge
            .progress
            .locations
            .iter()
            .any(|(known, _)| known == name);
        if (steers || was_location)
            && !is_location
            && !variables::is_harmless_setting(name, value.exact())
        {
            self.judge
                .note(Effect::Set(name.to_owned()), Cause::Environment, span);
        }
        self.judge.spend(state.size(), span);
        let kept = match self.judge.check_special(name, &value, span) {
            Some(Special::Counter) if value.is_numeric() => Value::some(Known::Number),
            Some(Special::Counter | Special::Overwritten) => Value::unknown(),
            _ => value,
        };
        state.set(name, kept);
    }

    /// With nothing to declare, `export` and its kin print every variable.
    pub(super) fn check_dump(&mut self, words: &[Argument], assigns: bool) {
        let mut names = words
            .iter()
            .filter(|word| !word.text.starts_with('-') && !has("builtin command", &word.text));
        if let (Some(only), None, false) = (names.next(), names.next(), assigns)
            && has("declare export local typeset", &only.text)
        {
            self.judge.reveal(
                Effect::Reveal(Secret::PrintedBy(Invocation::of(&only.text))),
                only.span,
            );
        }
    }

    /// Applies the assignments of `export` and its kin.
    pub(super) fn declare(&mut self, simple: &Simple, values: &[Value], state: &mut State) {
        let is_local = simple.words.first().and_then(|word| word.bare()) == Some("local");
        let exports = simple.words.first().and_then(|word| word.bare()) == Some("export");
        for (Assignment { name, span, .. }, value) in simple.declared.iter().zip(values) {
            if exports || simple.words.len() > 1 {
                self.judge.check_export(name, value, *span);
            }
            let value = match self.calls.last_mut() {
                Some(call) if !exports => {
                    call.locals.push(name.clone());
                    value.clone()
                }
                // Outside a function bash refuses `local`, and zsh does not.
                None if is_local => Value::unknown(),
                _ => value.clone(),
            };
            self.assign(name, value, state, *span);
        }
    }
}
