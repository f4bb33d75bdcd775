//! The line of policy that would list a command.

use super::Run;
use super::stakes::uses_of;
use crate::judge::Ruling;
use crate::list::has;
use crate::programs::stakes::Words;
use crate::programs::{CommandLine, Handler, Role, Stake, stake_of_listing};
use crate::{Cause, Invocation};
use scout_policy::Key;

/// Gives the ruling on an unlisted run its words, and the pattern that would list it. A pattern that
/// would cover a grave use is never advised.
pub(super) fn advised(mut ruling: Ruling, run: &Run) -> Ruling {
    let line = run.line;
    let uses = uses_of(&Words::of(line), run);
    let gravest = uses.iter().map(|it| it.risk).max_by_key(|it| it.stake);
    if ruling.cause == Cause::Unlisted {
        let is_telling = |stake| matches!(stake, Stake::Acts | Stake::Changes);
        ruling.says = gravest.filter(|it| is_telling(it.stake)).map(|it| it.says);
    }
    let hosts = line.flags.iter().filter(|it| it.role == Some(Role::Host));
    let to_spell = uses
        .iter()
        .filter(|it| line.file.needs_spelling(it.risk.stake));
    let places = to_spell.flat_map(|found| found.places.iter().copied());
    let words = match places.chain(hosts.map(|it| it.at + it.length - 1)).max() {
        Some(last) => words_up_to(last, line),
        None => Some(narrowest_pattern(line)),
    };
    let is_grave = gravest.is_some_and(|it| it.stake.is_grave());
    match words.map(|words| Invocation::of_words(words).pattern()) {
        Some(pattern) if !is_grave && !stake_of_listing(&pattern).is_grave() => {
            ruling.fixed_by(Key::AllowedShellCommands, pattern)
        }
        _ => ruling,
    }
}

/// The words that a pattern needs in order to reach this place. None if one is not known.
fn words_up_to(last: usize, line: &CommandLine) -> Option<Vec<String>> {
    let (mut words, mut at) = (Vec::new(), 0);
    while at <= last {
        match line
            .harmless_option_at(at)
            .filter(|length| at + length <= last)
        {
            Some(length) => at += length - 1,
            None => words.push(line.words.get(at)?.exact()?.to_owned()),
        }
        at += 1;
    }
    Some(words)
}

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
