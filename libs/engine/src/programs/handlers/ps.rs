//! `ps`, whose BSD option `e` shows each process's environment.

use crate::list::has;
use crate::programs::CommandLine;
use crate::programs::run::{Run, RunContext};
use crate::values::Argument;
use crate::{Effect, Invocation, Secret};

/// Beside these, `-e` means every process. With any other, Linux's `ps` reads the whole line as
/// BSD's.
const SYSTEM_V_FLAGS: &str = "-A -a -C -d -e -f -F -H -j -l -L -o -O -p -T -w -y";
/// The BSD options that take no value and go with any format.
const BSD_LETTERS: &str = "acefghmnruwxHST";
/// Their value names a user, a group or a terminal.
const SELECTORS: &str = "-u -g -t";

pub(super) fn ps(context: &mut RunContext, run: &Run) {
    if let Some(word) = word_that_shows_environment(run.line) {
        let invocation = Invocation::with("ps", &word.text);
        context
            .judge
            .reveal(Effect::Reveal(Secret::PrintedBy(invocation)), word.span);
    }
}

fn word_that_shows_environment<'r>(line: &'r CommandLine) -> Option<&'r Argument> {
    let is_system_v = |name: &str| name.starts_with("--") || has(SYSTEM_V_FLAGS, name);
    let may_be_bsd = !line.flags.iter().all(|flag| is_system_v(&flag.name));
    for flag in &line.flags {
        let value = flag.value.as_ref().map_or("", |value| value.text.as_str());
        let shows = match flag.name.as_str() {
            "-e" => may_be_bsd,
            "-o" | "-O" | "--format" => value.contains("env"),
            name => has(SELECTORS, name) && is_options_with_e(value),
        };
        if shows {
            return line.words.get(flag.at);
        }
    }
    let is_selected = |at: usize| {
        let mut before = line.flags.iter().filter(|flag| flag.at + 1 == at);
        before.any(|flag| has(SELECTORS, &flag.name) && flag.value.is_none())
    };
    for operand in &line.operands {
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
