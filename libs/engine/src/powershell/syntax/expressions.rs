//! Expressions: values, operators, casts and members.

use super::Parsed;
use super::ast::{Accessor, Expression, Form, Part, Quoting, Variable};
use super::cursor::{Parser, is_name_character};
use super::strings::is_quote;
use crate::list::has;

/// Operators that may also start with `c` or `i`, to mind or ignore case.
const COMPARISONS: &str =
    "contains eq ge gt in le like lt match ne notcontains notin notlike notmatch replace split";
const OTHER_OPERATORS: &str = "and as band bor bxor f is isnot join or shl shr xor";

impl Parser<'_> {
    /// The expression that starts a pipeline, unless a command does.
    pub(super) fn leading_expression(&mut self) -> Parsed<Option<Expression>> {
        (!self.is_at_command())
            .then(|| self.expression(true))
            .transpose()
    }

    /// Reads an expression and the spaces after it. Among a method's arguments it has no commas.
    fn expression(&mut self, has_commas: bool) -> Parsed<Expression> {
        let start = self.at;
        let first = self.operand(has_commas)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator()? {
            self.skip_lines()?;
            rest.push((operator, self.operand(has_commas)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.made(Form::Operation(first.into(), rest), start))
    }

    fn operator(&mut self) -> Parsed<Option<String>> {
        let second = self.peek_second();
        match self.peek() {
            Some('-') if second.is_some_and(|next| next.is_ascii_alphabetic()) => {
                let name = self.dashed_name();
                let comparison = name
                    .strip_prefix(['c', 'i'])
                    .filter(|rest| has(COMPARISONS, rest));
                match comparison.unwrap_or(&name) {
                    name if has(COMPARISONS, name) || has(OTHER_OPERATORS, name) => {
                        Ok(Some(name.to_owned()))
                    }
                    _ => self.refuse("an unknown operator"),
                }
            }
            Some(sign @ ('+' | '-')) if second == Some(sign) => self.refuse("an unexpected sign"),
            Some('+' | '-' | '*' | '/' | '%') if !matches!(second, Some('=' | '>')) => {
                Ok(self.take().map(String::from))
            }
            _ => Ok(["..", "??"]
                .into_iter()
                .find(|sign| self.eat(sign))
                .map(str::to_owned)),
        }
    }

    fn dashed_name(&mut self) -> String {
        self.take();
        self.take_while(|next| next.is_ascii_alphabetic())
            .to_ascii_lowercase()
    }

    fn operand(&mut self, has_commas: bool) -> Parsed<Expression> {
        let start = self.at;
        let first = self.unary()?;
        self.skip_spaces()?;
        if !has_commas || self.peek() != Some(',') {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.eat(",") {
            self.skip_lines()?;
            items.push(self.unary()?);
            self.skip_spaces()?;
        }
        Ok(self.made(Form::List(items), start))
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let start = self.at;
        let inner = |parser: &mut Self| {
            parser.skip_spaces()?;
            parser.nested(Self::unary).map(Box::new)
        };
        let is_named = self
            .peek_second()
            .is_some_and(|next| next.is_ascii_alphabetic());
        let form = match self.peek() {
            _ if self.eat("++") || self.eat("--") => {
                let target = inner(self)?;
                self.step(target)?
            }
            Some('-') if is_named => match has("bnot join not split", &self.dashed_name()) {
                true => Form::Unary(inner(self)?),
                false => return self.refuse("an unknown operator"),
            },
            // With a letter or a digit after it, `!` may start a command's name.
            Some('!')
                if self
                    .peek_second()
                    .is_some_and(|next| !"$([ ".contains(next)) =>
            {
                return self.refuse("an unexpected sign");
            }
            Some('!' | '-') => {
                self.take();
                Form::Unary(inner(self)?)
            }
            Some('[') => {
                let name = self.type_name()?;
                let after_name = self.at;
                self.skip_spaces()?;
                if !self.peek().is_some_and(|next| {
                    is_quote(next) || next.is_ascii_digit() || "$@([".contains(next)
                }) {
                    self.at = after_name;
                    return self.accessors(self.made(Form::Type(name), start), start);
                }
                Form::Cast(name, inner(self)?)
            }
            Some('0'..='9') => self.number()?,
            _ => {
                let value = self.primary()?;
                if matches!(value.form, Form::Splat(_)) {
                    return self.refuse("`@` outside a command");
                }
                if !(self.eat("++") || self.eat("--")) {
                    return Ok(value);
                }
                self.step(value.into())?
            }
        };
        Ok(self.made(form, start))
    }

    fn step(&self, target: Box<Expression>) -> Parsed<Form> {
        match target.form {
            Form::Variable(_) | Form::Access(..) if target.is_assignable() => {
                Ok(Form::Step(target))
            }
            _ => self.refuse("an assignment to what is not one variable"),
        }
    }

    fn number(&mut self) -> Parsed<Form> {
        let digits = self.take_while(|next| next.is_ascii_digit()).len();
        if self.peek() == Some('.') && self.peek_second().is_some_and(|next| next.is_ascii_digit())
        {
            self.take();
            self.take_while(|next| next.is_ascii_digit());
        }
        let unit = self
            .take_while(|next| next.is_ascii_alphabetic())
            .to_ascii_lowercase();
        // Anything else would make a command's name of it.
        let ends = self
            .peek()
            .is_none_or(|next| " \t\r\n;|&,)}]+-*/%".contains(next))
            || self.rest().starts_with("..");
        if digits > 18 || !ends || !(unit.is_empty() || has("kb mb gb tb", &unit)) {
            return self.refuse("an unusual number");
        }
        Ok(Form::Number)
    }

    /// Reads `[name]` or `[name[]]`, and gives the name in lower case without `System.`.
    pub(super) fn type_name(&mut self) -> Parsed<String> {
        self.take();
        let name = self
            .take_while(|next| is_name_character(next) || next == '.')
            .to_ascii_lowercase();
        let brackets = if self.eat("[]") { "[]" } else { "" };
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) || !self.eat("]") {
            return self.refuse("an unusual type");
        }
        Ok(name.strip_prefix("system.").unwrap_or(&name).to_owned() + brackets)
    }

    /// A value that both modes read alike, with what is taken from it.
    pub(super) fn primary(&mut self) -> Parsed<Expression> {
        let start = self.at;
        let mut parts = Vec::new();
        let form = match self.peek() {
            _ if self.eat("$(") => Form::Group(self.statements(Some(')'))?),
            _ if self.eat("@(") => Form::Array(self.statements(Some(')'))?),
            _ if self.eat("@{") => self.table()?,
            Some('(') => Form::Group(self.condition()?),
            Some('{') => Form::ScriptBlock(self.block()?),
            Some('@') if self.peek_second().is_some_and(is_quote) => {
                self.here_string(&mut parts)?;
                Form::Text(parts, Quoting::Quoted)
            }
            Some('@') if self.peek_second().is_some_and(is_name_character) => {
                self.take();
                let variable = Variable {
                    drive: None,
                    name: self.take_while(is_name_character).to_owned(),
                    span: self.span_from(start),
                };
                return Ok(self.made(Form::Splat(variable), start));
            }
            Some(first) if is_quote(first) => {
                self.quoted(&mut parts)?;
                Form::Text(parts, Quoting::Quoted)
            }
            _ => match self.variable()? {
                Some(variable) => Form::Variable(variable),
                None => return self.refuse("an unexpected sign"),
            },
        };
        self.accessors(self.made(form, start), start)
    }

    fn table(&mut self) -> Parsed<Form> {
        let mut entries = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat("}") {
                return Ok(Form::Table(entries));
            }
            let start = self.at;
            let key = if self.peek().is_some_and(|first| first.is_ascii_alphabetic()) {
                let name = Part::Literal(self.take_while(is_name_character).to_owned());
                self.made(Form::Text(vec![name], Quoting::Bare), start)
            } else {
                self.nested(Self::unary)?
            };
            self.skip_spaces()?;
            if !self.eat("=") {
                return self.refuse("a key with no value");
            }
            self.skip_lines()?;
            entries.push((key, self.statement()?));
            self.skip_spaces()?;
            if !self.eat(";") && !self.is_at_statement_end() {
                return self.refuse("an unexpected sign");
            }
        }
    }

    fn accessors(&mut self, value: Expression, start: usize) -> Parsed<Expression> {
        let mut accessors = Vec::new();
        loop {
            let is_static = self.eat("::");
            if is_static || (!self.rest().starts_with("..") && self.eat(".")) {
                accessors.push(self.member(is_static)?);
            } else if self.eat("[") {
                self.skip_lines()?;
                accessors.push(Accessor::Index(
                    self.nested(|parser| parser.expression(true))?,
                ));
                self.expect("]")?;
            } else if accessors.is_empty() {
                return Ok(value);
            } else {
                return Ok(self.made(Form::Access(value.into(), accessors), start));
            }
        }
    }

    fn member(&mut self, is_static: bool) -> Parsed<Accessor> {
        let name = match self.peek() {
            Some(first) if is_quote(first) => {
                let (start, mut parts) = (self.at, Vec::new());
                self.quoted(&mut parts)?;
                self.made(Form::Text(parts, Quoting::Quoted), start)
                    .literal()
                    .map(str::to_lowercase)
            }
            Some(first) if first.is_ascii_alphabetic() || first == '_' => {
                Some(self.take_while(is_name_character).to_ascii_lowercase())
            }
            _ => None,
        };
        let Some(name) = name else {
            return self.refuse("a member with no plain name");
        };
        let arguments = self
            .eat("(")
            .then(|| self.nested(Self::method_arguments))
            .transpose()?;
        Ok(Accessor::Member {
            name,
            is_static,
            arguments,
        })
    }

    fn method_arguments(&mut self) -> Parsed<Vec<Expression>> {
        let mut arguments = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
                self.skip_lines()?;
            }
            arguments.push(self.expression(false)?);
            self.skip_lines()?;
        }
        Ok(arguments)
    }

    fn made(&self, form: Form, start: usize) -> Expression {
        Expression {
            form,
            span: self.span_from(start),
        }
    }
}

impl Expression {
    /// Whether it is a variable, with or without a type, a property or an element.
    pub(super) fn is_assignable(&self) -> bool {
        match &self.form {
            Form::Variable(_) => true,
            Form::Cast(_, inner) => matches!(inner.form, Form::Variable(_)),
            Form::Access(_, accessors) => !matches!(
                accessors.last(),
                Some(Accessor::Member {
                    arguments: Some(_),
                    ..
                })
            ),
            _ => false,
        }
    }

    /// Whether it is a word with no quotes or escapes.
    pub(in crate::powershell) fn is_bare(&self) -> bool {
        matches!(self.form, Form::Text(_, Quoting::Bare))
    }
}
