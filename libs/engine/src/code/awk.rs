//! Proves that an awk program only prints: no `system`, no pipes, no redirects and no other files.

use crate::list::has;
use crate::syntax::is_name_char;

const ACTING_NAMES: &str = "ARGC ARGV ENVIRON SYMTAB extension system";
/// After these words a `/` starts a regular expression.
const BEFORE_REGEX: &str = "case do else exit in print printf return";

/// What a `/` would mean here.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slash {
    Regex,
    Division,
    /// Implementations differ, as after `)` or `++`.
    Either,
}

pub(crate) fn only_prints(program: &str) -> bool {
    scan(program).is_some()
}

fn scan(mut rest: &str) -> Option<()> {
    let (mut slash, mut depth) = (Slash::Regex, 0_usize);
    // The depth of parentheses at which the current `print` began.
    let (mut printing, mut reads_line) = (None, false);
    while let Some(first) = rest.chars().next() {
        let length = if is_name_char(first) {
            rest.find(|next| !is_name_char(next)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        let before = std::mem::replace(&mut slash, Slash::Regex);
        match token {
            " " | "\t" => slash = before,
            "\\" => (rest, slash) = (rest.strip_prefix('\n')?, before),
            "#" => (rest, slash) = (rest.trim_start_matches(|next| next != '\n'), before),
            "\"" => (rest, slash) = (after_literal(rest, '"')?, Slash::Division),
            "/" if before == Slash::Regex => {
                (rest, slash) = (after_literal(rest, '/')?, Slash::Division)
            }
            "/" if before == Slash::Either && !reads_alike(rest) => return None,
            "|" => rest = rest.strip_prefix('|')?,
            ">" if printing.is_some_and(|start| depth <= start) => return None,
            "<" if reads_line => return None,
            "@" => return None,
            "(" => depth += 1,
            ")" => (depth, slash) = (depth.checked_sub(1)?, Slash::Either),
            "+" | "-" | "$" => slash = Slash::Either,
            "]" | "." => slash = Slash::Division,
            ";" | "}" => (printing, reads_line) = (None, false),
            "\n" if before == Slash::Division && depth == 0 => {
                (printing, reads_line) = (None, false)
            }
            "print" | "printf" => printing = Some(depth),
            "getline" => (reads_line, slash) = (true, Slash::Either),
            "length" => slash = Slash::Either,
            // A number runs straight into a name, as in `1system("x")`.
            name if has(ACTING_NAMES, name)
                || (first.is_ascii_digit()
                    && name.contains(|next: char| next.is_alphabetic() && next != 'e')) =>
            {
                return None;
            }
            name if is_name_char(first) && !has(BEFORE_REGEX, name) => slash = Slash::Division,
            _ => {}
        }
    }
    Some(())
}

/// Whether the rest of the line hides nothing, whichever of its slashes start regular expressions.
fn reads_alike(rest: &str) -> bool {
    let line = rest
        .get(..rest.len().min(400))
        .unwrap_or(rest)
        .split('\n')
        .next()
        .unwrap_or_default();
    let is_whole = line.len() < 400;
    is_whole
        && (!line.contains('/')
            || line
                .split_inclusive('/')
                .filter(|piece| piece.ends_with('/'))
                .all(is_plain_arithmetic))
}

fn is_plain_arithmetic(piece: &str) -> bool {
    let balanced = piece.matches('(').count() == piece.matches(')').count();
    balanced
        && !piece.contains(['"', '#', '\\', '[', ';', '}', '|', '>', '<', '@'])
        && !piece.contains("system")
        && !piece.contains("print")
}

/// The text after a string or a regular expression.
fn after_literal(text: &str, closer: char) -> Option<&str> {
    let (mut characters, mut in_bracket) = (text.chars(), false);
    loop {
        match characters.next()? {
            '\\' => _ = characters.next()?,
            '\n' => return None,
            // Whether a `/` in brackets ends the expression differs between implementations.
            next if next == closer => return (!in_bracket).then_some(characters.as_str()),
            '[' if closer == '/' && !in_bracket => {
                let members = characters
                    .as_str()
                    .strip_prefix('^')
                    .unwrap_or(characters.as_str());
                (characters, in_bracket) =
                    (members.strip_prefix(']').unwrap_or(members).chars(), true);
            }
            '[' if in_bracket && characters.as_str().starts_with(':') => {
                let name = characters
                    .as_str()
                    .trim_start_matches(|next: char| next == ':' || next.is_ascii_alphabetic());
                characters = name.strip_prefix(']')?.chars();
            }
            ']' => in_bracket = false,
            _ => {}
        }
    }
}
