//! The parser's place in the text, and the gaps between tokens.

use super::{Parsed, Problem, Refusal};
use crate::Span;
use crate::judge::limits;

/// Reads a text from left to right.
pub(super) struct Parser<'t> {
    text: &'t str,
    pub at: usize,
    depth: usize,
    within: Option<Span>,
}

/// Whether a bare word ends before this character. `None` is the end of the text.
pub(super) fn ends_word(next: Option<char>) -> bool {
    next.is_none_or(|next| next.is_whitespace() || "&(),;{|}".contains(next))
}

/// Whether the character can be in the name of a variable or a member.
pub(super) fn is_name_character(next: char) -> bool {
    next.is_ascii_alphanumeric() || next == '_'
}

impl<'t> Parser<'t> {
    pub(super) fn new(text: &'t str, depth: usize, within: Option<Span>) -> Self {
        Self {
            text,
            at: 0,
            depth,
            within,
        }
    }

    pub(super) fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn peek_second(&self) -> Option<char> {
        self.rest().chars().nth(1)
    }

    pub(super) fn take(&mut self) -> Option<char> {
        self.peek().inspect(|next| self.at += next.len_utf8())
    }

    pub(super) fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let (taken, _) = rest.split_at(rest.find(|next| !fits(next)).unwrap_or(rest.len()));
        self.at += taken.len();
        taken
    }

    /// Takes `token` if it comes next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    /// Takes `token`, which may be on a later line.
    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_lines()?;
        if self.eat(token) {
            Ok(())
        } else {
            self.refuse("a missing bracket or sign")
        }
    }

    /// Skips spaces, comments and escaped line breaks, up to the end of the line.
    pub(super) fn skip_spaces(&mut self) -> Parsed<()> {
        loop {
            self.take_while(|next| matches!(next, ' ' | '\t'));
            if self.eat("<#") {
                let Some(length) = self.rest().find("#>") else {
                    return self.refuse("an unclosed comment");
                };
                self.at += length + 2;
            } else if self.eat("#") {
                let comment = self.take_while(|next| !matches!(next, '\r' | '\n'));
                if comment
                    .get(..8)
                    .is_some_and(|start| start.eq_ignore_ascii_case("requires"))
                {
                    return self.refuse("`#requires`");
                }
            } else if !(self.eat("`\r\n") || self.eat("`\n")) {
                return Ok(());
            }
        }
    }

    /// Skips line breaks too.
    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_spaces()?;
        while self.eat("\n") || self.eat("\r") {
            self.skip_spaces()?;
        }
        Ok(())
    }

    /// The place from `start` up to here.
    pub(super) fn span_from(&self, start: usize) -> Span {
        self.within.unwrap_or(Span {
            start,
            end: self.at,
        })
    }

    pub(super) fn refuse<T>(&self, what: &'static str) -> Parsed<T> {
        Err(Refusal {
            problem: Problem::Unread(what),
            span: self.span_from(self.at),
        })
    }

    /// Reads something one level down, unless that is past the limit.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return Err(Refusal {
                problem: Problem::TooDeep,
                span: self.span_from(self.at),
            });
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}
