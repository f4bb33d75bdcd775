//! `while read name`, over a list of files that is known.

use super::Shell;
use super::compound::Rounds;
use crate::Span;
use crate::judge::Judging;
use crate::syntax::ast::{Assigned, Assignment, Chain, Form, List};
use crate::values::{Known, State, Value};
use std::mem;

impl Shell<'_, '_> {
    /// Judges the loop for each name of its input, if it is a loop that takes them one by one.
    ///
    /// Returns the state after it. `None` means that it must be judged as any other loop.
    pub(super) fn read_loop(
        &mut self,
        form: &Form,
        state: &State,
        input: &Value,
        span: Span,
    ) -> Option<State> {
        let Form::While { condition, body } = form else {
            return None;
        };
        let name = name_read_by(condition)?;
        if input.known != Known::Listing || state.functions.contains_key("read") {
            return None;
        }
        // At the end of the input, `read` empties the name.
        let start = self.unproven(|shell| shell.run_list(condition, state.clone()))?;
        let rounds = Rounds {
            values: input.listed_paths().collect(),
            is_ordered: false,
        };
        let outer = mem::take(&mut self.judge.progress.input);
        let end = self.unproven(|shell| shell.for_each(name, Some(rounds), body, start, span));
        let inner = mem::replace(&mut self.judge.progress.input, outer);
        self.judge.progress.input.note_reader();
        // A program in the body that reads the list too may leave half a name for the next round.
        end.filter(|_| !inner.may_be_read)
    }
}

/// The name in a condition such as `IFS= read -r name`.
fn name_read_by(condition: &List) -> Option<&str> {
    let [Chain { first, rest, .. }] = condition.as_slice() else {
        return None;
    };
    let [command] = first.stages.as_slice() else {
        return None;
    };
    let Form::Simple(simple) = &command.form else {
        return None;
    };
    let words: Vec<_> = simple
        .words
        .iter()
        .map(|word| word.bare())
        .collect::<Option<_>>()?;
    // Any other `IFS` could split a name.
    let keeps_names = simple.assignments.iter().all(is_empty);
    match words.as_slice() {
        ["read", name] | ["read", "-r", name]
            if keeps_names && rest.is_empty() && command.redirects.is_empty() =>
        {
            Some(name)
        }
        _ => None,
    }
}

fn is_empty(assignment: &Assignment) -> bool {
    matches!(&assignment.value, Assigned::Scalar(word) if word.literal().is_some_and(|text| text.is_empty()))
}
