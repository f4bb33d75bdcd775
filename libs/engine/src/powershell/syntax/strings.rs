//! Quoted texts, bare words and the variables in them.

use super::Parsed;
use super::ast::{Expression, Form, Part, Quoting, Variable};
use super::cursor::{Parser, ends_word, is_name_character};

/// PowerShell takes curly quotes for straight ones.
pub(in crate::powershell) fn is_single_quote(next: char) -> bool {
    matches!(next, '\'' | '‘' | '’' | '‚' | '‛')
}

/// The same for double quotes.
pub(in crate::powershell) fn is_double_quote(next: char) -> bool {
    matches!(next, '"' | '“' | '”' | '„')
}

pub(super) fn is_quote(next: char) -> bool {
    is_single_quote(next) || is_double_quote(next)
}

fn push(parts: &mut Vec<Part>, next: char) {
    match parts.last_mut() {
        Some(Part::Literal(text)) => text.push(next),
        _ => parts.push(Part::Literal(next.into())),
    }
}

impl<'t> Parser<'t> {
    pub(super) fn bare_word(&mut self) -> Parsed<Expression> {
        let start = self.at;
        let (mut parts, mut quoting) = (Vec::new(), Quoting::Bare);
        while let Some(next) = self.peek().filter(|next| !ends_word(Some(*next))) {
            if is_quote(next) {
                quoting = Quoting::Mixed;
                self.quoted(&mut parts)?;
            } else if next == '`' && self.peek_second().is_none_or(char::is_whitespace) {
                return self.refuse("an escaped space");
            } else {
                if next == '`' {
                    quoting = Quoting::Mixed;
                }
                self.expandable(&mut parts)?;
            }
        }
        if self.at == start {
            return self.refuse("an unexpected sign");
        }
        Ok(Expression {
            form: Form::Text(parts, quoting),
            span: self.span_from(start),
        })
    }

    /// Reads from a quote to its end. A quote that is doubled stands for itself.
    pub(super) fn quoted(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let expands = self.take().is_some_and(is_double_quote);
        let closes = if expands {
            is_double_quote
        } else {
            is_single_quote
        };
        loop {
            match self.peek() {
                None => return self.refuse("an unclosed quote"),
                Some(next) if closes(next) => {
                    self.take();
                    if !self.peek().is_some_and(closes) {
                        return Ok(());
                    }
                    self.literal(parts);
                }
                Some(_) if expands => self.expandable(parts)?,
                Some(_) => self.literal(parts),
            }
        }
    }

    /// Reads from `@'` or `@"` to the line that starts with `'@` or `"@`.
    pub(super) fn here_string(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        self.take();
        let expands = self.take().is_some_and(is_double_quote);
        let closes = if expands {
            is_double_quote
        } else {
            is_single_quote
        };
        self.take_while(|next| matches!(next, ' ' | '\t'));
        if !self.eat_line_break() {
            return self.refuse("text on the first line of a here-string");
        }
        let first_line = self.at;
        loop {
            let start = self.at;
            let is_at_line_start = self.eat_line_break() || start == first_line;
            if is_at_line_start && self.take().is_some_and(closes) && self.eat("@") {
                return Ok(());
            }
            self.at = start;
            match self.peek() {
                None => return self.refuse("an unclosed here-string"),
                Some('`') if expands && matches!(self.peek_second(), Some('\r' | '\n')) => {
                    return self.refuse("an escaped line break in a here-string");
                }
                Some(_) if expands => self.expandable(parts)?,
                Some(_) => self.literal(parts),
            }
        }
    }

    fn eat_line_break(&mut self) -> bool {
        self.eat("\r\n") || self.eat("\n") || self.eat("\r")
    }

    fn literal(&mut self, parts: &mut Vec<Part>) {
        self.take().into_iter().for_each(|next| push(parts, next));
    }

    /// Reads one character, escape, variable or `$(…)`.
    fn expandable(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let start = self.at;
        let form = if self.eat("`") {
            let escaped = match self.take() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                // The versions of PowerShell differ on `e` and `u`.
                None | Some('0' | 'a' | 'b' | 'e' | 'f' | 'u' | 'v') => {
                    return self.refuse("a rare escape");
                }
                Some(other) => other,
            };
            push(parts, escaped);
            return Ok(());
        } else if self.eat("$(") {
            self.embedded_statements()?
        } else if let Some(variable) = self.variable()? {
            Form::Variable(variable)
        } else {
            self.literal(parts);
            return Ok(());
        };
        parts.push(Part::Expansion(Expression {
            form,
            span: self.span_from(start),
        }));
        Ok(())
    }

    /// Inside a text, PowerShell finds the end of `$(` by counting parentheses, quoted or not, and
    /// undoubles quotes before it parses what lies between.
    fn embedded_statements(&mut self) -> Parsed<Form> {
        let (rest, start) = (self.rest(), self.at);
        let block = self.statements(Some(')'))?;
        let inside = rest.get(..self.at - start - 1).unwrap_or_default();
        let mut open = Some(0_usize);
        let mut previous = ' ';
        for next in inside.chars() {
            open = match next {
                '(' => open.map(|open| open + 1),
                ')' => open.and_then(|open| open.checked_sub(1)),
                _ if is_double_quote(next) && (is_double_quote(previous) || previous == '`') => {
                    None
                }
                _ => open,
            };
            previous = next;
        }
        if open != Some(0) {
            return self.refuse("unusual quotes in `$(…)`");
        }
        Ok(Form::Group(block))
    }

    /// Reads a variable, if one comes next.
    pub(super) fn variable(&mut self) -> Parsed<Option<Variable>> {
        let start = self.at;
        if !self.eat("$") {
            return Ok(None);
        }
        let spelt = match self.peek() {
            Some('{') => {
                self.take();
                let name = self.take_while(|next| !"{}`".contains(next) && !is_quote(next));
                if name.is_empty() || !self.eat("}") {
                    return self.refuse("an unusual variable");
                }
                name
            }
            Some('?' | '$' | '^') => {
                let (name, _) = self.rest().split_at(1);
                self.take();
                name
            }
            _ => self.variable_name()?,
        };
        if spelt.is_empty() {
            self.at = start;
            return Ok(None);
        }
        let (drive, name) = match spelt.split_once(':') {
            Some(("", _) | (_, "")) => return self.refuse("an unusual variable"),
            Some((drive, name)) => (Some(drive.to_lowercase()), name),
            None => (None, spelt),
        };
        Ok(Some(Variable {
            drive,
            name: name.to_owned(),
            span: self.span_from(start),
        }))
    }

    fn variable_name(&mut self) -> Parsed<&'t str> {
        let name = self.take_while(|next| is_name_character(next) || next == ':');
        let goes_on = self
            .peek()
            .is_some_and(|next| next == '?' || !next.is_ascii() && next.is_alphanumeric());
        if goes_on || name.contains("::") {
            return self.refuse("an unusual variable");
        }
        Ok(name)
    }
}
