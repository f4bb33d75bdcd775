//! Single, double and `$'...'` quotes.

use super::Problem;
use super::ast::Expansion;
use super::cursor::{Parsed, Parser};
use super::words::Parts;

/// Where text is read by the rules of double quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Quotes,
    Heredoc,
}

impl<'a> Parser<'a> {
    pub(super) fn single_quoted(&mut self) -> Parsed<&'a str> {
        let text = self.run_before(|next| next == '\'');
        self.expect("'", "a closing `'`").map(|()| text)
    }

    pub(super) fn double_quoted(&mut self, parts: &mut Parts) -> Parsed<()> {
        if self.sees("\"") {
            parts.push_str("", true);
        }
        while !self.eat("\"") {
            self.quoted_run(parts, Within::Quotes)?;
        }
        Ok(())
    }

    pub(super) fn quoted_run(&mut self, parts: &mut Parts, within: Within) -> Parsed<()> {
        match self.run_before(|next| matches!(next, '\\' | '"' | '`' | '$')) {
            "" => self.quoted_piece(parts, within)?,
            plain => parts.push_str(plain, true),
        }
        Ok(())
    }

    /// Reads one character or expansion inside double quotes.
    pub(super) fn quoted_piece(&mut self, parts: &mut Parts, within: Within) -> Parsed<()> {
        match self.take() {
            Some('\\') => {
                let escapes = |next| {
                    matches!(next, '$' | '`' | '\\') || (next == '"' && within == Within::Quotes)
                };
                let escaped = if self.rest().starts_with(escapes) {
                    self.take()
                } else {
                    None
                };
                parts.push(escaped.unwrap_or('\\'), true);
            }
            Some('`') => parts.expand(self.backquoted(within == Within::Quotes)?, true),
            Some('$') => self.dollar(parts, true)?,
            Some(character) => parts.push(character, true),
            None => return Err(self.refuse(Problem::Expected("a closing `\"`"))),
        }
        Ok(())
    }

    /// Reads what follows `$'`.
    pub(super) fn escaped_quote(&mut self, parts: &mut Parts) -> Parsed<()> {
        let start = self.at;
        loop {
            match self.take() {
                Some('\'') => break,
                Some('\\') => _ = self.take(),
                Some(_) => {}
                None => return Err(self.refuse(Problem::Expected("a closing `'`"))),
            }
        }
        self.note_bashism(start);
        match self.since(start).strip_suffix('\'').and_then(unescape) {
            Some(text) => parts.push_str(&text, true),
            None => parts.expand(Expansion::Unsure, true),
        }
        Ok(())
    }
}

/// `None` where the result depends on the shell or the locale.
fn unescape(mut rest: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let (letter, after) = escape.split_at_checked(1)?;
        let (character, after) = match letter {
            "a" => ('\x07', after),
            "b" => ('\x08', after),
            "e" | "E" => ('\x1b', after),
            "f" => ('\x0c', after),
            "n" => ('\n', after),
            "r" => ('\r', after),
            "t" => ('\t', after),
            "v" => ('\x0b', after),
            "\\" | "'" | "\"" | "?" => (letter.chars().next()?, after),
            "x" => ascii_code(after, 16, 2)?,
            "u" => ascii_code(after, 16, 4)?,
            "U" => ascii_code(after, 16, 8)?,
            _ => ascii_code(escape, 8, 3)?,
        };
        text.push(character);
        rest = after;
    }
    Some(text + rest)
}

fn ascii_code(text: &str, radix: u32, most_digits: usize) -> Option<(char, &str)> {
    let count = text
        .chars()
        .take(most_digits)
        .take_while(|digit| digit.is_digit(radix))
        .count();
    let (digits, after) = text.split_at_checked(count)?;
    let code = u8::from_str_radix(digits, radix)
        .ok()
        .filter(|code| (1..0x80).contains(code))?;
    Some((char::from(code), after))
}
