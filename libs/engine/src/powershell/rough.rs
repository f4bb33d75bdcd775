//! Looks for blocked commands in a text that the parser refused. It cuts the text wherever a command
//! could start, and so can only add objections.

use super::PowerShell;
use super::syntax::ast::{Element, Expression, Form, Part, Quoting};
use super::syntax::{is_double_quote, is_single_quote};
use crate::Span;
use crate::judge::Judging;
use std::mem;

impl PowerShell<'_, '_> {
    pub(super) fn roughly(&mut self, text: &str, span: Span) {
        for words in commands(text) {
            // What is assigned may be a command.
            let is_name = |word: &&String| {
                !word.starts_with(['$', '[', '='])
                    && !matches!(word.as_str(), "." | "+=" | "in" | "return")
            };
            let mut words = words.iter().skip_while(|word| !is_name(word));
            if let Some(name) = words.next() {
                let elements: Vec<_> = words
                    .filter(|word| *word != "--%")
                    .map(|word| element(word, span))
                    .collect();
                self.deeper(span, |shell| {
                    shell.named_command(name, &elements, None, span)
                });
            }
        }
    }
}

fn element(word: &str, span: Span) -> Element {
    let is_name = |name: &&str| name.starts_with(char::is_alphabetic);
    match word.strip_prefix(['-', '–', '—', '―']).filter(is_name) {
        Some(name) => Element::Parameter {
            name: name.trim_end_matches(":$true").to_owned(),
            value: None,
            span,
        },
        None => Element::Argument(Expression {
            form: Form::Text(vec![Part::Literal(word.to_owned())], Quoting::Quoted),
            span,
        }),
    }
}

/// The words of each stretch of the text that could be a command.
fn commands(text: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut closes: Option<fn(char) -> bool> = None;
    // For each parenthesis that is open, the quote that it lies in.
    let mut outer = Vec::new();
    let mut characters = text.chars().chain(['\n']).peekable();
    while let Some(next) = characters.next() {
        let expands = closes.is_none_or(|closes| closes('"'));
        let opens = next == '(' && expands && (closes.is_none() || word.ends_with('$'));
        match closes {
            _ if next == '`' && expands => {
                word.extend(characters.next().filter(|escaped| !escaped.is_whitespace()))
            }
            Some(quote) if quote(next) => closes = None,
            Some(_) if !opens => word.push(next),
            None if is_single_quote(next) => closes = Some(is_single_quote),
            None if is_double_quote(next) => closes = Some(is_double_quote),
            None if next == '#' && word.is_empty() => {
                while characters.next_if(|next| !"\r\n".contains(*next)).is_some() {}
            }
            _ if next.is_whitespace()
                || "&();{|}".contains(next)
                || (next == '=' && word.starts_with('$')) =>
            {
                words.extend(Some(mem::take(&mut word)).filter(|word| !word.is_empty()));
                if !next.is_whitespace() || "\r\n".contains(next) {
                    commands.push(mem::take(&mut words));
                }
                if opens {
                    outer.push(closes.take());
                } else if next == ')' {
                    closes = outer.pop().flatten();
                }
            }
            _ => word.push(next),
        }
    }
    commands.push(words);
    commands
}
