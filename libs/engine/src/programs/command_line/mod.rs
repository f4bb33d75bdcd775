//! Sorts a command line into subcommands, flags and operands, as its program would. `parse` does the
//! sorting, and this file answers questions about the result.

mod parse;

use super::catalog::{self, Command, Program, ProgramFile};
use crate::list::has;
use crate::programs::{Handler, Risk, Role, Trust};
use crate::values::Argument;

/// How many operands are tried as the start of a command.
const POSSIBLE_STARTS: usize = 8;

/// A command's words, sorted by its program's row.
pub(crate) struct CommandLine<'a> {
    pub words: &'a [Argument],
    /// The program's base name, in lower case because macOS ignores case.
    pub base: String,
    /// The program and its subcommands, each by its usual name.
    pub name: String,
    pub file: &'static ProgramFile,
    /// The row of the last subcommand.
    pub program: &'static Program,
    pub subcommands: usize,
    /// Where each subcommand stands in `words`.
    pub subcommand_places: Vec<usize>,
    pub flags: Vec<Flag>,
    pub operands: Vec<Operand<'a>>,
    /// Where a nested command starts in `words`.
    pub nested: Option<usize>,
    /// A word of unknown value that could be a flag, or could be several words.
    pub unsure: Option<&'a Argument>,
    /// Where a subcommand stands that may be a program.
    pub other_name: Option<usize>,
    /// A row to use after so many subcommands, in place of the ordinary one.
    last_row: Option<(usize, &'static Program)>,
    inherited: Vec<&'static Program>,
    roles: &'static [Role],
    /// The place of `roles` among the row's modes.
    mode: usize,
}

/// One flag, with its value.
pub(crate) struct Flag {
    pub name: String,
    /// `None` when the row does not name it.
    pub role: Option<Role>,
    /// What it puts at stake, if its role is a risky one.
    pub risk: Option<Risk>,
    pub value: Option<Argument>,
    /// Its place in `words`, and how many words it takes up.
    pub at: usize,
    pub length: usize,
    /// Whether the row that was in force accepts flags it does not name.
    pub tolerated: bool,
    /// How many subcommands came before it.
    pub level: usize,
}

impl Flag {
    pub(crate) fn takes_value(&self) -> bool {
        self.role.is_some_and(Role::takes_value)
    }
}

/// A word that is no flag and no subcommand with a row.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub argument: &'a Argument,
    pub at: usize,
    pub after_separator: bool,
}

/// A name in lower case, without the suffix that makes it a program on Windows.
pub(crate) fn without_windows_suffix(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, "bat" | "cmd" | "com" | "exe")) => stem,
        _ => name,
    }
}

impl<'a> CommandLine<'a> {
    pub(crate) fn of(words: &'a [Argument]) -> Self {
        let line = Self::read(words, None);
        if line.program.trust != Trust::Listed {
            return line;
        }
        let query = line
            .command()
            .query()
            .map(|row| Self::read(words, Some((&line, row))));
        query.filter(Self::is_plain_query).unwrap_or(line)
    }

    /// Whether a query's row accounts for the whole line.
    fn is_plain_query(&self) -> bool {
        let is_harmless = |role: Role| role.is_harmless() || role == Role::IgnoredInDryRun;
        let mut needed = self.program.needed_flags.iter();
        self.unsure.is_none()
            && needed.all(|names| self.has_flag(names))
            && self
                .flags
                .iter()
                .all(|flag| flag.role.is_some_and(is_harmless))
    }

