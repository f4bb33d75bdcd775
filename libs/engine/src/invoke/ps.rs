//! `ps`, whose BSD option `e` shows each process's environment.

use super::Run;
use crate::EffectKind;
use crate::list::has;
use crate::programs::Reading;
use crate::shell::{Argument, Shell};

/// Beside these, `-e` means every process. With any other, Linux's `ps` reads the whole line as BSD's.
const SYSTEM_V_FLAGS: &str = "-A -a -C -d -e -f -F -H -j -l -L -o -O -p -T -w -y";
/// The BSD options that take no value and go with any format.
const BSD_LETTERS: &str = "acefghmnruwxHST";
/// Their value names a user, a group or a terminal.
const SELECTORS: &str = "-u -g -t";

impl Shell<'_, '_> {
    pub(super) fn ps(&mut self, run: &Run) {
        if let Some(word) = word_that_shows_environment(run.reading) {
            let subject = format!("ps {}", word.text);
            self.judge.reveal(EffectKind::Run, &subject, word.span);
        }
    }
}

fn word_that_shows_environment<'r>(reading: &'r Reading) -> Option<&'r Argument> {
    let is_system_v = |name: &str| name.starts_with("--") || has(SYSTEM_V_FLAGS, name);
    let may_be_bsd = !reading.flags.iter().all(|flag| is_system_v(&flag.name));
    for flag in &reading.flags {
        let value = flag.value.as_ref().map_or("", |value| value.text.as_str());
        let shows = match flag.name.as_str() {
            "-e" => may_be_bsd,
            "-o" | "-O" | "--format" => value.contains("env"),
            name => has(SELECTORS, name) && is_options_with_e(value),
        };
        if shows {
            return reading.words.get(flag.at);
        }
    }
    let is_selected = |at: usize| {
        let mut before = reading.flags.iter().filter(|flag| flag.at + 1 == at);
        before.any(|flag| has(SELECTORS, &flag.name) && flag.value.is_none())
    };
    for operand in &reading.operands {
        let text = operand.argument.text.as_str();
        let shows = if is_selected(operand.at) {
            is_options_with_e(text)
        } else {
            text.contains('e') && !text.contains(',')
        };
        if shows {
            return Some(operand.argument);
        }
    }
    None
}

/// Where no user has the name, `ps -u axe` is read as `ps uaxe`.
fn is_options_with_e(name: &str) -> bool {
    // What follows an option that takes a value is that value.
    let options = name
        .split(['k', 'o', 'O', 'p', 'q', 't', 'U'])
        .next()
        .unwrap_or_default();
    options.contains('e') && options.chars().all(|letter| BSD_LETTERS.contains(letter))
}
