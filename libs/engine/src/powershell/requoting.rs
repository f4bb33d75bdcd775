//! What becomes of a program's arguments on Windows, where they travel as one line of text.

use crate::values::{Argument, Known, Value};

/// The arguments as a program gets them from Windows PowerShell 5.1, which joins them into one line
/// without escaping their quotes, and drops the empty ones.
pub(super) fn split_again(words: &[Argument]) -> Vec<Argument> {
    let is_unsafe = |word: &Argument| {
        word.text.is_empty()
            || word.text.contains('"')
            || (word.text.contains(' ') && word.text.ends_with('\\'))
    };
    let Some(first) = words.iter().position(is_unsafe) else {
        return words.to_vec();
    };
    let (kept, rest) = words.split_at(first);
    let span = rest.first().map(|word| word.span).unwrap_or_default();
    let quoted = |word: &Argument| {
        let has_open_space = word
            .text
            .split('"')
            .step_by(2)
            .any(|piece| piece.contains(char::is_whitespace));
        word.exact().map(|text| {
            if has_open_space {
                format!("\"{text}\"")
            } else {
                text.to_owned()
            }
        })
    };
    let split = match rest.iter().map(quoted).collect::<Option<Vec<_>>>() {
        Some(pieces) => windows_words(&pieces.join(" "))
            .into_iter()
            .map(Value::of)
            .collect(),
        None => vec![Value::some(Known::Words)],
    };
    kept.iter()
        .cloned()
        .chain(split.into_iter().map(|value| Argument::new(value, span)))
        .collect()
}

/// Splits a command line as a Windows program does.
fn windows_words(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut backslashes) = (false, 0);
    for next in line.chars() {
        match next {
            ' ' | '\t' if !is_quoted => words.extend(word.take()),
            '"' => {
                let word = word.get_or_insert_default();
                word.truncate(word.len() - backslashes + backslashes / 2);
                if backslashes % 2 == 1 {
                    word.push('"');
                } else {
                    is_quoted = !is_quoted;
                }
            }
            _ => word.get_or_insert_default().push(next),
        }
        backslashes = if next == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}
