//! A command with the differences of spelling taken out, for comparison with blocked patterns.

use super::catalog::Command;
use crate::list::has;
use crate::programs::{CommandLine, Handler, Role, Trust};
use std::collections::BTreeSet;
use std::path::Path;

const OPEN_TO_ALL: &str = "a+rwx a=rwx ugo+rwx ugo=rwx u=rwx,g=rwx,o=rwx u+rwx,g+rwx,o+rwx";

/// A command in the one spelling that all of its spellings share.
#[derive(Debug)]
pub(crate) struct CanonicalCommand {
    pub program: String,
    /// Subcommands, then operands, then the words of a nested command.
    pub operands: Vec<Term>,
    /// A flag with a value is here twice: as `--name` and as `--name=value`.
    pub flags: BTreeSet<String>,
    /// Whether a long flag that no row names could be short for another.
    pub may_abbreviate: bool,
}

/// A subcommand or an operand.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub text: String,
    pub is_exact: bool,
    /// It is a path that git changes in its index and not on disk.
    pub only_in_index: bool,
    /// It cannot be a subcommand, or it could be the value of the flag before it.
    pub may_be_passed_over: bool,
}

impl Term {
    fn fixed(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            is_exact: true,
            only_in_index: false,
            may_be_passed_over: false,
        }
    }
}

impl CanonicalCommand {
    /// The programs under which a command may have a meaning.
    pub(crate) fn programs<'r>(line: &'r CommandLine) -> impl Iterator<Item = &'r str> {
        let usual = short_for(line.family()).map(|(program, _)| program);
        [line.family()].into_iter().chain(usual)
    }

    /// The usual command that does the same, as `docker rm` is for `docker container rm`.
    pub(crate) fn synonym(&self) -> Option<Self> {
        if let Some((program, subcommands)) = short_for(&self.program) {
            return self.rewritten("", program, subcommands);
        }
        let mut synonyms = Command::named(&self.program).file.synonyms.iter();
        synonyms.find_map(|(other, usual)| self.rewritten(other, &self.program, usual))
    }

    /// This command with its first words replaced, if they are those of `other`.
    fn rewritten(&self, other: &str, program: &str, usual: &str) -> Option<Self> {
        let mut flags = self.flags.clone();
        let mut terms = self.operands.iter();
        let mut last = None;
        for word in other.split_whitespace() {
            if word.starts_with('-') {
                flags.take(word)?;
                if let Some((name, _)) = word.split_once('=') {
                    flags.remove(name);
                }
                continue;
            }
            let fits = |term: &&Term| word == "_" || word.split('|').any(|name| name == term.text);
            last = Some(
                terms
                    .find(|term| fits(term) || !term.may_be_passed_over)
                    .filter(fits)?,
            );
        }
        let mut operands = Vec::new();
        for word in usual.split_whitespace() {
            match word {
                "*" => operands.push(last?.clone()),
                flag if flag.starts_with('-') => _ = flags.insert(flag.to_owned()),
                name => operands.push(Term::fixed(name)),
            }
        }
        operands.extend(terms.cloned());
        Some(Self {
            program: program.to_owned(),
            operands,
            flags,
            may_abbreviate: self.may_abbreviate,
        })
    }

    pub(crate) fn of(line: &CommandLine, home: Option<&Path>) -> Self {
        let mut meaning = Self {
            program: line.family().to_owned(),
            operands: Vec::new(),
            flags: BTreeSet::new(),
            may_abbreviate: false,
        };
        meaning.add(line, home, 0);
        meaning
    }

    fn add(&mut self, line: &CommandLine, home: Option<&Path>, depth: usize) {
        let unknown_before = |level| {
            line.flags
                .iter()
                .any(|flag| flag.level == level && flag.role.is_none())
        };
        for (level, name) in line.name.split(' ').skip(1).enumerate() {
            self.operands.push(Term {
                text: name.to_owned(),
                is_exact: true,
                only_in_index: false,
                may_be_passed_over: unknown_before(level),
            });
        }
        let has_own_row = line.program.trust != Trust::Listed || line.family() == "git";
        // Unstaging a path loses nothing, so it is not what a pattern such as `git restore .`
        // means.
        let only_unstages = line.name == "git restore"
            && line.has_flag("-S --staged")
            && !line.has_flag("-W --worktree");
        // If the last subcommand was really a flag's value, an operand takes its place.
        let parent = match line.name.rsplit_once(' ') {
            Some((parent, _))
                if line.program.is_missing() && unknown_before(line.subcommands - 1) =>
            {
                parent
            }
            _ => &line.name,
        };
        let parent = Command::named(parent);
        for operand in &line.operands {
            let name = parent.usual_subcommand(&operand.argument.text);
            if !line.file.kinds.is_empty() && operand.argument.exact().is_some() {
                let words = line.file.kinds_and_name(name);
                let may_be_passed_over =
                    words.len() > 1 || has_own_row || line.follows_unknown_flag(operand.at);
                self.operands.extend(words.into_iter().map(|word| Term {
                    may_be_passed_over,
                    ..Term::fixed(word)
                }));
                continue;
            }
            let (text, flag) = usual_operand(&line.name, name);
            self.flags.extend(flag.map(str::to_owned));
            self.operands.push(Term {
                text: usual_path(text, home),
                only_in_index: only_unstages,
                is_exact: operand.argument.exact().is_some(),
                may_be_passed_over: has_own_row
                    || line.follows_unknown_flag(operand.at)
                    || line.program.handler == Some(Handler::Make),
            });
        }
        for flag in line
            .flags
            .iter()
            .filter(|flag| flag.role != Some(Role::IgnoredInDryRun))
        {
            self.may_abbreviate |=
                flag.role.is_none() && line.file.is_abbreviation(&flag.name, &flag.name);
            for usual in line.command().usual_flags(&flag.name).split(' ') {
                self.flags.insert(usual.to_owned());
                self.flags.extend(flag.value.iter().map(|value| {
                    format!("{usual}={}", usual_value(&line.name, usual, &value.text))
                }));
            }
        }
        // In git, `--` turns a command on branches into one on files.
        if line.family() == "git" && line.words.iter().any(|word| word.text == "--") {
            self.flags.insert("--".to_owned());
        }
        // So that a pattern such as `uv run deploy` or `sudo rm` can name the command inside.
        if line.nested.is_some() && depth < 2 {
            let nested = CommandLine::of(line.nested_words());
            self.operands.push(Term::fixed(nested.family()));
            self.add(&nested, home, depth + 1);
        }
    }

    pub(crate) fn has_flag(&self, wanted: &str) -> bool {
        let abbreviates = |flag: &String| {
            flag.len() > 3
                && Command::named(&self.program)
                    .file
                    .is_abbreviation(flag, wanted)
        };
        let has_prefix = || {
            self.flags
                .range(wanted.to_owned()..)
                .next()
                .is_some_and(|flag| flag.starts_with(wanted))
        };
        self.flags.contains(wanted)
            || (wanted.ends_with('=') && has_prefix())
            || (self.may_abbreviate && !wanted.contains('=') && self.flags.iter().any(abbreviates))
    }
}

