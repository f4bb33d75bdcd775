//! Redirects and heredocs.

use super::ast::{Descriptor, Part, Redirect, Target, Word};
use super::cursor::{Parsed, Parser};
use super::quotes::Within;
use super::words::Parts;
use super::{Problem, is_name, is_name_char};
use crate::Span;
use std::cell::OnceCell;
use std::mem;
use std::rc::Rc;

pub(super) struct PendingHeredoc {
    delimiter: String,
    strips_tabs: bool,
    expands: bool,
    body: Rc<OnceCell<Word>>,
}

type Build = fn(Word) -> Target;

/// Longer operators come before their prefixes.
const OPERATORS: &[(&str, u32, Build)] = &[
    ("<<<", 0, Target::HereString),
    ("<>", 0, Target::ReadWrite),
    ("<&", 0, Target::Duplicate),
    ("<", 0, Target::Read),
    (">>", 1, Target::Write),
    (">|", 1, Target::Write),
    (">&", 1, Target::Duplicate),
    (">", 1, Target::Write),
];

impl Parser<'_> {
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        if !matches!(self.peek(), Some('<' | '>' | '&' | '{' | '0'..='9')) {
            return Ok(None);
        }
        let start = self.at;
        let written = self.descriptor();
        if self.sees_word() || !matches!(self.peek(), Some('<' | '>')) {
            self.at = start;
            return Ok(None);
        }
        match &written {
            Some(Descriptor::Number(10..)) => self.doubt("a descriptor above 9"),
            Some(Descriptor::Outputs | Descriptor::Named(_)) => self.note_bashism(start),
            _ => {}
        }
        let appends = self.sees(">>");
        let (default, target) = self.redirect_target()?;
        let descriptor = written.unwrap_or(Descriptor::Number(default));
        if descriptor == Descriptor::Outputs
            && (!matches!(target, Target::Write(_)) || self.since(start).contains(">|"))
        {
            return Err(self.refuse(Problem::Unexpected));
        }
        Ok(Some(Redirect {
            descriptor,
            target,
            appends,
            span: self.span_from(start),
        }))
    }

    /// Reads what may stand before a redirect's operator.
    fn descriptor(&mut self) -> Option<Descriptor> {
        let start = self.at;
        let descriptor = if self.sees("&>") && self.eat("&") {
            Some(Descriptor::Outputs)
        } else if self.eat("{") {
            let name = self.take_while(is_name_char);
            if self.sees("[") && self.run_is_subscripted_descriptor() {
                self.doubt("a descriptor stored in an array");
            }
            (is_name(&name) && self.eat("}")).then_some(Descriptor::Named(name))
        } else {
            self.take_while(|digit| digit.is_ascii_digit())
                .parse()
                .ok()
                .map(Descriptor::Number)
        };
        if descriptor.is_none() {
            self.at = start;
        }
        descriptor
    }

    fn run_is_subscripted_descriptor(&mut self) -> bool {
        self.run_before(|next| matches!(next, '<' | '>' | '\n' | '{'))
            .ends_with("]}")
    }

    fn redirect_target(&mut self) -> Parsed<(u32, Target)> {
        if !self.sees("<<<") && self.eat("<<") {
            return Ok((0, self.heredoc()?));
        }
        let operator = OPERATORS.iter().find(|(operator, ..)| self.eat(operator));
        let &(_, default, build) = operator.ok_or(self.refuse(Problem::Unexpected))?;
        if self.sees("!") {
            self.doubt("`>!`");
        }
        self.skip_blanks();
        let word = self.word()?;
        let touches_operator = matches!(self.peek(), Some('<' | '>'));
        let target = build(word);
        let ambiguous = match &target {
            // bash takes `>&-x` as a close and an argument.
            Target::Duplicate(word) => word
                .literal()
                .is_none_or(|text| text.len() > 1 && text.starts_with('-')),
            // `> 2>f` is an error in bash, and `<1-5>` a glob in zsh.
            Target::Read(word)
            | Target::Write(word)
            | Target::ReadWrite(word)
            | Target::HereString(word) => {
                let numeric = |text: &str| {
                    text.chars()
                        .all(|next| next.is_ascii_digit() || next == '-')
                };
                touches_operator
                    && word
                        .bare()
                        .is_some_and(|text| numeric(text) || text.starts_with('{'))
            }
            Target::Heredoc(_) => false,
        };
        if ambiguous {
            self.doubt("this redirect's target");
        }
        Ok((default, target))
    }

    fn heredoc(&mut self) -> Parsed<Target> {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let start = self.at;
        let word = self.word()?;
        let literal = word
            .literal()
            .filter(|text| !text.contains(['\n', '$']) && !self.since(start).contains('$'));
        if literal.is_none()
            || matches!(self.peek(), Some('<' | '>'))
                && word.bare().is_some_and(|text| !is_name(text))
        {
            self.doubt("this heredoc's delimiter");
        }
        let written = self.since(start).replace("\\\n", "");
        let expands = !written.contains(['\'', '"', '\\']);
        let delimiter = word
            .literal()
            .unwrap_or_else(|| written.replace(['\'', '"', '\\'], ""));
        let body = Rc::new(OnceCell::new());
        self.pending.push(PendingHeredoc {
            delimiter,
            strips_tabs,
            expands,
            body: Rc::clone(&body),
        });
        Ok(Target::Heredoc(body))
    }

    pub(super) fn read_heredocs(&mut self) -> Parsed<()> {
        for heredoc in mem::take(&mut self.pending) {
            let start = self.at;
            let end = self.skip_body(&heredoc);
            if self.carrier.is_none() {
                self.notes.heredoc_bodies.push(Span { start, end });
            }
            let (whole, after) = (self.text, self.at);
            (self.text, self.at) = (whole.get(..end).unwrap_or_default(), start);
            let body = self.heredoc_body(&heredoc);
            (self.text, self.at) = (whole, after);
            match body {
                Ok(body) => _ = heredoc.body.set(body),
                Err(refusal) if refusal.problem == Problem::TooDeep => return Err(refusal),
                Err(refusal) => self.doubt = self.doubt.or(Some(refusal)),
            }
        }
        Ok(())
    }

    /// Moves past the delimiter's line and returns where the body ends.
    fn skip_body(&mut self, heredoc: &PendingHeredoc) -> usize {
        while !self.rest().is_empty() {
            let start = self.at;
            let (line, joined) = self.body_line(heredoc.expands);
            let stripped = if heredoc.strips_tabs {
                line.trim_start_matches('\t')
            } else {
                &line
            };
            let Some(after) = stripped.strip_prefix(&heredoc.delimiter) else {
                continue;
            };
            if after.is_empty() {
                if joined {
                    self.doubt("a heredoc's delimiter split over lines");
                }
                return start;
            }
            // Inside a substitution bash also stops at a line that starts with the delimiter and
            // holds a `)`.
            if self.in_substitution && after.contains(')') {
                self.at = if joined {
                    start
                } else {
                    start + line.len() - after.len()
                };
                self.doubt("a `)` on the line that ends a heredoc");
                return start;
            }
        }
        self.at
    }

    /// The next line, and whether continuations joined it from several.
    fn body_line(&mut self, joins: bool) -> (String, bool) {
        let (mut line, mut joined) = (String::new(), false);
        loop {
            let piece = self.run_before(|next| next == '\n');
            line.push_str(piece);
            let backslashes = piece.len() - piece.trim_end_matches('\\').len();
            if self.take().is_none() || !joins || backslashes.is_multiple_of(2) {
                return (line, joined);
            }
            line.pop();
            joined = true;
        }
    }

    fn heredoc_body(&mut self, heredoc: &PendingHeredoc) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Parts::default());
        if !heredoc.expands {
            parts.push_str(self.run_before(|_| false), true);
        }
        while self.peek().is_some() {
            self.quoted_run(&mut parts, Within::Heredoc)?;
        }
        if heredoc.strips_tabs {
            strip_leading_tabs(&mut parts);
        }
        Ok(self.finish(parts, start))
    }
}

fn strip_leading_tabs(parts: &mut Parts) {
    let mut at_line_start = true;
    for part in &mut parts.0 {
        match part {
            Part::Quoted(text) => text.retain(|character| {
                let stripped = at_line_start && character == '\t';
                at_line_start = stripped || character == '\n';
                !stripped
            }),
            _ => at_line_start = false,
        }
    }
}
