//! A command and its arguments, where a bare word is text.

use super::Parsed;
use super::ast::{Command, Element, Expression, Form, Source, Stage};
use super::cursor::{Parser, ends_word, is_name_character};
use super::strings::is_quote;

impl Parser<'_> {
    /// Whether a command starts here, and not an expression.
    pub(super) fn is_at_command(&self) -> bool {
        let rest = self.rest();
        match self.peek() {
            // As in `7z`. Other letters after a digit may be part of a number.
            Some('0'..='9') => rest
                .trim_start_matches(|next: char| next.is_ascii_digit())
                .starts_with('z'),
            Some('.') => !self.peek_second().is_some_and(|next| next.is_ascii_digit()),
            Some(first) => first.is_ascii_alphabetic() || "&%?/\\_~".contains(first),
            None => false,
        }
    }

    pub(super) fn command_stage(&mut self) -> Parsed<Stage> {
        if !self.is_at_command() {
            return self.refuse("a missing command");
        }
        let start = self.at;
        let is_sourced = self.eat(". ");
        let name = if is_sourced || self.eat("&") {
            self.skip_spaces()?;
            self.argument()?
        } else {
            self.command_name()?
        };
        let (mut elements, mut redirects) = (Vec::new(), Vec::new());
        let mut has_ended_parameters = false;
        let mut span = self.span_from(start);
        loop {
            self.skip_spaces()?;
            if self.is_at_statement_end()
                || self.peek() == Some('|')
                || self.rest().starts_with("&&")
            {
                let source = Source::Command(Command {
                    name,
                    is_sourced,
                    elements,
                });
                return Ok(Stage {
                    source,
                    redirects,
                    span,
                });
            }
            if !self.redirect(&mut redirects)? {
                let element = self.element()?;
                has_ended_parameters |= matches!(element, Element::EndOfParameters(_));
                if has_ended_parameters
                    && matches!(element, Element::Parameter { value: Some(_), .. })
                {
                    return self.refuse("a word that PowerShell may split");
                }
                elements.push(element);
            }
            span = self.span_from(start);
        }
    }

    fn command_name(&mut self) -> Parsed<Expression> {
        let name = self.bare_word()?;
        let is_plain = |next: char| next.is_alphanumeric() || "%+-./:?\\_~".contains(next);
        match name.literal() {
            Some(text) if text != "." && text.chars().all(is_plain) && name.is_bare() => Ok(name),
            _ => self.refuse("a command's name that is not a plain word"),
        }
    }

    /// Reads a redirect if one comes next, and adds its file if it has one.
    pub(super) fn redirect(&mut self, files: &mut Vec<Expression>) -> Parsed<bool> {
        let has_stream =
            matches!(self.peek(), Some('1'..='6' | '*')) && self.peek_second() == Some('>');
        let stream = if has_stream { self.take() } else { None };
        if !self.eat(">") {
            return Ok(false);
        }
        if stream.is_some_and(|stream| stream != '1') && self.eat("&1") {
            return self.end_of_argument().map(|()| true);
        }
        self.eat(">");
        self.skip_spaces()?;
        files.push(self.argument()?);
        Ok(true)
    }

    fn element(&mut self) -> Parsed<Element> {
        let start = self.at;
        if self.rest().starts_with("--%") {
            return self.refuse("`--%`");
        }
        if self.eat("--") && ends_word(self.peek()) {
            self.end_of_argument()?;
            return Ok(Element::EndOfParameters(self.span_from(start)));
        }
        self.at = start;
        if self.is_at_parameter() {
            self.take();
            let name = self.take_while(|next| {
                !ends_word(Some(next)) && !is_quote(next) && !":.[`".contains(next)
            });
            // With a quote in it, the word is text.
            if !self.peek().is_some_and(is_quote) {
                let value = self.eat(":").then(|| self.arguments()).transpose()?;
                if value.is_none() {
                    self.end_of_argument()?;
                }
                return Ok(Element::Parameter {
                    name: name.to_owned(),
                    value,
                    span: self.span_from(start),
                });
            }
            if name.contains('$') {
                return self.refuse("a variable in a parameter's name");
            }
            self.at = start;
            let word = self.bare_word()?;
            return self.end_of_argument().map(|()| Element::Argument(word));
        }
        self.arguments().map(Element::Argument)
    }

    fn is_at_parameter(&self) -> bool {
        let starts_name = |next: char| next.is_alphabetic() || "_?".contains(next);
        self.peek() == Some('-') && self.peek_second().is_some_and(starts_name)
    }

    /// One argument, or several with commas between them.
    fn arguments(&mut self) -> Parsed<Expression> {
        let start = self.at;
        let mut items = Vec::new();
        loop {
            let item = self.argument()?;
            let end = self.at;
            self.skip_spaces()?;
            if !self.eat(",") {
                self.at = end;
                if items.is_empty() {
                    return Ok(item);
                }
                items.push(item);
                return Ok(Expression {
                    form: Form::List(items),
                    span: self.span_from(start),
                });
            }
            items.push(item);
            self.skip_lines()?;
        }
    }

    fn argument(&mut self) -> Parsed<Expression> {
        let is_redirect =
            self.peek_second() == Some('>') && matches!(self.peek(), Some('0'..='9' | '*'));
        let argument = match self.peek() {
            None | Some('<' | '>' | '#' | ':' | ']' | '–' | '—' | '―') => {
                return self.refuse("an unexpected sign");
            }
            _ if is_redirect || self.is_at_parameter() => return self.refuse("a missing argument"),
            Some('.')
                if self
                    .peek_second()
                    .is_some_and(|next| is_quote(next) || next == '$') =>
            {
                return self.refuse("a word that PowerShell may split");
            }
            Some('$' | '@') if self.is_at_word_with_variable() => self.bare_word()?,
            Some(first) if is_quote(first) || "$@({".contains(first) => self.primary()?,
            Some(_) => self.bare_word()?,
        };
        if self.peek() != Some(',') {
            self.end_of_argument()?;
        }
        Ok(argument)
    }

    /// Whether the word is like `$HOME/x` or `@scope/package`, and so is text from its start.
    fn is_at_word_with_variable(&mut self) -> bool {
        let start = self.at;
        let has_name = if self.eat("@") {
            !self.take_while(is_name_character).is_empty()
        } else {
            matches!(self.variable(), Ok(Some(_)))
        };
        let is_word = has_name && matches!(self.peek(), Some('/' | '\\' | '-'));
        self.at = start;
        is_word
    }

    /// PowerShell would make two arguments of what looks like one, such as `"a"b` or `-a.b`.
    fn end_of_argument(&self) -> Parsed<()> {
        match self.peek() {
            Some(next) if !" \t\r\n;|&)}".contains(next) => {
                self.refuse("a word that PowerShell may split")
            }
            _ => Ok(()),
        }
    }
}
