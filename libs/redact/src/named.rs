//! Secrets that are known by the name before them: `SECRET=x`, `--token x`, `"password": "x"`,
//! `X-Api-Key: x`.

use std::ops::Range;

use crate::names::{Naming, naming};

const HARMLESS_VALUES: [&str; 6] = ["true", "false", "null", "none", "0", "1"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    /// `name=value` or `--name value`.
    Tight,
    /// `name: value` or `name = value`, which prose and code are full of too.
    Loose,
}

pub(crate) fn name_around(text: &str, cue: Range<usize>) -> Range<usize> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let before = text
        .as_bytes()
        .iter()
        .take(cue.start)
        .rev()
        .take_while(|byte| in_name(byte))
        .count();
    let after = text
        .as_bytes()
        .iter()
        .skip(cue.end)
        .take_while(|byte| in_name(byte))
        .count();
    cue.start - before..cue.end + after
}

pub(crate) fn secret_after(text: &str, name_at: Range<usize>) -> Option<Range<usize>> {
    let (before, name, after) = (
        text.get(..name_at.start)?,
        text.get(name_at.clone())?,
        text.get(name_at.end..)?,
    );
    let (binding, rest) = binding(before, name, after)?;
    let naming = Some(naming(name)).filter(|naming| *naming != Naming::Harmless)?;
    // In `"NAME=two words"` the quote before the name also ends the value.
    let enclosing = before
        .chars()
        .next_back()
        .filter(|it| "\"'".contains(*it) && after.starts_with('='));
    let within = value_in(
        rest,
        enclosing.filter(|_| naming >= Naming::Likely),
        naming,
        binding,
    )?;
    let (value, beyond) = (rest.get(within.clone())?, rest.get(within.end..)?);

    let is_quoted = within.start > 0;
    let is_prose = || {
        let is_plain_word = value
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b".'".contains(&byte));
        !is_quoted && !name.contains(['-', '_']) && is_plain_word && beyond.starts_with([' ', ','])
    };
    let is_harmless = value.is_empty()
        || HARMLESS_VALUES
            .iter()
            .any(|harmless| value.eq_ignore_ascii_case(harmless))
        || (naming == Naming::Likely
            && value
                .bytes()
                .all(|byte| byte.is_ascii_digit() || b"._".contains(&byte)))
        || (naming == Naming::Doubtful && !looks_random(value))
        || (binding == Binding::Loose && is_prose());
    let offset = text.len() - rest.len();
    (!is_harmless).then(|| offset + within.start..offset + within.end)
}

/// How the name is tied to a value, and the text from that value on.
fn binding<'a>(before: &str, name: &str, after: &'a str) -> Option<(Binding, &'a str)> {
    let blanks = [' ', '\t'];
    if let Some(rest) = after.strip_prefix('=') {
        return (!rest.starts_with('=')).then_some((Binding::Tight, rest));
    }
    let unquoted = after.trim_start_matches(['\\', '"', '\'', ']']);
    let spaced = unquoted.trim_start_matches(blanks);
    if let Some(rest) = spaced.strip_prefix([':', '=']) {
        // `src/token:12` and `token::Kind` bind nothing; a header and openssl's `pass:x` need no
        // blank.
        let is_set_off =
            rest.starts_with([' ', '\t', '"', '\'', '\\']) || unquoted.len() < after.len();
        let binds = is_set_off || name == "pass" || (name.contains('-') && !before.ends_with('/'));
        return binds.then_some((Binding::Loose, rest.trim_start_matches(blanks)));
    }
    let is_setting = name.contains('_') && (before.ends_with(" set ") || before.ends_with(':'));
    let takes_next_word = (name.starts_with('-') || is_setting) && after.starts_with(blanks);
    let rest = after.trim_start_matches(blanks);
    let rest = rest
        .strip_prefix("\\\n")
        .map_or(rest, |continued| continued.trim_start_matches(blanks));
    (takes_next_word && !rest.starts_with('-')).then_some((Binding::Tight, rest))
}

/// The value of an assignment, which starts at this offset.
pub(crate) fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let within = value_in(text.get(start..)?, None, Naming::Secret, Binding::Tight)?;
    Some(start + within.start..start + within.end)
}

/// Where the value lies in `rest`, inside any quotes.
fn value_in(
    rest: &str,
    enclosing: Option<char>,
    naming: Naming,
    binding: Binding,
) -> Option<Range<usize>> {
    // A doubtful value is not skipped when it proves harmless, so reading all of it could take
    // quadratic time.
    let ends_doubtful = |it: char| {
        naming == Naming::Doubtful && !(it.is_ascii_alphanumeric() || "+/_%.!@#-".contains(it))
    };
    let ends_word = |it: char| {
        it.is_whitespace()
            || "\"'`;&|<>".contains(it)
            || (binding == Binding::Loose && ",}".contains(it))
    };
    let opening = ["\"", "'", "\\\"", "$'"]
        .into_iter()
        .find(|quote| rest.starts_with(quote));
    let start = opening.map_or(0, str::len);
    let inside = rest.get(start..)?;
    let closing = opening.and_then(|quote| quote.chars().next_back());
    // In `grep "TOKEN=" file` the quote closes the name and opens nothing.
    if inside.starts_with(char::is_whitespace) || (closing.is_some() && closing == enclosing) {
        return None;
    }
    let ends_command = ["; ", ";\n", "| ", "|| ", "&& ", ") "];
    if closing.is_some() && ends_command.iter().any(|it| inside.starts_with(it)) {
        return None;
    }
    // A substitution is no secret, and so is not skipped either.
    if ["$(", "${{", "`"]
        .iter()
        .any(|opening| inside.starts_with(opening))
    {
        return None;
    }
    // A quote that never closes must not take the rest of the command with it.
    let quote = closing
        .or(enclosing)
        .filter(|quote| inside.contains(*quote));
    let mut characters = inside.char_indices();
    while let Some((at, character)) = characters.next() {
        let following = characters.as_str();
        // The shell joins `a"b"c` into one word, and `'a'\''b'` too.
        let is_joint =
            "\"'".contains(character) && following.starts_with(|it: char| it.is_alphanumeric());
        let is_apostrophe =
            quote == Some('\'') && character == '\'' && following.starts_with(r"\''");
        let ends = match quote {
            Some(quote) => character == quote || (character == '\n' && closing.is_none()),
            None => ends_word(character),
        };
        let escapes_quote =
            character == '\\' && following.starts_with('"') && opening != Some("\"");
        if is_apostrophe {
            characters.nth(2);
        } else if (ends && !is_joint) || escapes_quote || ends_doubtful(character) {
            return Some(start..start + at);
        } else if character == '\\' && quote != Some('\'') {
            characters.next();
        }
    }
    Some(start..rest.len())
}

fn looks_random(value: &str) -> bool {
    let is_path = value.starts_with(['/', '.'])
        || value.rsplit_once('.').is_some_and(|(_, ending)| {
            ending.len() <= 4 || ending.bytes().all(|it| it.is_ascii_lowercase())
        });
    let has = |kind: fn(&u8) -> bool| value.bytes().any(|byte| kind(&byte));
    value.len() >= 7 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !is_path
}
