//! The values of expressions.

use super::PowerShell;
use super::data::Data;
use super::syntax::ast::{Expression, Form, Part, Statement};
use crate::judge::Judging;
use crate::list::has;
use crate::values::Value;

/// Converting a value to any other type may run a constructor, and some of those open a file.
const PLAIN_TYPES: &str = "array bool byte char datetime decimal double float hashtable int int32 int64 long object \
    ordered pscustomobject psobject regex string timespan version void";
/// Operators that give strings or truth values, whatever they are given.
const TEXT_OPERATORS: &str =
    "and contains f in is isnot join notcontains notin or replace split xor";

/// Whether a value may be converted to this type.
pub(super) fn is_plain_type(name: &str) -> bool {
    has(PLAIN_TYPES, name.trim_end_matches("[]"))
}

impl PowerShell<'_, '_> {
    /// Judges an expression, and gives its value.
    pub(super) fn value(&mut self, expression: &Expression) -> Data {
        if !self.judge.spend(8, expression.span) {
            return Data::Any;
        }
        self.unproven(|shell| shell.evaluate(expression))
    }

    fn evaluate(&mut self, expression: &Expression) -> Data {
        let span = expression.span;
        match &expression.form {
            Form::Text(parts, _) => {
                let mut text = Value::of("");
                for part in parts {
                    let next = match part {
                        Part::Literal(literal) => Value::of(literal),
                        Part::Expansion(inner) => self.value(inner).text(),
                    };
                    if !self.judge.spend(next.text.len(), span) {
                        return Data::Plain;
                    }
                    text.append(&next);
                }
                Data::Text(text)
            }
            Form::Number => Data::Number,
            Form::Variable(variable) => self.read(variable),
            Form::Splat(_) => {
                self.unproved("parameters that come from a variable", span);
                Data::Any
            }
            Form::List(items) => Data::array(
                &items
                    .iter()
                    .map(|item| self.value(item))
                    .collect::<Vec<_>>(),
            ),
            Form::Group(block) => self.group(block),
            Form::Array(block) => match self.group(block) {
                text @ Data::Text(_) => Data::array(&[text]),
                texts @ Data::Texts(_) => texts,
                other => other.some_items(),
            },
            Form::Table(entries) => entries.iter().fold(Data::Plain, |all, (key, value)| {
                all.with(&self.value(key)).with(&self.statement(value))
            }),
            Form::ScriptBlock(body) => {
                self.unproved("a script block that may run anywhere", span);
                self.perhaps(|shell| shell.block(body));
                Data::Any
            }
            // A type as a value could be given to `-as`.
            Form::Type(_) => Data::Any,
            Form::Cast(name, inner) => {
                let value = self.value(inner);
                if !is_plain_type(name) {
                    self.unproved("a .NET type that is not known", span);
                    return Data::Any;
                }
                match name.as_str() {
                    "int" | "long" => Data::Number,
                    "bool" | "string" | "void" => Data::Plain,
                    _ => value.vaguely(),
                }
            }
            Form::Unary(inner) => {
                self.value(inner);
                Data::Plain
            }
            Form::Step(target) => {
                self.assign(target, &Data::Number, true);
                Data::Plain
            }
            Form::Operation(first, rest) => self.operation(first, rest),
            Form::Access(value, accessors) => self.access(value, accessors, span),
        }
    }

    /// An error may end the statements at any point, and the command then goes on.
    fn group(&mut self, block: &[Statement]) -> Data {
        self.or_not(|shell| shell.block(block))
    }

    fn operation(&mut self, first: &Expression, rest: &[(String, Expression)]) -> Data {
        let mut result = self.value(first);
        let mut is_plain = result.is_plain();
        for (operator, operand) in rest {
            let names_type = matches!(&operand.form, Form::Type(name) if is_plain_type(name));
            if operator == "as" && !names_type {
                self.unproved("a .NET type that is not known", operand.span);
            }
            // An operator such as `-and` may skip its operand.
            let next = self.perhaps(|shell| shell.value(operand));
            is_plain &= next.is_plain() || names_type;
            result = match (operator.as_str(), result, &next) {
                ("+", Data::Text(mut text), Data::Text(more))
                    if self.judge.spend(text.text.len(), operand.span) =>
                {
                    text.append(more);
                    Data::Text(text)
                }
                ("+" | "-" | "*", Data::Number, Data::Number) => Data::Number,
                _ if is_plain || (rest.len() == 1 && has(TEXT_OPERATORS, operator)) => Data::Plain,
                _ => Data::Any,
            };
        }
        result
    }
}
