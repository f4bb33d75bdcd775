//! Proves that a search's patterns match nothing in a text. Where searchers read a pattern in
//! different ways, it is widened to cover them all.

use regex::bytes::{Regex, RegexBuilder};

const MAX_COMPILED_BYTES: usize = 1 << 20;
/// One character, in text of any encoding.
const ANY_CHARACTER: &str = r"(?:[^\n]|[\x80-\xff]{2,4})";

/// The language in which a pattern is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    /// Plain text, as with `grep -F`.
    Fixed,
    /// That of `grep`, in which `\|` is an operator and `|` is not.
    Basic,
    /// That of `grep -E`.
    Extended,
    /// That of `rg`, `grep -P` and most programming languages.
    #[default]
    Perl,
}

/// What a search looks for.
#[derive(Debug, Clone, Default)]
pub struct Matching {
    /// A line is printed if any of them matches.
    pub patterns: Vec<String>,
    /// The language of the patterns.
    pub syntax: Syntax,
    /// Whether capital and small letters are the same.
    pub ignores_case: bool,
    /// Whether a match must be a whole word.
    pub whole_words: bool,
    /// Whether a match may go over the end of a line.
    pub spans_lines: bool,
}

impl Matching {
    /// A regex that matches at least what the search does. None if there is none to be had.
    pub(crate) fn widened(&self) -> Option<Regex> {
        let lines = self.patterns.iter().flat_map(|it| it.split('\n'));
        let translated = lines.map(|pattern| {
            Some(match self.syntax {
                Syntax::Fixed => regex::escape(pattern),
                Syntax::Perl => format!("(?:{pattern})"),
                posix => format!("(?:{})", from_posix(pattern, posix == Syntax::Basic)?),
            })
        });
        let mut any = translated.collect::<Option<Vec<_>>>()?.join("|");
        // Our regex knows only ASCII letters, and so not where other words end or how they fold.
        let is_foreign_letter = |it: char| !it.is_ascii() && it.is_alphanumeric();
        if any.contains(is_foreign_letter) {
            let has_case = |it: char| !it.is_ascii() && (it.is_lowercase() || it.is_uppercase());
            let has_class = [r"\b", r"\B", r"\w"].iter().any(|it| any.contains(it));
            if has_class || (self.ignores_case && any.contains(has_case)) {
                return None;
            }
        }
        if self.whole_words {
            any = format!(r"(?:^|\W|\b)(?:{any})(?:\b|\W|$)");
        }
        RegexBuilder::new(&any)
            .unicode(false)
            .multi_line(true)
            .case_insensitive(self.ignores_case)
            .dot_matches_new_line(self.spans_lines)
            .size_limit(MAX_COMPILED_BYTES)
            .build()
            .ok()
    }

    /// Whether the widened regex finds anything in a file's text.
    pub(crate) fn finds(&self, regex: &Regex, text: &str) -> bool {
        let finds_in = |text: &str| match self.spans_lines {
            true => regex.is_match(text.as_bytes()),
            false => text.split('\n').any(|line| {
                regex.is_match(line.as_bytes())
                    || (line.strip_suffix('\r')).is_some_and(|it| regex.is_match(it.as_bytes()))
            }),
        };
        // To the searcher an accented letter is one word character, and to our regex several bytes.
        finds_in(text) || (!text.is_ascii() && finds_in(&text.replace(|it| it > '\x7f', "x")))
    }
}

fn from_posix(pattern: &str, is_basic: bool) -> Option<String> {
    let mut regex = String::new();
    let mut rest = pattern.chars();
    while let Some(first) = rest.next() {
        let is_escaped = first == '\\';
        let character = if is_escaped { rest.next()? } else { first };
        let is_operator = is_escaped == is_basic;
        let literal = regex::escape(character.encode_utf8(&mut [0; 4]));
        let is_at_start = regex.is_empty() || regex.ends_with("(?:") || regex.ends_with('|');
        let piece = match character {
            '(' if is_operator => "(?:".to_owned(),
            '*' | '+' | '?' if is_at_start => format!("{literal}?"),
            ')' | '|' | '+' | '?' if is_operator => character.to_string(),
            '{' if is_operator => match interval(rest.as_str(), is_basic) {
                Some((counts, after)) => {
                    rest = after.chars();
                    format!("{{0{counts}}}")
                }
                None => literal,
            },
            'b' | '<' | '>' if is_escaped => r"\b".to_owned(),
            'B' | 's' | 'S' | 'w' | 'W' if is_escaped => format!(r"\{character}"),
            // GNU grep takes these for letters, and others for classes.
            'd' | 'D' | 'n' | 'r' | 't' if is_escaped => format!(r"[\{character}{character}]"),
            _ if is_escaped && (character.is_alphanumeric() || "`'".contains(character)) => {
                return None;
            }
            _ if is_escaped => literal,
            '.' => ANY_CHARACTER.to_owned(),
            '*' => "*".to_owned(),
            '^' | '$' => format!("(?:{character}|{literal})"),
            '[' => {
                let (class, after) = class(rest.as_str())?;
                rest = after.chars();
                class
            }
            _ => literal,
        };
        regex.push_str(&piece);
    }
    Some(regex)
}

/// The counts of `{2,5}`, given what follows the brace, and the rest of the pattern.
fn interval(text: &str, is_basic: bool) -> Option<(&str, &str)> {
    let (counts, after) = text.split_once(if is_basic { r"\}" } else { "}" })?;
    let is_count = |byte: u8| byte.is_ascii_digit() || byte == b',';
    (!counts.is_empty() && counts.bytes().all(is_count)).then_some((counts, after))
}

/// A bracket expression, given what follows the bracket, and the rest of the pattern.
fn class(text: &str) -> Option<(String, &str)> {
    let members = text.strip_prefix('^').unwrap_or(text);
    let mut class = String::from(if members == text { "[" } else { "[^" });
    let (mut rest, mut is_plain) = (members, true);
    loop {
        let mut characters = rest.chars();
        match characters.next()? {
            ']' if rest.len() < members.len() => {
                let class = if is_plain {
                    class + "]"
                } else {
                    ANY_CHARACTER.to_owned()
                };
                return Some((class, characters.as_str()));
            }
            '[' if characters.as_str().starts_with(':') => {
                let (name, after) = rest.split_at(rest.find(":]")? + 2);
                class.push_str(name);
                characters = after.chars();
            }
            // Searchers differ on whether a backslash escapes in here.
            '\\' if characters.as_str().starts_with(']') => return None,
            '\\' => is_plain = false,
            other if !other.is_ascii() => is_plain = false,
            special @ ('[' | ']' | '&' | '~' | '^') => class.extend(['\\', special]),
            other => class.push(other),
        }
        rest = characters.as_str();
    }
}
