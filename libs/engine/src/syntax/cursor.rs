//! The parser's position in the text, and its smallest steps.

use super::redirects::PendingHeredoc;
use super::{Notes, Problem, Refusal};
use crate::Span;
use crate::judge::limits;
use std::collections::BTreeSet;

pub(super) type Parsed<T> = Result<T, Refusal>;

pub(super) struct Parser<'a> {
    /// Cut short while a heredoc's body is being read.
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    pub carrier: Option<Span>,
    pub pending: Vec<PendingHeredoc>,
    pub in_substitution: bool,
    /// Where `((` proved to open two subshells. Trying twice at each level would take exponential
    /// time.
    pub not_arithmetic: BTreeSet<usize>,
    /// The first refusal after which reading could go on.
    pub doubt: Option<Refusal>,
    pub notes: Notes,
}

pub(super) fn ends_word(character: char) -> bool {
    matches!(
        character,
        ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>'
    )
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, depth: usize, carrier: Option<Span>) -> Self {
        Self {
            text,
            at: 0,
            depth,
            carrier,
            pending: Vec::new(),
            in_substitution: false,
            not_arithmetic: BTreeSet::new(),
            doubt: None,
            notes: Notes::default(),
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub(super) fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    /// The next character. A line continuation can split any token, so it is passed over here.
    pub(super) fn peek(&mut self) -> Option<char> {
        while self.rest().starts_with("\\\n") {
            self.at += 2;
        }
        self.rest().chars().next()
    }

    /// Takes the next character as it stands, even a backslash before a newline.
    pub(super) fn take(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        while self.peek().is_some_and(&wanted) {
            taken.extend(self.take());
        }
        taken
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let start = self.at;
        let found = token
            .chars()
            .all(|wanted| self.peek() == Some(wanted) && self.take().is_some());
        if !found {
            self.at = start;
        }
        found
    }

    pub(super) fn sees(&mut self, token: &str) -> bool {
        let start = self.at;
        let found = self.eat(token);
        self.at = start;
        found
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        let start = self.at;
        let found = self.eat(keyword) && !self.sees_word();
        if !found {
            self.at = start;
        }
        found
    }

    pub(super) fn sees_keyword(&mut self, keywords: &[&str]) -> bool {
        let (next, start) = (self.peek(), self.at);
        let found = keywords
            .iter()
            .any(|keyword| keyword.chars().next() == next && self.eat_keyword(keyword));
        self.at = start;
        found
    }

    pub(super) fn sees_word(&mut self) -> bool {
        match self.peek() {
            Some('<') => self.sees("<("),
            Some('>') => self.sees(">("),
            next => next.is_some_and(|character| !ends_word(character)),
        }
    }

    pub(super) fn expect(&mut self, token: &str, described: &'static str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.refuse(Problem::Expected(described)))
        }
    }

    pub(super) fn expect_keyword(&mut self, keyword: &str, described: &'static str) -> Parsed<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(self.refuse(Problem::Expected(described)))
        }
    }

    /// Skips spaces, tabs and a comment.
    pub(super) fn skip_blanks(&mut self) {
        while matches!(self.peek(), Some(' ' | '\t')) {
            self.at += 1;
        }
        if self.peek() == Some('#') {
            let start = self.at;
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            if self.carrier.is_none() {
                self.notes.comments.push(self.span_from(start));
            }
        }
    }

    /// Skips blanks and newlines, reading the heredocs that each newline starts.
    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs()?;
            self.skip_blanks();
        }
        Ok(())
    }

    pub(super) fn span_from(&self, start: usize) -> Span {
        self.carrier.unwrap_or(Span {
            start,
            end: self.at,
        })
    }

    pub(super) fn refuse(&self, problem: Problem) -> Refusal {
        let end = self.at + self.rest().chars().next().map_or(0, char::len_utf8);
        Refusal {
            problem,
            span: self.carrier.unwrap_or(Span {
                start: self.at,
                end,
            }),
        }
    }

    /// Refuses the text but reads on as bash would, so that a blocked command further on is still
    /// seen.
    pub(super) fn doubt(&mut self, about: &'static str) {
        self.doubt = self.doubt.or(Some(self.refuse(Problem::Ambiguous(about))));
    }

    pub(super) fn note_bashism(&mut self, start: usize) {
        self.notes.bashism = self.notes.bashism.or(Some(self.span_from(start)));
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return Err(self.refuse(Problem::TooDeep));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
