//! The shapes of the compiled files. `build/format.rs` says what each key of a file means. Lists of
//! names and flags are strings with spaces between the items.

use crate::list::has;
use crate::programs::vocabulary::{
    FlagSyntax, GitPart, Handler, NameSuffix, Role, Runs, Stake, Trust,
};

/// One name by which a program is started.
pub(super) struct Name {
    pub spelt: &'static str,
    pub usual: &'static str,
    pub file: &'static ProgramFile,
    /// It is a subcommand with an executable of its own, as `docker-compose` is.
    pub is_plugin: bool,
}

/// All that is known of a program.
pub(crate) struct ProgramFile {
    pub name_suffix: Option<NameSuffix>,
    pub short_for: Option<&'static str>,
    pub runs: Option<Runs>,
    pub prints_usage: &'static str,
    pub flag_syntax: FlagSyntax,
    pub abbreviates_flags: bool,
    pub abbreviated_subcommands: &'static str,
    pub written_in_python: bool,
    pub windows_executables: &'static str,
    pub settings_files: &'static str,
    pub steering_variables: &'static str,
    pub target_variables: &'static str,
    pub partial_check_flags: &'static str,
    pub tidies: &'static [UsePattern],
    pub git_parts: &'static [(GitPart, &'static [UsePattern])],
    /// Sorted by path, like `queries`.
    pub(super) rows: &'static [(&'static str, &'static Program)],
    pub(super) queries: &'static [(&'static str, &'static Program)],
    /// A path, the usual name of a subcommand below it, and its other names.
    pub(super) aliases: &'static [(&'static str, &'static str, &'static str)],
    /// A path, the usual flags, and the spellings that mean all of them.
    pub(super) spellings: &'static [(&'static str, &'static str, &'static str)],
    pub synonyms: &'static [(&'static str, &'static str)],
    /// A path, flags, and their ordinary values.
    pub(super) ordinary_values: &'static [(&'static str, &'static str, Ordinary)],
    pub kinds: &'static [(&'static str, &'static str)],
    pub otherwise: Stake,
    pub listing_covers_changes: bool,
    pub only_shows: &'static [UsePattern],
    pub yes_covers: &'static [UsePattern],
    pub uses: &'static [(Risk, &'static [UsePattern])],
}

/// A *row*: how to read the words of a program, or of one subcommand.
#[derive(Debug)]
pub(crate) struct Program {
    pub trust: Trust,
    pub flags: &'static [(Role, &'static str)],
    /// What its `Risky` flags put at stake.
    pub risks: &'static [(Risk, &'static str)],
    pub operands: &'static [Role],
    pub modes: &'static [(&'static str, &'static [Role])],
    pub default_operand: Option<&'static str>,
    /// The role of that operand, if it is not the last of `operands`.
    pub default_role: Option<Role>,
    pub default_needs: &'static str,
    pub needed_flags: &'static [&'static str],
    pub runs_other_names: bool,
    pub strict: bool,
    pub long_single_dash: bool,
    pub flags_inherited: bool,
    pub handler: Option<Handler>,
}

/// A stake, with the words that a prompt has for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Risk {
    pub stake: Stake,
    /// What follows "Running `COMMAND`", without a full stop.
    pub says: &'static str,
}

/// Some uses of a program, such as `get secret -o|--output`.
pub(crate) struct UsePattern {
    pub words: &'static [&'static str],
    pub flags: &'static [FlagTest],
}

/// A flag that a [`UsePattern`] needs or rules out. `|` parts the names, and the values.
pub(crate) struct FlagTest {
    pub names: &'static str,
    pub values: Option<&'static str>,
    pub is_given: bool,
}

/// The values with which a flag stays ordinary.
pub(super) enum Ordinary {
    /// One of these, in upper case.
    Only(&'static str),
    /// Any that holds none of these, in lower case.
    Without(&'static str),
}

/// Stands in for the file of a program that has none.
pub(super) static NO_FILE: ProgramFile = ProgramFile {
    name_suffix: None,
    short_for: None,
    runs: None,
    prints_usage: "",
    flag_syntax: FlagSyntax::Getopt,
    abbreviates_flags: false,
    abbreviated_subcommands: "",
    written_in_python: false,
    windows_executables: "",
    settings_files: "",
    steering_variables: "",
    target_variables: "",
    partial_check_flags: "",
    tidies: &[],
    git_parts: &[],
    rows: &[],
    queries: &[],
    aliases: &[],
    spellings: &[],
    synonyms: &[],
    ordinary_values: &[],
    kinds: &[],
    otherwise: Stake::Unknown,
    listing_covers_changes: false,
    only_shows: &[],
    yes_covers: &[],
    uses: &[],
};

/// Stands in for the row of a program or subcommand that has none.
pub(super) static NO_ROW: Program = Program {
    trust: Trust::Listed,
    flags: &[],
    risks: &[],
    operands: &[Role::Mention],
    modes: &[],
    default_operand: None,
    default_role: None,
    default_needs: "",
    needed_flags: &[],
    runs_other_names: false,
    strict: false,
    long_single_dash: false,
    flags_inherited: false,
    handler: None,
};

impl ProgramFile {
    /// Whether it only stands in for the file of a program that has none.
    pub(crate) fn is_missing(&self) -> bool {
        std::ptr::eq(self, &NO_FILE)
    }
}

impl Program {
    /// Whether it only stands in for a row that no file has.
    pub(crate) fn is_missing(&self) -> bool {
        std::ptr::eq(self, &NO_ROW)
    }

    pub(crate) fn role_of(&self, flag: &str) -> Option<Role> {
        let found = self.flags.iter().find(|(_, names)| has(names, flag));
        found.map(|(role, _)| *role)
    }

    pub(crate) fn risk_of(&self, flag: &str) -> Option<Risk> {
        let found = self.risks.iter().find(|(_, names)| has(names, flag));
        found.map(|(risk, _)| *risk)
    }

    /// The long flags that begin with `prefix`, which most programs accept for them.
    pub(crate) fn completions(&self, prefix: &str) -> impl Iterator<Item = (Role, &'static str)> {
        let flags = self
            .flags
            .iter()
            .flat_map(|(role, names)| names.split(' ').map(move |name| (*role, name)));
        flags.filter(move |(_, name)| name.starts_with(prefix))
    }
}

impl Risk {
    pub(crate) const fn new(stake: Stake, says: &'static str) -> Self {
        Self { stake, says }
    }
}

impl From<Stake> for Risk {
    fn from(stake: Stake) -> Self {
        let says = stake.words();
        Self { stake, says }
    }
}
