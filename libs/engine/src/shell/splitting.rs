//! Splits expanded words into arguments, in each way that a shell may.

use super::Shell;
use super::fields::{Atom, Expanded};
use crate::Span;
use crate::judge::paths::Directory;
use crate::values::{Argument, Known, Value};
use std::mem;

/// The ways in which one list of words may come out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Bash,
    Zsh,
    OptionalsEmpty,
}

impl Shell<'_, '_> {
    /// Every list of arguments that these words may come to.
    pub(super) fn argument_lists(
        &mut self,
        words: &[Expanded],
        directory: Option<&Directory>,
    ) -> Vec<Vec<Argument>> {
        let any_atom = |wanted: fn(&Atom) -> bool| {
            words
                .iter()
                .any(|word| matches!(word, Expanded::Choices(choices, _) if choices.iter().flatten().any(wanted)))
        };
        let mut argument_lists = vec![self.arguments(words, Way::Bash, directory)];
        if any_atom(|atom| matches!(atom, Atom::Loose(' ' | '\t' | '\n' | '*' | '?' | '['))) {
            // Unsplit, a whole command line is the name of no program.
            let arguments = self.arguments(words, Way::Zsh, directory);
            let starts_loose = matches!(words.first(), Some(Expanded::Choices(..)));
            if !(starts_loose
                && arguments
                    .first()
                    .is_some_and(|name| name.text.contains(' ') && !name.text.contains('/')))
            {
                argument_lists.push(arguments);
            }
        }
        if any_atom(|atom| matches!(atom, Atom::Optional(_))) {
            argument_lists.push(self.arguments(words, Way::OptionalsEmpty, directory));
        }
        argument_lists
    }

    fn arguments(
        &mut self,
        words: &[Expanded],
        way: Way,
        directory: Option<&Directory>,
    ) -> Vec<Argument> {
        let mut arguments = Vec::with_capacity(words.len());
        for word in words {
            match word {
                Expanded::Plain(argument) => arguments.push(argument.clone()),
                Expanded::Choices(choices, span) => {
                    let splits = |atom: &Atom| match atom {
                        Atom::Loose(' ' | '\t' | '\n') => way != Way::Zsh,
                        _ => *atom == Atom::Break,
                    };
                    for field in choices.iter().flat_map(|atoms| atoms.split(splits)) {
                        self.add_field(field, way, &mut arguments, directory, *span);
                    }
                }
            }
        }
        let bytes = arguments
            .iter()
            .map(|argument| argument.text.len() + 1)
            .sum();
        let span = arguments
            .first()
            .map(|first| first.span)
            .unwrap_or_default();
        if self.judge.spend(bytes, span) {
            arguments
        } else {
            Vec::new()
        }
    }

    fn add_field(
        &mut self,
        field: &[Atom],
        way: Way,
        arguments: &mut Vec<Argument>,
        directory: Option<&Directory>,
        span: Span,
    ) {
        let vanishes = |atom: &Atom| {
            *atom == Atom::Nothing
                || (way == Way::OptionalsEmpty && matches!(atom, Atom::Optional(_)))
        };
        if field.iter().all(vanishes) {
            return;
        }
        if let [Atom::Optional(listing)] = field
            && listing.known == Known::Listing
        {
            let path = |path| Argument {
                unordered: true,
                ..Argument::new(path, span)
            };
            // Any of them may be the first.
            let paths = listing.listed_paths().chain(listing.listed_paths().take(1));
            return arguments.extend(paths.map(path));
        }
        let (mut value, mut pattern) = (Value::of(""), String::new());
        let (mut run, mut is_glob) = (String::new(), false);
        for atom in field {
            match atom {
                Atom::Bare(character) | Atom::Loose(character) => {
                    let is_wild = "*?[]!^-".contains(*character)
                        && !(way == Way::Zsh && matches!(atom, Atom::Loose(_)));
                    is_glob |= is_wild && "*?[".contains(*character);
                    pattern.extend(
                        (!is_wild && "*?[]!^-\\".contains(*character))
                            .then_some('\\')
                            .into_iter()
                            .chain([*character]),
                    );
                    run.push(*character);
                }
                Atom::Quoted(part) | Atom::Optional(part) => {
                    value.append(&Value::of(mem::take(&mut run)));
                    value.append(part);
                    if part.known == Known::Listing {
                        value.known = Known::Words;
                    }
                    pattern.push_str(&escaped(&part.text));
                }
                Atom::Break | Atom::Nothing => {}
            }
        }
        value.append(&Value::of(run));
        if !is_glob || matches!(value.text.as_str(), "[" | "[[") {
            arguments.push(Argument::new(value, span));
        } else {
            arguments.extend(self.glob(&pattern, value, directory, span));
        }
    }
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|character| {
            "*?[]!^-\\"
                .contains(character)
                .then_some('\\')
                .into_iter()
                .chain([character])
        })
        .collect()
}
