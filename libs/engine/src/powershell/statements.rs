//! Follows statements down every branch.

use super::PowerShell;
use super::data::Data;
use super::scope::STATEMENT_COST;
use super::syntax::ast::{Connector, Pipeline, Statement, Variable};
use crate::Span;
use crate::judge::Judging;

impl PowerShell<'_, '_> {
    /// Judges statements in turn, and gives what they put out.
    pub(super) fn block(&mut self, block: &[Statement]) -> Data {
        let mut output: Option<Data> = None;
        for (position, statement) in block.iter().enumerate() {
            let next = self.proven_if(position + 1 == block.len(), |shell| {
                shell.statement(statement)
            });
            output = Some(output.map_or(next.clone(), |output| output.with(&next)));
        }
        output.unwrap_or(Data::Plain)
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Data {
        if !self.judge.spend(STATEMENT_COST, Span::default()) {
            return Data::Any;
        }
        self.judge.progress.success.may_hide_failure |= self.has_exit_code;
        let output = self.deeper(Span::default(), |shell| match statement {
            Statement::Chain(first, rest) => shell.chain(first, rest),
            Statement::Assignment {
                target,
                updates,
                value,
            } => {
                let value = shell.unproven(|shell| shell.statement(value));
                shell.assign(target, &value, *updates);
                // In parentheses, an assignment has its value.
                value.vaguely()
            }
            Statement::Branches(parts) => shell.each_perhaps(parts),
            Statement::Try(parts) => {
                let (body, handlers) = parts.split_at(1);
                let output = shell.each_perhaps(body);
                // In `catch`, `$_` is the error.
                shell.store("_".to_owned(), Data::Any, Span::default());
                output.with(&shell.each_perhaps(handlers))
            }
            Statement::Loop(first, parts) => {
                shell.unproven(|shell| shell.block(first));
                shell.repeatedly(Span::default(), |shell| shell.each_perhaps(parts))
            }
            Statement::ForEach {
                variable,
                items,
                body,
            } => {
                let items = shell.unproven(|shell| shell.statement(items));
                shell.for_each(variable, &items, body)
            }
            Statement::Jump(value) => {
                shell.judge.progress.success.may_hide_failure = true;
                value
                    .as_ref()
                    .map_or(Data::Plain, |value| shell.statement(value).some_items())
            }
            Statement::Function(body, span) => {
                shell.unproved("a function", *span);
                shell.perhaps(|shell| shell.block(body));
                Data::Plain
            }
        });
        output.unwrap_or(Data::Any)
    }

    fn each_perhaps(&mut self, parts: &[Vec<Statement>]) -> Data {
        parts.iter().fold(Data::Plain, |output, part| {
            output.with(&self.perhaps(|shell| shell.block(part)))
        })
    }

    /// Judges `body` with each of the items in the variable.
    pub(super) fn for_each(
        &mut self,
        variable: &Variable,
        items: &Data,
        body: &[Statement],
    ) -> Data {
        let outputs = items.items().into_iter().map(|item| {
            self.repeatedly(variable.span, |shell| {
                shell.bind(variable, item.clone());
                shell.block(body).some_items()
            })
        });
        outputs
            .reduce(|all, next| all.with(&next))
            .unwrap_or(Data::Plain)
    }

    fn chain(&mut self, first: &Pipeline, rest: &[(Connector, Pipeline)]) -> Data {
        if rest.is_empty() {
            return self.pipeline(first);
        }
        let has_or = rest
            .iter()
            .any(|(connector, _)| *connector == Connector::Or);
        let output = self
            .proven_if(!has_or, |shell| shell.pipeline(first))
            .vaguely();
        let step = |shell: &mut Self, output: Data, (_, pipeline): &(Connector, Pipeline)| {
            output.with(&shell.pipeline(pipeline))
        };
        if has_or {
            return rest.iter().fold(output, |output, next| {
                self.perhaps(|shell| step(shell, output, next))
            });
        }
        // If the whole chain succeeds, each part of it has run.
        self.or_not(|shell| {
            rest.iter()
                .fold(output, |output, next| step(shell, output, next))
        })
    }
}
