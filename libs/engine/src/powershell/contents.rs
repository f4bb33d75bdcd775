//! Takes the contents of files out of a command, so that they are not stored.

use super::cmdlets;
use super::syntax::ast::{Accessor, Element, Expression, Form, Part, Source, Stage, Statement};
use super::syntax::parse;
use crate::Span;
use crate::judge::limits;
use crate::list::has;
use crate::syntax::strip::{OMITTED, cut};
use std::borrow::Cow;

/// The cmdlets that write their input or their `-Value` to a file.
const WRITERS: &str = "Add-Content New-Item Out-File Set-Content Tee-Object";

/// Omits here-strings, and the texts that are sent to a file. A text with a command in it stays.
pub(crate) fn without_contents(command: &str) -> Cow<'_, str> {
    let block = (command.len() <= limits::COMMAND_BYTES).then(|| parse(command, 0, None).ok());
    let mut contents = Contents {
        command,
        spans: Vec::new(),
    };
    match block.flatten() {
        Some(block) => contents.block(&block),
        // Without a tree, all that follows the start of a here-string has to go.
        None => {
            let starts = ["@'", "@\""]
                .into_iter()
                .filter_map(|start| command.find(start));
            contents.spans.extend(starts.map(|start| Span {
                start: start + 2,
                end: command.len(),
            }));
        }
    }
    cut(command, contents.spans, OMITTED)
}

/// The places of the texts to omit.
struct Contents<'c> {
    command: &'c str,
    spans: Vec<Span>,
}

impl Contents<'_> {
    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Chain(first, rest) => {
                rest.iter()
                    .map(|(_, stages)| stages)
                    .chain([first])
                    .for_each(|stages| self.pipeline(stages));
            }
            Statement::Assignment { value, .. } => self.statement(value),
            Statement::Branches(parts) | Statement::Try(parts) | Statement::Loop(_, parts) => {
                parts.iter().for_each(|part| self.block(part))
            }
            Statement::ForEach { body, .. } | Statement::Function(body, _) => self.block(body),
            Statement::Jump(_) => {}
        }
    }

    fn pipeline(&mut self, stages: &[Stage]) {
        let mut is_stored = false;
        for stage in stages.iter().rev() {
            is_stored |= stage.redirects.iter().any(|file| !file.is_variable("null"));
            let command = match &stage.source {
                Source::Expression(expression) => return self.text(expression, is_stored),
                Source::Command(command) => command,
            };
            let name = cmdlets::usual_name(command.name.literal().unwrap_or_default(), true);
            if let Some(cmdlet) = cmdlets::find(name, true) {
                is_stored |= has(WRITERS, cmdlet.name);
                let bound = cmdlet.bind(&command.elements).bound.into_iter();
                let values = bound
                    .filter(|(name, _)| has("InputObject Value", name))
                    .filter_map(|(_, value)| value);
                values.for_each(|value| self.text(value, is_stored));
            }
            command
                .elements
                .iter()
                .filter_map(Element::value)
                .for_each(|value| self.text(value, false));
        }
    }

    fn text(&mut self, expression: &Expression, is_stored: bool) {
        let Span { start, end } = expression.span;
        let text = self.command.get(start..end).unwrap_or_default();
        let runs = |part: &Part| {
            matches!(
                part,
                Part::Expansion(Expression {
                    form: Form::Group(_),
                    ..
                })
            )
        };
        match &expression.form {
            Form::Text(parts, _) if parts.iter().any(runs) => {}
            // The first and last lines stay, so that the command still parses.
            Form::Text(..) if text.starts_with('@') => {
                let lines = text.find('\n').zip(text.rfind('\n'));
                self.spans.extend(lines.map(|(first, last)| Span {
                    start: start + first + 1,
                    end: start + last,
                }));
            }
            Form::Text(..) if is_stored => {
                let quote =
                    usize::from(text.starts_with(['\'', '"']) && text.ends_with(['\'', '"']));
                self.spans.push(Span {
                    start: start + quote,
                    end: end - quote,
                });
            }
            Form::List(items) => items.iter().for_each(|item| self.text(item, is_stored)),
            Form::ScriptBlock(block) | Form::Group(block) | Form::Array(block) => self.block(block),
            Form::Access(_, accessors) => accessors.iter().for_each(|accessor| {
                if let Accessor::Member {
                    arguments: Some(arguments),
                    name,
                    ..
                } = accessor
                {
                    let writes = name.starts_with("writeall") || name.starts_with("appendall");
                    arguments
                        .iter()
                        .skip(1)
                        .for_each(|argument| self.text(argument, writes));
                }
            }),
            _ => {}
        }
    }
}
