//! The line of policy that would list a command.

use crate::list::has;
use crate::programs::{CommandLine, Handler};

/// The words of the pattern that would list this command and little else.
pub(super) fn narrowest_pattern(line: &CommandLine) -> Vec<String> {
    let is_word = |text: &str| {
        let is_plain = |next: char| next.is_ascii_alphanumeric() || "-_:".contains(next);
        text.len() < 32
            && text.starts_with(|first: char| first.is_ascii_lowercase())
            && text.chars().all(is_plain)
    };
    let end = line
        .nested
        .or(line.operands.first().map(|operand| operand.at))
        .unwrap_or(usize::MAX);
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(word) = line.words.get(at).filter(|_| at <= end) {
        let is_flag = at > 0 && word.text.starts_with('-');
        match line.harmless_option_at(at) {
            Some(length) => at += length - 1,
            None if at == end && line.nested.is_some() => {
                words.extend(narrowest_pattern_inside(line))
            }
            None if at == end
                && (line.program.handler == Some(Handler::Interpreter) || is_word(&word.text)) =>
            {
                words.push(word.text.clone())
            }
            None if at < end && (!is_flag || has("-b -m", &word.text)) => {
                words.push(word.text.clone())
            }
            None => break,
        }
        at += 1;
    }
    words
}

fn narrowest_pattern_inside(outer: &CommandLine) -> Vec<String> {
    let inner = CommandLine::of(outer.nested_words());
    match inner.nested {
        None => narrowest_pattern(&inner),
        Some(start) => inner
            .words
            .iter()
            .take(start + 1)
            .map(|word| word.text.clone())
            .collect(),
    }
}
