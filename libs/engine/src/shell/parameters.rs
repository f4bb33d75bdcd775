//! The values of parameters and substitutions.

use super::Shell;
use crate::judge::Judging;
use crate::judge::paths::Wildcard;
use crate::list::has;
use crate::syntax::ast::{Expansion, Operation, Parameter, Part, Word};
use crate::values::{Known, State, Value};
use crate::{Cause, Effect, Secret, Span, Unknown};
use scout_redact::is_secret_variable;
use std::mem;
use std::path::Path;

const NUMBERS: &str =
    "# ? $ ! BASHPID EPOCHSECONDS EUID LINENO PIPESTATUS PPID RANDOM SECONDS UID pipestatus";
/// Trimming tries every cut, so it is followed only on short text.
const TRIMMED_BYTES: usize = 256;

impl Shell<'_, '_> {
    /// A word's value where it is not split and holds no globs.
    pub(super) fn scalar(&mut self, word: &Word, state: &mut State) -> Value {
        let mut value = Value::of("");
        for part in &word.parts {
            match part {
                Part::Bare(text) | Part::Quoted(text) => {
                    self.judge.spend(text.len() + 1, word.span);
                    value.append(&Value::of(text));
                }
                Part::Expansion { expansion, .. } => {
                    value.append(&self.expansion(expansion, state, word.span))
                }
            }
        }
        value
    }

    /// Like `scalar`, with a leading `~` expanded.
    pub(super) fn assignment_value(&mut self, word: &Word, state: &mut State) -> Value {
        let value = self.scalar(word, state);
        let is_special = |part: &Part| matches!(part, Part::Bare(text) if text.contains(":~") || text.contains(":="));
        let starts_with_sign =
            |part: &Part| matches!(part, Part::Bare(text) if text.starts_with(['~', '=']));
        match word.parts.first() {
            _ if word.parts.iter().any(is_special) => Value::unknown(),
            Some(Part::Bare(text)) if text.starts_with("~/") || word.bare() == Some("~") => {
                let mut home = self.variable("HOME", state, word.span);
                home.append(&value.part(value.text.strip_prefix('~').unwrap_or(&value.text)));
                home
            }
            // For zsh, empty text before the sign does not hide it.
            _ if value.text.starts_with(['~', '=']) && word.parts.iter().any(starts_with_sign) => {
                Value::unknown()
            }
            _ => value,
        }
    }

    /// Judges a word that may or may not be expanded.
    pub(super) fn perhaps(&mut self, word: &Word, state: &mut State) {
        self.perhaps_value(word, state);
    }

    fn perhaps_value(&mut self, word: &Word, state: &mut State) -> Value {
        let mut expanded = state.clone();
        let value = self.scalar(word, &mut expanded);
        *state = expanded.join(state);
        value
    }

    pub(super) fn expansion(
        &mut self,
        expansion: &Expansion,
        state: &mut State,
        span: Span,
    ) -> Value {
        let value = match expansion {
            Expansion::Parameter(Parameter {
                name,
                subscript: None,
                operation: Operation::Value,
            }) => Some(self.variable(name, state, span)),
            _ => self.deeper(span, |shell| {
                shell.unproven(|shell| shell.nested_expansion(expansion, state, span))
            }),
        };
        value
            .filter(|value| self.judge.spend(value.text.len() + 1, span))
            .unwrap_or_else(Value::unknown)
    }

    fn nested_expansion(&mut self, expansion: &Expansion, state: &mut State, span: Span) -> Value {
        match expansion {
            Expansion::Parameter(parameter) => self.parameter(parameter, state, span),
            Expansion::Command(body) => {
                let wanted = mem::replace(&mut self.judge.progress.wants_names, true);
                let mut output = self.subshell(body, state, &Value::unknown());
                self.judge.progress.wants_names = wanted;
                output
                    .text
                    .truncate(output.text.trim_end_matches('\n').len());
                output
            }
            // The program gets a pipe, which is as harmless to open as this.
            Expansion::Process(body) => {
                self.judge.progress.concurrent = true;
                self.subshell(body, state, &Value::unknown());
                Value::of("/dev/null")
            }
            Expansion::Arithmetic(expression) => {
                self.arithmetic(expression, state);
                Value::some(Known::Number)
            }
            Expansion::Unsure => Value::unknown(),
        }
    }

