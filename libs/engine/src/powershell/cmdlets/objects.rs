//! Cmdlets that only work on objects, and the script blocks that they run.

use super::{Call, Kind, holds_block};
use crate::judge::Judging;
use crate::powershell::PowerShell;
use crate::powershell::data::Data;
use crate::powershell::members::is_harmless_member;
use crate::powershell::syntax::ast::{Expression, Form, Source, Statement};
use crate::values::Value;
use crate::{Cause, Effect};

impl PowerShell<'_, '_> {
    pub(super) fn compute(&mut self, call: &Call) -> Data {
        self.judge.note(
            Effect::run(call.cmdlet.name),
            Cause::KnownProgram,
            call.span,
        );
        let objects = call.objects();
        let made = call
            .cmdlet
            .runs_blocks()
            .then(|| self.selectors(call, &objects))
            .flatten();
        let with_made = |rest: Data| made.as_ref().map_or(rest.clone(), |made| made.with(&rest));
        match call.cmdlet.kind {
            Kind::Rearranges => call
                .given
                .iter()
                .fold(objects.vaguely(), |all, given| all.with(&given.value)),
            Kind::Describes => Data::Any,
            Kind::Filters => objects.some_items(),
            Kind::Groups => with_made(objects.vaguely()),
            Kind::Selects => with_made(select(call, &objects)),
            Kind::ForEach => made.unwrap_or(Data::Plain),
            Kind::Echoes => objects.some_items(),
            Kind::JoinsPath => joined_path(call),
            _ => Data::Plain,
        }
    }

    /// Judges the arguments that are code, and gives what they put out if there are any.
    fn selectors(&mut self, call: &Call, objects: &Data) -> Option<Data> {
        let arguments = call
            .given
            .iter()
            .filter(|given| given.name != "InputObject");
        let round = |shell: &mut Self| {
            let outputs = arguments.clone().filter_map(|given| {
                let expression = given.expression?;
                let member = given
                    .value
                    .exact()
                    .map(str::to_lowercase)
                    .filter(|name| is_harmless_member(name));
                match (call.cmdlet.kind, given.name) {
                    // These two run with no object at hand.
                    (Kind::ForEach, "Begin" | "End") if holds_block(expression) => {
                        Some(shell.selector(expression, &Data::Any))
                    }
                    (Kind::ForEach, "Process")
                        if call.given.iter().filter(|it| it.name == "Process").count() > 1
                            || matches!(expression.form, Form::List(_)) =>
                    {
                        shell.unproved("several arguments of `ForEach-Object`", expression.span);
                        Some(shell.selector(expression, &Data::Any))
                    }
                    _ if holds_block(expression) => Some(shell.selector(expression, objects)),
                    (Kind::ForEach, "Process" | "MemberName") if member.is_some() => {
                        member.map(|name| objects.property(&name))
                    }
                    (Kind::ForEach, "Process" | "MemberName") => {
                        shell.unproved("a .NET member that is not known", expression.span);
                        Some(Data::Any)
                    }
                    _ if given.value == Data::Any && given.name != "Value" => {
                        shell.unproved("a value that may be a script block", expression.span);
                        Some(Data::Any)
                    }
                    _ => None,
                }
            });
            outputs.reduce(|all, next| all.with(&next))
        };
        if arguments.clone().count() > 1 {
            self.repeatedly(call.span, round)
        } else {
            round(self)
        }
    }

    /// Judges a script block or a calculated property for each of the objects.
    pub(in crate::powershell) fn selector(
        &mut self,
        expression: &Expression,
        objects: &Data,
    ) -> Data {
        let span = expression.span;
        match &expression.form {
            Form::ScriptBlock(body) => {
                let outer = self.scope.variables.get("_").cloned().unwrap_or(Data::Any);
                let outputs = objects.items().into_iter().map(|item| {
                    self.repeatedly(span, |shell| {
                        shell.store("_".to_owned(), item.clone(), span);
                        shell.block(body).some_items()
                    })
                });
                let output = outputs.reduce(|all, next| all.with(&next));
                self.store("_".to_owned(), outer, span);
                output.unwrap_or(Data::Plain)
            }
            Form::List(items) => items.iter().fold(Data::Plain, |all, item| {
                all.with(&self.selector(item, objects))
            }),
            Form::Table(entries) => entries.iter().fold(Data::Plain, |all, (key, value)| {
                self.value(key);
                let output = match lone_expression(value) {
                    Some(inner) => self
                        .deeper(span, |shell| shell.selector(inner, objects))
                        .unwrap_or(Data::Any),
                    None => self.statement(value).with(objects),
                };
                all.with(&output)
            }),
            _ => match self.value(expression) {
                Data::Text(name) => objects.property(&name.text.to_lowercase()).vaguely(),
                other => other.with(objects),
            },
        }
    }
}

fn lone_expression(statement: &Statement) -> Option<&Expression> {
    match statement {
        Statement::Chain(stages, rest) if rest.is_empty() => match stages.as_slice() {
            [only] if only.redirects.is_empty() => match &only.source {
                Source::Expression(expression) => Some(expression),
                Source::Command(_) => None,
            },
            _ => None,
        },
        _ => None,
    }
}

/// What `Select-Object` gives, besides its calculated properties.
fn select(call: &Call, objects: &Data) -> Data {
    let property = |name: &Value| {
        name.exact().map_or(objects.vaguely(), |name| {
            objects.property(&name.to_lowercase())
        })
    };
    match (call.value("ExpandProperty"), call.value("Property")) {
        (None, None) if !call.has("ExcludeProperty") => objects.some_items(),
        (Some(Data::Text(name)), None) => property(name).some_items(),
        (None, Some(names)) => names
            .words()
            .iter()
            .fold(Data::Plain, |all, name| all.with(&property(name))),
        _ => objects.vaguely(),
    }
}

/// What `Join-Path` gives. It fails for an empty path, or a drive that does not exist.
fn joined_path(call: &Call) -> Data {
    let part = |name| match call.value(name)? {
        Data::Text(text) | Data::Location(text) => text.exact().filter(|text| !text.is_empty()),
        _ => None,
    };
    match (part("Path"), part("ChildPath")) {
        (Some(parent), Some(child))
            if call.given.len() == 2
                && call.input.is_none()
                && !parent.get(2..).unwrap_or_default().contains(':') =>
        {
            let (parent, child) = (
                parent.trim_end_matches(['/', '\\']),
                child.trim_start_matches(['/', '\\']),
            );
            Data::Text(Value::of(format!("{parent}/{child}").replace('\\', "/")))
        }
        _ => Data::Plain,
    }
}
