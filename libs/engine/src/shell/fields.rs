//! Expands the substitutions, braces and `~` in a word.

use super::braces::TooMany;
use super::{Shell, braces};
use crate::judge::limits::Limit;
use crate::syntax::ast::{Expansion, Operation, Part, Word};
use crate::values::{Argument, Known, State, Value};
use crate::{Cause, Effect, Span, Unknown};
use std::rc::Rc;

/// A word whose substitutions are done. What remains depends on the directory and on the shell.
pub(super) enum Expanded {
    Plain(Argument),
    /// One run of atoms for each choice in its braces.
    Choices(Vec<Vec<Atom>>, Span),
}

impl Expanded {
    pub(super) fn unknown(span: Span) -> Self {
        Self::Plain(Argument::new(Value::unknown(), span))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Atom {
    Bare(char),
    /// From an unquoted variable, which bash splits and globs and zsh does not.
    Loose(char),
    Quoted(Rc<Value>),
    /// An unquoted number or name, which is no word at all if the command behind it failed.
    Optional(Rc<Value>),
    /// Lies between the elements of `"$@"`, or the words of a command's output.
    Break,
    /// An unquoted expansion that came to nothing.
    Nothing,
}

impl Shell<'_, '_> {
    pub(super) fn expand(&mut self, word: &Word, state: &mut State) -> Expanded {
        let is_inert = |part: &Part| match part {
            Part::Bare(text) => !text.contains(['{', '*', '?', '[', '~']) && !text.starts_with('='),
            Part::Quoted(_) => true,
            Part::Expansion { expansion, quoted } => *quoted && !may_be_many(expansion),
        };
        if word.parts.iter().all(is_inert) {
            return Expanded::Plain(Argument::new(self.scalar(word, state), word.span));
        }
        let mut atoms = Vec::new();
        word.parts
            .iter()
            .for_each(|part| self.add_atoms(part, &mut atoms, state, word.span));
        self.judge.spend(atoms.len(), word.span);
        let unknown = Expanded::Plain(Argument::new(Value::some(Known::Words), word.span));
        match braces::expand(&atoms) {
            Ok(None) => Expanded::Choices(vec![self.with_home(atoms, state, word.span)], word.span),
            // Braces come first in bash, so they can put a `$` before any text, or lengthen a name.
            Ok(Some(_)) if atoms.contains(&Atom::Bare('$')) || ends_name_at_brace(word) => {
                self.judge.note(
                    Effect::Unknown(Unknown::Construct("braces next to a `$`")),
                    Cause::Syntax,
                    word.span,
                );
                unknown
            }
            Ok(Some(choices)) if choices.iter().any(|choice| differs_in_zsh(choice)) => unknown,
            Ok(Some(choices))
                if self
                    .judge
                    .spend(choices.iter().map(Vec::len).sum(), word.span) =>
            {
                Expanded::Choices(
                    choices
                        .into_iter()
                        .map(|atoms| self.with_home(atoms, state, word.span))
                        .collect(),
                    word.span,
                )
            }
            Ok(Some(_)) => unknown,
            Err(TooMany) => {
                self.judge.past_limit(Limit::Words, word.span);
                unknown
            }
        }
    }

    fn add_atoms(&mut self, part: &Part, atoms: &mut Vec<Atom>, state: &mut State, span: Span) {
        let (expansion, quoted) = match part {
            Part::Bare(text) => return atoms.extend(text.chars().map(Atom::Bare)),
            Part::Quoted(text) => return atoms.push(Atom::Quoted(Rc::new(Value::of(text)))),
            Part::Expansion { expansion, quoted } => (&**expansion, *quoted),
        };
        if let (Expansion::Parameter(parameter), Some(arguments), true) =
            (expansion, &state.arguments, quoted)
            && parameter.name == "@"
            && matches!(
                (&parameter.operation, &parameter.subscript),
                (Operation::Value, None)
            )
        {
            let elements = arguments
                .iter()
                .flat_map(|argument| [Atom::Break, Atom::Quoted(Rc::new(argument.clone()))]);
            let has_room = self.judge.spend(
                arguments
                    .iter()
                    .map(|argument| argument.text.len() + 1)
                    .sum(),
                span,
            );
            return atoms.extend(elements.skip(1).take_while(|_| has_room));
        }
        let mut value = self.expansion(expansion, state, span);
        let is_plain = !value.text.contains([' ', '\t', '\n', '*', '?', '[', '\\']);
        match value.known {
            _ if may_be_many(expansion) && value.known > Known::Number => {
                value = Value::some(Known::Words)
            }
            _ if quoted => {}
            Known::Exact if value.text.is_empty() => return atoms.push(Atom::Nothing),
            Known::Exact if !value.text.contains('\\') => {
                let always_splits = |next| {
                    matches!(expansion, Expansion::Command(_)) && matches!(next, ' ' | '\t' | '\n')
                };
                return atoms.extend(value.text.chars().map(|next| {
                    if always_splits(next) {
                        Atom::Break
                    } else {
                        Atom::Loose(next)
                    }
                }));
            }
            Known::Listing if atoms.is_empty() => {
                return atoms.push(Atom::Optional(Rc::new(value)));
            }
            Known::Number if matches!(expansion, Expansion::Arithmetic(_)) => {}
            Known::Number | Known::Name if value.may_be_empty() => {
                return atoms.push(Atom::Optional(Rc::new(value)));
            }
            Known::Number | Known::Name if is_plain => {}
            _ => value = value.split_anyhow(),
        }
        atoms.push(Atom::Quoted(Rc::new(value)));
    }

    fn with_home(&mut self, mut atoms: Vec<Atom>, state: &State, span: Span) -> Vec<Atom> {
        let has_assigned_home = || {
            atoms
                .windows(2)
                .any(|pair| matches!(pair, [Atom::Bare('=' | ':'), Atom::Bare('~')]))
                && atoms.contains(&Atom::Bare('='))
        };
        let (start, replaced) = match atoms.as_slice() {
            [Atom::Bare('~')] | [Atom::Bare('~'), Atom::Bare('/'), ..] => {
                (self.variable("HOME", state, span), 1)
            }
            // Another user's home, or in zsh the path of a program.
            [Atom::Bare('~'), ..] => (Value::unknown(), 1),
            [Atom::Bare('='), next, ..] if !matches!(next, Atom::Bare('=' | '~')) => {
                (Value::unknown(), 1)
            }
            _ if hides_leading_tilde(&atoms) => (Value::unknown(), 0),
            // bash expands `of=~/x`, and zsh does not.
            [Atom::Bare(first), ..] if *first != '-' && has_assigned_home() => {
                (Value::unknown(), 0)
            }
            _ => return atoms,
        };
        atoms.splice(..replaced, [Atom::Quoted(Rc::new(start))]);
        atoms
    }
}

/// zsh keeps an empty choice as a word, and splits a command's output before it looks for braces.
fn differs_in_zsh(choice: &[Atom]) -> bool {
    choice.contains(&Atom::Break) || choice.iter().all(|atom| *atom == Atom::Nothing)
}

/// zsh expands a `~` or `=` that is first only once empty text is gone, as in `$empty~/x`.
fn hides_leading_tilde(atoms: &[Atom]) -> bool {
    let is_empty = |atom: &&Atom| match atom {
        Atom::Quoted(value) => value.text.is_empty(),
        _ => matches!(atom, Atom::Nothing | Atom::Break),
    };
    let empty = atoms.iter().take_while(is_empty).count();
    empty > 0
        && matches!(
            atoms.get(empty..),
            Some([Atom::Bare('~'), ..] | [Atom::Bare('='), _, ..])
        )
}

/// An array keeps its elements apart inside quotes, wherever in the expansion it is named.
fn may_be_many(expansion: &Expansion) -> bool {
    let Expansion::Parameter(parameter) = expansion else {
        return false;
    };
    let holds_many = |word: &Word| {
        word.parts
            .iter()
            .any(|part| matches!(part, Part::Expansion { expansion, .. } if may_be_many(expansion)))
    };
    match &parameter.operation {
        Operation::Default(word) | Operation::Alternative(word) | Operation::Assign(word)
            if holds_many(word) =>
        {
            true
        }
        _ => parameter.is_many(),
    }
}

fn ends_name_at_brace(word: &Word) -> bool {
    word.parts.windows(2).any(|pair| match pair {
        [
            Part::Expansion {
                expansion,
                quoted: false,
            },
            Part::Bare(next),
        ] => matches!(**expansion, Expansion::Parameter(_)) && next.starts_with(['{', ',', '}']),
        _ => false,
    })
}