    pub(super) fn variable(&mut self, name: &str, state: &State, span: Span) -> Value {
        let of_path = |path: Option<&Path>| {
            path.and_then(Path::to_str)
                .map_or_else(Value::unknown, Value::of)
        };
        let context = self.judge.context;
        let set_here = state.get(name);
        // An assignment may have been skipped, but a name in lower case is hardly the
        // environment's.
        let may_be_inherited = set_here
            .is_none_or(|value| value.known > Known::Name && !name.contains(char::is_lowercase));
        if may_be_inherited && is_secret_variable(name) {
            self.judge
                .reveal(Effect::Reveal(Secret::Variable(name.to_owned())), span);
        }
        match (name, set_here) {
            ("_", _) => Value::unknown(),
            (_, Some(value)) => value.clone(),
            ("HOME", _) => of_path(context.home.as_deref()),
            ("TMPDIR", _) => of_path(context.temp_dir.as_deref()),
            ("PWD", _) => match &*state.directories {
                [Some(only)] => of_path(Some(&only.logical)),
                _ => Value::unknown(),
            },
            ("USER" | "LOGNAME" | "HOSTNAME", _) => Value::some(Known::Name),
            _ if has(NUMBERS, name) => Value::some(Known::Number),
            _ => match (name.parse::<usize>(), &state.arguments) {
                (Ok(position @ 1..), Some(arguments)) => arguments
                    .get(position - 1)
                    .cloned()
                    .unwrap_or(Value::of("")),
                _ => Value::unknown(),
            },
        }
    }

    fn parameter(&mut self, parameter: &Parameter, state: &mut State, span: Span) -> Value {
        let Parameter {
            name,
            subscript,
            operation,
        } = parameter;
        if let Some(subscript) = subscript.as_ref().filter(|_| !parameter.is_many()) {
            self.arithmetic(subscript, state);
        }
        match operation {
            Operation::Length => return Value::some(Known::Number),
            Operation::Alternative(word) => {
                self.perhaps(word, state);
                return Value::unknown();
            }
            _ => {}
        }
        let mut value = self.variable(name, state, span);
        if subscript.is_some() && !has(NUMBERS, name) {
            value = Value::unknown();
        }
        let is_filled = value.exact().is_some_and(|text| !text.is_empty());
        match operation {
            Operation::Default(word) | Operation::Require(word) | Operation::Assign(word) => {
                let fallback = self.perhaps_value(word, state);
                if matches!(operation, Operation::Assign(_)) && !is_filled {
                    self.assign(name, Value::unknown(), state, span);
                }
                match () {
                    () if is_filled => value,
                    () if value.is_numeric() && fallback.is_numeric() => Value::some(Known::Number),
                    () => Value::unknown(),
                }
            }
            Operation::Trim {
                from_end,
                longest,
                pattern,
            } => {
                self.perhaps(pattern, state);
                self.judge.spend(TRIMMED_BYTES, span);
                trimmed(&value, pattern, *from_end, *longest).map_or_else(Value::unknown, Value::of)
            }
            Operation::Slice(bounds) => {
                self.arithmetic(bounds, state);
                Value::unknown()
            }
            Operation::Rewrite(word) => {
                self.perhaps(word, state);
                Value::unknown()
            }
            Operation::Evaluate(word) => {
                self.perhaps(word, state);
                self.judge.note(
                    Effect::Unknown(Unknown::Construct("an expansion that evaluates a value")),
                    Cause::Syntax,
                    span,
                );
                Value::unknown()
            }
            Operation::Value | Operation::Length | Operation::Alternative(_) => value,
        }
    }
}

fn trimmed<'v>(value: &'v Value, pattern: &Word, from_end: bool, longest: bool) -> Option<&'v str> {
    let text = value.exact().filter(|text| text.len() <= TRIMMED_BYTES)?;
    let wildcard = Wildcard::new(
        pattern
            .bare()
            .filter(|pattern| pattern.len() < 32 && !pattern.contains(['~', '(', '<', '|']))?,
    )?;
    let cuts = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
    let kept = cuts.map(|(start, end)| if from_end { (start, end) } else { (end, start) });
    let kept = kept
        .filter(|(_, removed)| wildcard.matches(removed))
        .map(|(kept, _)| kept);
    Some(
        if longest {
            kept.min_by_key(|kept| kept.len())
        } else {
            kept.max_by_key(|kept| kept.len())
        }
        .unwrap_or(text),
    )
}
