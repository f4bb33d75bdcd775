//! A parameter with no braces, such as `$name`. zsh reads further past the name than bash does.

use super::ast::{Expansion, Operation, Parameter, Word};
use super::cursor::Parser;
use super::is_name_char;

/// Modifiers of one letter: zsh reads `$name:h` as the directory of `$name`.
const PLAIN_MODIFIERS: &str = "aAcehlPqQrtux&";
/// Modifiers with more text after them. That of `:F` is arithmetic, and the others can lead to it.
const LONG_MODIFIERS: &str = "fFgsSwW";

/// What zsh makes of the text after a name.
enum Suffix {
    Nothing,
    ChangesValue,
    Evaluates,
}

/// zsh allows letters of any script in a name.
pub(super) fn is_zsh_name_char(character: char) -> bool {
    is_name_char(character) || character.is_alphanumeric()
}

impl Parser<'_> {
    pub(super) fn unbraced(&mut self, first: char) -> Expansion {
        let is_variable = is_name_char(first) && !first.is_ascii_digit();
        let name: String = if is_variable {
            self.take_while(is_name_char)
        } else {
            self.take().into_iter().collect()
        };
        // To zsh, `$10` is the tenth argument, `$#name` a length and `$café` one name.
        let zsh_only = if first.is_ascii_digit() {
            self.take_while(|next| next.is_ascii_digit())
        } else if first == '#' || is_zsh_name_char(first) {
            self.take_while(is_zsh_name_char)
        } else {
            String::new()
        };
        let is_longer = !zsh_only.is_empty() || !first.is_ascii();
        let mut after = self.rest();
        if first == '#' && !is_longer {
            after = after
                .strip_prefix(['@', '*', '#', '?', '-', '$', '!'])
                .unwrap_or(after);
        }
        let nothing = Word {
            parts: Vec::new(),
            span: self.span_from(self.at),
        };
        let operation = match suffix(after) {
            Suffix::Nothing if !is_longer => Operation::Value,
            Suffix::Nothing | Suffix::ChangesValue => Operation::Rewrite(nothing),
            Suffix::Evaluates => Operation::Evaluate(nothing),
        };
        Expansion::Parameter(Parameter {
            name,
            subscript: None,
            operation,
        })
    }
}

fn suffix(mut text: &str) -> Suffix {
    let mut found = Suffix::Nothing;
    loop {
        text = text.trim_start_matches("\\\n");
        if let Some(subscript) = text.strip_prefix('[') {
            // A subscript is arithmetic, which is harmless only without names.
            let is_plain = |next: char| next.is_ascii_digit() || ",-".contains(next);
            match subscript.trim_start_matches(is_plain).strip_prefix(']') {
                Some(after) => text = after,
                None => return Suffix::Evaluates,
            }
        } else if let Some(modifier) = text.strip_prefix(':') {
            let modifier = modifier.trim_start_matches("\\\n");
            if modifier.starts_with(|letter| LONG_MODIFIERS.contains(letter)) {
                return Suffix::Evaluates;
            }
            match modifier.strip_prefix(|letter| PLAIN_MODIFIERS.contains(letter)) {
                Some(after) => text = after,
                None => return found,
            }
        } else {
            return found;
        }
        found = Suffix::ChangesValue;
    }
}