    /// With `again`, reads a line a second time, with another row for its last subcommand.
    fn read(words: &'a [Argument], again: Option<(&Self, &'static Program)>) -> Self {
        let spelt = words.first().map_or("", |word| word.text.as_str());
        // Package runners take `name@version`.
        let base = spelt
            .rsplit('/')
            .next()
            .and_then(|name| name.split('@').next())
            .unwrap_or_default()
            .to_lowercase();
        let base = without_windows_suffix(&base).to_owned();
        let name = catalog::usual_program(&base).to_owned();
        let command = Command::named(&name);
        let last_row = again.map(|(line, row)| (line.subcommands, row));
        let program = match last_row {
            Some((0, row)) => row,
            _ => command.row(),
        };
        let mut line = Self {
            words,
            base,
            file: command.file,
            name,
            program,
            subcommands: 0,
            subcommand_places: Vec::new(),
            flags: Vec::new(),
            operands: Vec::new(),
            nested: None,
            unsure: None,
            other_name: None,
            last_row,
            inherited: Vec::new(),
            roles: program.operands,
            mode: usize::MAX,
        };
        line.read_arguments();
        line
    }

    pub(crate) fn role_at(&self, position: usize) -> Role {
        self.roles
            .get(position)
            .or(self.roles.last())
            .copied()
            .unwrap_or(Role::Mention)
    }

    /// The operand that the program assumes when it is given none, with its role.
    pub(crate) fn implied_operand(&self) -> Option<(Role, &'static str)> {
        let operand = self
            .program
            .default_operand
            .filter(|_| self.operands.len() < self.roles.len())?;
        let needs = self.program.default_needs;
        let role = self.program.default_role.or(self.roles.last().copied())?;
        (needs.is_empty() || self.has_flag(needs)).then_some((role, operand))
    }

    /// The program without its subcommands, under the name that its variants share.
    pub(crate) fn family(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }

    /// The command as its program's file knows it.
    pub(crate) fn command(&self) -> Command<'_> {
        Command::named(&self.name)
    }

    /// Whether the word at this place is a script's name that stands without `run`, as in
    /// `pnpm build:app`. Only a colon shows that: no subcommand of such a runner has one.
    pub(crate) fn omits_run_at(&self, at: usize) -> bool {
        let is_script = |name: &str| {
            let is_plain = |next: char| next.is_ascii_alphanumeric() || "-_:".contains(next);
            name.contains(':') && name.chars().all(is_plain)
        };
        let name = self.words.get(at).and_then(|word| word.exact());
        self.other_name == Some(at) && name.is_some_and(is_script)
    }

    /// Whether it only asks a well-known program for its version or usage.
    pub(crate) fn is_version_query(&self) -> bool {
        let is_query = |word: &str| !word.is_empty() && has(self.file.prints_usage, word);
        matches!(self.words, [_, only] if only.exact().is_some_and(is_query))
    }

    /// Whether a shell or an interpreter is given its code on the command line.
    pub(crate) fn has_inline_code(&self) -> bool {
        let is_code = |flag: &Flag| matches!(flag.role, Some(Role::Inline | Role::Script));
        self.flags.iter().any(is_code)
            || (self.program.handler == Some(Handler::Shell) && self.has_flag("-c"))
    }

    pub(crate) fn has_flag(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| has(names, &flag.name))
    }

    pub(crate) fn has_only_flags(&self, names: &str) -> bool {
        self.flags.iter().all(|flag| has(names, &flag.name))
    }

    pub(crate) fn values_of(&self, names: &str) -> impl Iterator<Item = &Argument> {
        self.flags
            .iter()
            .filter(move |flag| has(names, &flag.name))
            .filter_map(|flag| flag.value.as_ref())
    }

    pub(crate) fn arguments(&self) -> Vec<&'a Argument> {
        self.operands
            .iter()
            .map(|operand| operand.argument)
            .collect()
    }

    pub(crate) fn nested_words(&self) -> &'a [Argument] {
        self.nested
            .and_then(|start| self.words.get(start..))
            .unwrap_or_default()
    }

    /// Whether the program could take text from its standard input.
    pub(crate) fn may_read_input(&self) -> bool {
        if has(
            ": [ basename dirname echo printf sleep test true",
            &self.name,
        ) {
            return false;
        }
        let scripts = match self.program.handler {
            None => 0,
            Some(Handler::Awk | Handler::Jq | Handler::Sed) => 1,
            Some(_) => return true,
        };
        let names_file = (scripts..self.operands.len()).any(|position| {
            let role = self.role_at(position);
            matches!(
                role,
                Role::List | Role::Read | Role::Revision | Role::Search
            )
        });
        let is_doubtful = |word: &Argument| {
            word.exact()
                .is_none_or(|text| text.ends_with('-') || text.contains("/dev/"))
        };
        // To awk, `a=b` is no file, and to jq, `--arg` takes two words.
        let may_lack_file = scripts == 1
            && (self.has_flag("--arg --argjson --rawfile --slurpfile")
                || self
                    .operands
                    .last()
                    .is_some_and(|last| last.argument.text.contains('=')));
        self.program.trust != Trust::Known
            || !names_file
            || may_lack_file
            || self.words.iter().any(is_doubtful)
    }

    /// Whether the word at this place could be the value of a flag that no row names.
    pub(crate) fn follows_unknown_flag(&self, at: usize) -> bool {
        let before = self
            .flags
            .get(..self.flags.partition_point(|flag| flag.at < at))
            .and_then(<[_]>::last);
        before.is_some_and(|flag| flag.at + 1 == at && flag.role.is_none() && flag.value.is_none())
    }

    /// Where the command starts that is to run elsewhere, as in a container.
    pub(crate) fn remote_command(&self) -> Option<usize> {
        let position = self.roles.iter().position(|role| *role == Role::Remote)?;
        Some(self.operands.get(position)?.at)
    }

    /// The places where a command may start, besides `nested`.
    pub(crate) fn possible_commands(&self) -> Vec<usize> {
        let mut starts: Vec<_> = self.other_name.into_iter().collect();
        if let Some(first) = self.roles.iter().position(|role| *role == Role::Remote) {
            // Each operand that was really a flag's value moves the command along by one.
            let mut last = first;
            for (position, operand) in self.operands.iter().enumerate().take(POSSIBLE_STARTS) {
                if position <= last {
                    starts.extend(Some(operand.at).filter(|_| position >= first));
                    last += usize::from(self.follows_unknown_flag(operand.at));
                }
            }
        }
        if let Some(nested) = self
            .nested
            .filter(|nested| self.follows_unknown_flag(*nested))
        {
            let is_flag = |at: usize| {
                self.words
                    .get(at)
                    .is_some_and(|word| word.text.starts_with('-'))
            };
            let plain = || (nested + 1..self.words.len()).filter(|at| !is_flag(*at));
            // The next word that is no flag, and the next that cannot be a flag's value either.
            starts.extend(
                plain()
                    .next()
                    .into_iter()
                    .chain(plain().find(|at| !is_flag(at - 1))),
            );
        }
        starts.dedup();
        starts
    }

    /// Whether the word at this place is a flag, or a flag's value, that a pattern may pass over.
    pub(crate) fn is_in_harmless_option(&self, at: usize) -> bool {
        let up_to = self.flags.partition_point(|flag| flag.at <= at);
        let flag = self.flags.get(..up_to).and_then(<[_]>::last);
        flag.is_some_and(|it| at < it.at + it.length && self.harmless_option_at(it.at).is_some())
    }

    /// How many words the option at this place takes up, if it is harmless and comes before the
    /// operands.
    pub(crate) fn harmless_option_at(&self, at: usize) -> Option<usize> {
        if self.operands.first().is_some_and(|first| first.at < at) {
            return None;
        }
        if self.nested == Some(at + 1) && self.words.get(at)?.text == "--" {
            return Some(1);
        }
        let onward = self
            .flags
            .get(self.flags.partition_point(|flag| flag.at < at)..)?;
        let bundle = onward.get(..onward.partition_point(|flag| flag.at == at))?;
        bundle.last().map(|last| last.length).filter(|_| {
            bundle
                .iter()
                .all(|flag| flag.role.is_some_and(Role::is_harmless))
        })
    }
}