/// The program and subcommands that this one stands for, as `npx` does for `npm exec`.
fn short_for(program: &str) -> Option<(&str, &str)> {
    let command = Command::named(program);
    match command.file.short_for {
        Some(usual) => usual.split_once(' '),
        None if command.path.is_empty() => None,
        None => program.split_once('-'),
    }
}

/// The value of a flag that is given by its usual name. An HTTP method may be in any case.
fn usual_value(command: &str, flag: &str, value: &str) -> String {
    match (command, flag) {
        ("gh api" | "curl", "-X") => value.to_uppercase(),
        _ => value.to_owned(),
    }
}

/// The operand's usual text, and a flag that its spelling implies.
fn usual_operand<'o>(command: &str, operand: &'o str) -> (&'o str, Option<&'static str>) {
    match command {
        "git push" => {
            let flag = [('+', "-f"), (':', "-d")]
                .into_iter()
                .find(|(sign, _)| operand.starts_with(*sign))
                .map(|(_, flag)| flag);
            let destination = operand
                .rsplit(':')
                .next()
                .unwrap_or(operand)
                .trim_start_matches('+');
            (
                destination
                    .strip_prefix("refs/heads/")
                    .unwrap_or(destination),
                flag,
            )
        }
        "chmod" if has(OPEN_TO_ALL, operand) => ("777", None),
        "chmod" if operand.len() > 3 && operand.bytes().all(|byte| byte.is_ascii_digit()) => {
            (operand.trim_start_matches('0'), None)
        }
        _ => (operand, None),
    }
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
