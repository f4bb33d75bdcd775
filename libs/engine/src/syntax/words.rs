//! Words: runs of bare text, quotes and expansions.

use super::Problem;
use super::ast::{Expansion, Part, Word};
use super::cursor::{Parsed, Parser, ends_word};

/// A word under construction, which keeps neighbouring text in one part.
#[derive(Default)]
pub(super) struct Parts(pub Vec<Part>);

impl Parts {
    pub(super) fn push(&mut self, character: char, quoted: bool) {
        self.push_str(character.encode_utf8(&mut [0; 4]), quoted);
    }

    pub(super) fn push_str(&mut self, text: &str, quoted: bool) {
        match (self.0.last_mut(), quoted) {
            (Some(Part::Bare(last)), false) | (Some(Part::Quoted(last)), true) => {
                last.push_str(text)
            }
            (_, false) => self.0.push(Part::Bare(text.to_owned())),
            (_, true) => self.0.push(Part::Quoted(text.to_owned())),
        }
    }

    pub(super) fn expand(&mut self, expansion: Expansion, quoted: bool) {
        self.0.push(Part::Expansion {
            expansion: Box::new(expansion),
            quoted,
        });
    }
}

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Parsed<Word> {
        if self.sees_word() {
            self.optional_word()
        } else {
            Err(self.refuse(Problem::Expected("a word")))
        }
    }

    pub(super) fn optional_word(&mut self) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Parts::default());
        while self.sees_word() {
            let plain = self.run_before(|next| {
                ends_word(next) || matches!(next, '\\' | '\'' | '"' | '`' | '$')
            });
            if plain.is_empty() {
                self.unquoted_piece(&mut parts)?;
            } else {
                parts.push_str(plain, false);
            }
        }
        Ok(self.finish(parts, start))
    }

    /// The right side of `=~`, where `|` and anything in parentheses belong to the word.
    pub(super) fn regex_word(&mut self) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Parts::default());
        let mut open = 0_usize;
        if self.sees("=(") {
            self.doubt("`=(`, which runs a command in zsh");
        }
        while let Some(next) = self.peek() {
            if self.sees("(#q") {
                self.doubt("a glob qualifier");
            }
            match next {
                '(' => open += 1,
                ')' if open > 0 => open -= 1,
                '|' => {}
                _ if open == 0 && ends_word(next) => break,
                _ => {}
            }
            self.unquoted_piece(&mut parts)?;
        }
        if open > 0 || parts.0.is_empty() {
            return Err(self.refuse(Problem::Expected("a whole regular expression")));
        }
        Ok(self.finish(parts, start))
    }

    pub(super) fn finish(&self, parts: Parts, start: usize) -> Word {
        Word {
            parts: parts.0,
            span: self.span_from(start),
        }
    }

    /// Reads one character, quote or expansion outside double quotes.
    pub(super) fn unquoted_piece(&mut self, parts: &mut Parts) -> Parsed<()> {
        match self.take() {
            Some('\\') => parts.push(self.take().unwrap_or('\\'), true),
            Some('\'') => parts.push_str(self.single_quoted()?, true),
            Some('"') => self.double_quoted(parts)?,
            Some('`') => parts.expand(self.backquoted(false)?, false),
            Some('$') => self.dollar(parts, false)?,
            Some('<' | '>') if self.eat("(") => {
                parts.expand(Expansion::Process(self.substitution()?), false)
            }
            Some(character) => parts.push(character, false),
            None => return Err(self.refuse(Problem::Expected("a word"))),
        }
        Ok(())
    }
}

impl<'a> Parser<'a> {
    /// Takes the text up to the first special character, in one step.
    pub(super) fn run_before(&mut self, special: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().find(special).unwrap_or(self.rest().len());
        self.since(start)
    }
}
