//! The files of `libs/engine/programs`, as the build compiles them. `tables` has their shapes, and
//! `spellings` turns other names into the usual ones.
//!
//! A *command* here is a program with its subcommands, each by its usual name: `git stash push`.

mod spellings;
mod tables;

pub(crate) use tables::{FlagTest, Program, ProgramFile, Risk, UsePattern};

use super::vocabulary::{FlagSyntax, GitPart, Handler, NameSuffix, Role, Runs, Stake, Trust};
use crate::list::has;
use tables::{NO_FILE, NO_ROW, Name, Ordinary};

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// A command as its program's file knows it.
#[derive(Clone, Copy)]
pub(crate) struct Command<'c> {
    pub file: &'static ProgramFile,
    /// The subcommands. For a plugin such as `docker-compose`, they start with `compose`.
    pub path: &'c str,
}

impl<'c> Command<'c> {
    pub(crate) fn named(command: &'c str) -> Self {
        let (program, path) = command.split_once(' ').unwrap_or((command, ""));
        match find(program) {
            Some(name) if name.is_plugin => Self {
                file: name.file,
                path: command.split_once('-').map_or(path, |(_, path)| path),
            },
            name => Self {
                file: name.map_or(&NO_FILE, |name| name.file),
                path,
            },
        }
    }

    /// The row by which its words are read.
    pub(crate) fn row(self) -> &'static Program {
        let row = |path| row_at(self.file.rows, path);
        row(self.path).or_else(|| row("**")).unwrap_or(&NO_ROW)
    }

    /// The row for its harmless uses, such as `git clean -n`, if it has any.
    pub(crate) fn query(self) -> Option<&'static Program> {
        row_at(self.file.queries, self.path)
    }

    /// Whether a listed pattern must spell this value of the flag.
    pub(crate) fn is_unusual_value(self, flag: &str, value: &str) -> bool {
        let mut rules = self.file.ordinary_values.iter();
        match rules.find(|(path, flags, _)| *path == self.path && has(flags, flag)) {
            Some((.., Ordinary::Only(values))) => !has(values, &value.to_uppercase()),
            Some((.., Ordinary::Without(parts))) => {
                let value = value.to_lowercase();
                parts.split(' ').any(|part| value.contains(part))
            }
            None => false,
        }
    }
}

fn find(program: &str) -> Option<&'static Name> {
    let at = NAMES.binary_search_by_key(&program, |name| name.spelt);
    NAMES.get(at.ok()?)
}

fn row_at(rows: &[(&str, &'static Program)], path: &str) -> Option<&'static Program> {
    let at = rows.binary_search_by_key(&path, |(path, _)| path).ok()?;
    rows.get(at).map(|(_, row)| *row)
}

/// The name that a program shares with its variants: `awk` for `gawk`, `python` for `python3.12`.
pub(crate) fn usual_program(spelt: &str) -> &str {
    let before = |suffix, start| find(start).filter(|name| name.file.name_suffix == Some(suffix));
    find(spelt)
        .or_else(|| before(NameSuffix::Version, without_version(spelt)))
        .or_else(|| before(NameSuffix::Type, spelt.split('.').next()?))
        .map_or(spelt, |name| name.usual)
}

/// `lua5.4` is `lua`.
pub(crate) fn without_version(name: &str) -> &str {
    name.trim_end_matches(|next: char| next.is_ascii_digit() || next == '.')
}

/// Whether Windows starts this program itself. Any other may be a batch file, whose arguments
/// `cmd.exe` reads again.
pub(crate) fn is_windows_executable(name: &str) -> bool {
    let file = Command::named(usual_program(name)).file;
    // These two have no file.
    has(file.windows_executables, name) || has("findstr py", name)
}

/// Whether this variable only picks the program's profile or context.
pub(crate) fn picks_target(program: &str, variable: &str) -> bool {
    has(Command::named(program).file.target_variables, variable)
}

/// Whether the program runs a command that stands among its arguments, here or elsewhere.
pub(crate) fn passes_command_on(program: &str) -> bool {
    let rows = Command::named(program).file.rows;
    let has_role = |path, role| row_at(rows, path).is_some_and(|row| row.operands.contains(&role));
    has_role("", Role::Command) || has_role("", Role::Remote) || has_role("exec", Role::Remote)
}
