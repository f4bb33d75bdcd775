//! A command with the differences of spelling taken out, for comparison with blocked patterns.

use super::tables;
use crate::list::has;
use crate::programs::{CommandLine, Handler, Role, Trust};
use std::collections::BTreeSet;
use std::path::Path;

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
        [Some(line.family()), tables::usual_program(line.family())]
            .into_iter()
            .flatten()
    }

    /// The usual command that does the same, as `docker rm` is for `docker container rm`.
    pub(crate) fn synonym(&self) -> Option<Self> {
        tables::SYNONYMS
            .iter()
            .find_map(|(other, usual)| self.rewritten(other, usual))
    }

    /// This command with its first words replaced, if they are those of `other`.
    fn rewritten(&self, other: &str, usual: &str) -> Option<Self> {
        let mut wanted = other.split(' ');
        if wanted.next()? != self.program {
            return None;
        }
        let mut flags = self.flags.clone();
        let mut terms = self.operands.iter();
        let mut last = None;
        for word in wanted {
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
        let mut words = usual.split(' ');
        let program = words.next()?.to_owned();
        let mut operands = Vec::new();
        for word in words {
            match word {
                "*" => operands.push(last?.clone()),
                flag if flag.starts_with('-') => _ = flags.insert(flag.to_owned()),
                name => operands.push(Term::fixed(name)),
            }
        }
        operands.extend(terms.cloned());
        Some(Self {
            program,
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
                if line.program.names.is_empty() && unknown_before(line.subcommands - 1) =>
            {
                parent
            }
            _ => &line.name,
        };
        for operand in &line.operands {
            if has("kubectl oc", line.family()) && operand.argument.exact().is_some() {
                let words =
                    tables::kinds_and_name(tables::usual_name(parent, &operand.argument.text));
                let may_be_passed_over =
                    words.len() > 1 || has_own_row || line.follows_unknown_flag(operand.at);
                self.operands.extend(words.into_iter().map(|word| Term {
                    may_be_passed_over,
                    ..Term::fixed(word)
                }));
                continue;
            }
            let name = tables::usual_name(parent, &operand.argument.text);
            let (text, flag) = tables::usual_operand(&line.name, name);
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
            .filter(|flag| flag.role != Some(Role::Moot))
        {
            self.may_abbreviate |= flag.role.is_none()
                && tables::is_abbreviation(line.family(), &flag.name, &flag.name);
            for usual in tables::usual_flags(&line.name, &flag.name).split(' ') {
                self.flags.insert(usual.to_owned());
                self.flags.extend(flag.value.iter().map(|value| {
                    format!(
                        "{usual}={}",
                        tables::usual_value(&line.name, usual, &value.text)
                    )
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
        let abbreviates =
            |flag: &String| flag.len() > 3 && tables::is_abbreviation(&self.program, flag, wanted);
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
