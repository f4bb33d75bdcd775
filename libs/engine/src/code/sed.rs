//! Proves that a sed script only edits its stream: no `e`, `r` or `w`.

use std::iter::Peekable;
use std::str::Chars;

pub(crate) fn only_edits(script: &str) -> bool {
    Script(script.chars().peekable()).commands().is_some()
}

/// The first `r` or `w` command of a script that only edits up to there, with its file.
pub(crate) fn first_file(script: &str) -> Option<(char, &str)> {
    let mut parser = Script(script.chars().peekable());
    if parser.commands().is_some() {
        return None;
    }
    // The parser stops after a command that it does not accept, and before a flag.
    let unread: usize = parser.0.map(char::len_utf8).sum();
    let (read, rest) = script.split_at_checked(script.len() - unread)?;
    let (command, file) = match read.chars().next_back() {
        Some(command @ ('r' | 'w')) => (command, rest),
        _ => ('w', rest.strip_prefix('w')?),
    };
    Some((command, file.trim_start().lines().next()?))
}

struct Script<'s>(Peekable<Chars<'s>>);

impl Script<'_> {
    fn commands(&mut self) -> Option<()> {
        loop {
            self.skip(|next| next.is_whitespace() || next == ';');
            if self.0.peek().is_none() {
                return Some(());
            }
            self.addresses()?;
            match self.0.next()? {
                '{' => continue,
                '#' => self.skip(|next| next != '\n'),
                'a' | 'c' | 'i' => self.text(),
                ':' | 'b' | 't' | 'T' => {
                    self.skip(|next| next == ' ');
                    self.skip(|next| next.is_alphanumeric() || next == '_');
                }
                'l' | 'q' | 'Q' => self.skip(|next| next == ' ' || next.is_ascii_digit()),
                command @ ('s' | 'y') => {
                    let delimiter = self.0.next()?;
                    self.delimited(delimiter, command == 's')?;
                    self.delimited(delimiter, false)?;
                    self.skip(|next| next.is_ascii_digit() || "gpiImM".contains(next));
                }
                command if "}=dDFgGhHnNpPxz".contains(command) => {}
                _ => return None,
            }
            self.skip(|next| next == ' ' || next == '\t');
            self.0
                .peek()
                .is_none_or(|next| ";\n}".contains(*next))
                .then_some(())?;
        }
    }

    fn addresses(&mut self) -> Option<()> {
        loop {
            self.skip(|next| next.is_ascii_digit() || " \t$,~+!IM".contains(next));
            let delimiter = match self.0.next_if(|next| matches!(next, '/' | '\\')) {
                Some('\\') => self.0.next()?,
                Some(slash) => slash,
                None => return Some(()),
            };
            self.delimited(delimiter, true)?;
        }
    }

    fn delimited(&mut self, delimiter: char, is_regex: bool) -> Option<()> {
        if !delimiter.is_ascii() || "\\\n[]".contains(delimiter) {
            return None;
        }
        loop {
            match self.0.next()? {
                next if next == delimiter => return Some(()),
                '\\' => _ = self.0.next()?,
                '[' if is_regex => self.bracket()?,
                '\n' => return None,
                _ => {}
            }
        }
    }

    /// Inside brackets neither the delimiter nor a backslash is special.
    fn bracket(&mut self) -> Option<()> {
        self.0.next_if_eq(&'^');
        self.0.next_if_eq(&']');
        loop {
            match self.0.next()? {
                ']' => return Some(()),
                '[' if self.0.next_if_eq(&':').is_some() => {
                    self.skip(|next| next.is_ascii_alphabetic());
                    self.0.next_if_eq(&':').and(self.0.next_if_eq(&']'))?;
                }
                '[' if self.0.peek().is_some_and(|next| matches!(next, '.' | '=')) => return None,
                '\n' => return None,
                _ => {}
            }
        }
    }

    /// The text of `a`, `c` or `i` runs to the first newline that has no backslash before it.
    fn text(&mut self) {
        while let Some(next) = self.0.next_if(|next| *next != '\n') {
            if next == '\\' {
                self.0.next();
            }
        }
    }

    fn skip(&mut self, wanted: impl Fn(char) -> bool) {
        while self.0.next_if(|next| wanted(*next)).is_some() {}
    }
}
