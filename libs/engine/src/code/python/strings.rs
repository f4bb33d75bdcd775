//! Reads string literals by Python's rules, to learn their text and to confirm where they end.

use super::Refusal;
use super::tree::Node;
use crate::list::has;
use std::str::Chars;

/// A part of a string literal.
pub(super) enum Piece<'t> {
    Text(String),
    /// Bytes, or text with an escape that is not worked out here.
    Opaque,
    /// One `{...}` of an f-string.
    Field(Node<'t>),
}

/// How a literal is written.
struct Form {
    quote: &'static str,
    is_raw: bool,
    is_bytes: bool,
    is_formatted: bool,
}

pub(super) fn pieces(string: Node<'_>) -> Result<Vec<Piece<'_>>, Refusal> {
    let text = string.text();
    let quoted = text.trim_start_matches(|next: char| next.is_ascii_alphabetic());
    let prefix = text.strip_suffix(quoted).unwrap_or_default().to_lowercase();
    if !prefix.is_empty() && !has("b br f fr r rb rf u", &prefix) {
        return Err(Refusal::Unsupported);
    }
    let quote = ["'''", "\"\"\"", "'", "\""]
        .into_iter()
        .find(|quote| quoted.starts_with(quote))
        .filter(|quote| quoted.ends_with(quote))
        .ok_or(Refusal::Syntax)?;
    let form = Form {
        quote,
        is_raw: prefix.contains('r'),
        is_bytes: prefix.contains('b'),
        is_formatted: prefix.contains('f'),
    };

    let mut pieces = Vec::new();
    let mut start = prefix.len() + quote.len();
    for field in string.parts() {
        if field.kind() == "interpolation" {
            let before = text.get(start..field.start() - string.start());
            pieces.push(form.read(before.ok_or(Refusal::Syntax)?)?);
            pieces.push(Piece::Field(field));
            start = field.end() - string.start();
        }
    }
    let last = text.get(start..text.len() - quote.len());
    let last = last.ok_or(Refusal::Syntax)?;
    if form.ends_in_bare_quote(last) || (!form.is_formatted && !pieces.is_empty()) {
        return Err(Refusal::Syntax);
    }
    pieces.push(form.read(last)?);
    Ok(pieces)
}

impl Form {
    /// Whether Python would take the last character for the first of the closing quotes.
    fn ends_in_bare_quote(&self, written: &str) -> bool {
        let Some(before) = written.strip_suffix(|last| self.quote.starts_with(last)) else {
            return false;
        };
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        backslashes % 2 == 0
    }

    /// Reads a stretch in which the string must not end, and no field may start.
    fn read<'t>(&self, written: &str) -> Result<Piece<'t>, Refusal> {
        let mut text = String::new();
        let mut is_opaque = self.is_bytes;
        let mut rest = written.chars();
        loop {
            if rest.as_str().starts_with(self.quote) {
                return Err(Refusal::Syntax);
            }
            match rest.next() {
                None if is_opaque => return Ok(Piece::Opaque),
                None => return Ok(Piece::Text(text)),
                Some('\n') if self.quote.len() == 1 => return Err(Refusal::Syntax),
                Some('\\') => match self.escape(&mut rest)? {
                    Some(meaning) => text.push_str(&meaning),
                    None => is_opaque = true,
                },
                Some(brace @ ('{' | '}')) if self.is_formatted => {
                    if rest.next() != Some(brace) {
                        return Err(Refusal::Syntax);
                    }
                    text.push(brace);
                }
                Some(other) => text.push(other),
            }
        }
    }

    /// Takes what follows a backslash, and returns its meaning if that is plain.
    fn escape(&self, rest: &mut Chars) -> Result<Option<String>, Refusal> {
        // A backslash does not keep a brace from starting a field.
        if self.is_formatted && rest.as_str().starts_with(['{', '}']) {
            return Ok(None);
        }
        let escaped = rest.next().ok_or(Refusal::Syntax)?;
        Ok(match escaped {
            _ if self.is_raw => Some(format!("\\{escaped}")),
            'N' if self.is_formatted => return Err(Refusal::Syntax),
            '\\' | '\'' | '"' => Some(escaped.to_string()),
            '\n' => Some(String::new()),
            'n' => Some("\n".to_owned()),
            't' => Some("\t".to_owned()),
            _ => None,
        })
    }
}

/// Whether `str.format` would look up no attribute or item for this template.
///
/// Every opening brace is taken for the start of a field, doubled or not.
pub(super) fn is_plain_template(template: &str) -> bool {
    template.split('{').skip(1).all(|field| {
        let name = field.split(['}', ':', '!']).next().unwrap_or_default();
        !name.contains(['.', '['])
    })
}
