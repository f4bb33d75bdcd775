//! A command with the differences of spelling taken out, for comparison with blocked patterns.

use super::row::{Handler, Trust};
use super::{Reading, tables};
use crate::list::has;
use std::collections::BTreeSet;
use std::path::Path;

#[derive(Debug)]
pub(crate) struct Meaning {
    pub program: String,
    /// Subcommands, then operands, then the words of a nested command.
    pub operands: Vec<Term>,
    /// A flag with a value is here twice: as `--name` and as `--name=value`.
    pub flags: BTreeSet<String>,
    /// Whether a long flag that no row names could be short for another.
    pub may_abbreviate: bool,
}

#[derive(Debug)]
pub(crate) struct Term {
    pub text: String,
    pub is_exact: bool,
    /// It cannot be a subcommand, or it could be the value of the flag before it.
    pub may_be_passed_over: bool,
}

impl Meaning {
    pub(crate) fn of(reading: &Reading, home: Option<&Path>) -> Self {
        let mut meaning = Self {
            program: reading.family().to_owned(),
            operands: Vec::new(),
            flags: BTreeSet::new(),
            may_abbreviate: false,
        };
        meaning.add(reading, home, 0);
        meaning
    }

    fn add(&mut self, reading: &Reading, home: Option<&Path>, depth: usize) {
        let unknown_before = |level| {
            reading
                .flags
                .iter()
                .any(|flag| flag.level == level && flag.role.is_none())
        };
        for (level, name) in reading.name.split(' ').skip(1).enumerate() {
            self.operands.push(Term {
                text: name.to_owned(),
                is_exact: true,
                may_be_passed_over: unknown_before(level),
            });
        }
        let has_own_row = reading.program.trust != Trust::Listed || reading.family() == "git";
        // Unstaging a path loses nothing, so it is not what a pattern such as `git restore .` means.
        let only_unstages = reading.name == "git restore"
            && reading.has_flag("-S --staged")
            && !reading.has_flag("-W --worktree");
        for operand in &reading.operands {
            let (text, flag) = tables::usual_operand(&reading.name, &operand.argument.text);
            self.flags.extend(flag.map(str::to_owned));
            self.operands.push(Term {
                text: usual_path(text, home) + if only_unstages { " in the index" } else { "" },
                is_exact: operand.argument.exact().is_some(),
                may_be_passed_over: has_own_row
                    || reading.follows_unknown_flag(operand.at)
                    || reading.program.handler == Some(Handler::Make),
            });
        }
        for flag in &reading.flags {
            let is_git_long = reading.family() == "git" && flag.name.starts_with("--");
            self.may_abbreviate |= flag.role.is_none() && is_git_long;
            for usual in tables::usual_flags(&reading.name, &flag.name).split(' ') {
                self.flags.insert(usual.to_owned());
                self.flags.extend(
                    flag.value
                        .iter()
                        .map(|value| format!("{usual}={}", value.text)),
                );
            }
        }
        // In git, `--` turns a command on branches into one on files.
        if reading.family() == "git" && reading.words.iter().any(|word| word.text == "--") {
            self.flags.insert("--".to_owned());
        }
        // So that a pattern such as `uv run deploy` or `sudo rm` can name the command inside.
        if reading.nested.is_some() && depth < 2 {
            let nested = Reading::of(reading.nested_words());
            self.operands.push(Term {
                text: nested.family().to_owned(),
                is_exact: true,
                may_be_passed_over: false,
            });
            self.add(&nested, home, depth + 1);
        }
    }

    pub(crate) fn has_flag(&self, wanted: &str) -> bool {
        let abbreviates = |flag: &String| {
            flag.len() > 3 && flag.starts_with("--") && wanted.starts_with(flag.as_str())
        };
        let has_prefix = || {
            self.flags
                .range(wanted.to_owned()..)
                .next()
                .is_some_and(|flag| flag.starts_with(wanted))
        };
        self.flags.contains(wanted)
            || (wanted.ends_with('=') && has_prefix())
            || (self.may_abbreviate
                && !wanted.contains('=')
                && self
                    .flags
                    .iter()
                    .any(|flag| abbreviates(flag) && !is_whole(flag)))
    }
}

/// Flags that are whole, although longer ones begin with them.
fn is_whole(flag: &str) -> bool {
    has("--all --force --prune --set-upstream --soft --tags", flag)
}

/// One spelling for a path: `~` for the home directory, with no `./` before it or `/` after it.
fn usual_path(text: &str, home: Option<&Path>) -> String {
    let trimmed = Some(text.trim_end_matches('/'))
        .filter(|trimmed| !trimmed.is_empty())
        .unwrap_or(text);
    match home.and_then(|home| Path::new(trimmed).strip_prefix(home).ok()) {
        Some(rest) => format!("~/{}", rest.display())
            .trim_end_matches('/')
            .to_owned(),
        None => trimmed.strip_prefix("./").unwrap_or(trimmed).to_owned(),
    }
}
