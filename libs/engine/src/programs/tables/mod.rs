//! The program tables, one file for each family.

mod aliases;
mod build;
mod builtins;
mod cloud;
mod containers;
mod files;
pub(crate) mod flag_names;
mod git;
mod github;
mod guard;
mod interpreters;
mod javascript;
mod network;
mod python;
mod queries;
mod resources;
pub(super) mod runners;
mod spellings;
mod system;
mod text;
pub(crate) mod unusual;
pub(crate) mod variables;
mod versions;
mod wrappers;

pub(super) use aliases::{SYNONYMS, usual_name, usual_program};
pub(crate) use builtins::is_builtin;
pub(super) use queries::settings_of;
pub(super) use resources::kinds_and_name;
pub(super) use spellings::{is_abbreviation, usual_flags, usual_operand, usual_value};
pub(crate) use versions::is_version_query;

use super::row::{Handler, Program, Role, listed};
use std::collections::HashMap;
use std::sync::LazyLock;

const FAMILIES: &[&[Program]] = &[
    build::ROWS,
    cloud::ROWS,
    containers::ROWS,
    files::ROWS,
    git::ROWS,
    github::ROWS,
    guard::ROWS,
    interpreters::ROWS,
    javascript::ROWS,
    network::ROWS,
    python::ROWS,
    system::ROWS,
    text::ROWS,
    wrappers::ROWS,
];

/// The row of any program or subcommand that has none of its own.
static OTHER: Program = listed("", &[Role::Mention]);

/// Rows by their parents and their name.
type Index<'a> = HashMap<(&'a str, &'a str), &'static Program>;

static INDEX: LazyLock<Index> = LazyLock::new(|| keyed_rows(FAMILIES).collect());
static QUERIES: LazyLock<Index> = LazyLock::new(|| keyed_rows(&[queries::ROWS]).collect());

/// The row for harmless uses of a command such as `git clean`, if it has any.
pub(super) fn find_query(command: &str) -> Option<&'static Program> {
    let queries: &Index = &QUERIES;
    queries
        .get(&command.rsplit_once(' ').unwrap_or(("", command)))
        .copied()
}

fn keyed_rows(
    families: &'static [&'static [Program]],
) -> impl Iterator<Item = ((&'static str, &'static str), &'static Program)> {
    let rows = families.iter().copied().flatten();
    rows.flat_map(|row| {
        row.parents
            .split(", ")
            .flat_map(move |parent| row.names.split(' ').map(move |name| ((parent, name), row)))
    })
}

pub(super) fn find(parent: &str, name: &str) -> &'static Program {
    let index: &Index = &INDEX;
    let is_guards = parent.starts_with(guard::PROGRAM);
    index
        .get(&(parent, name))
        .copied()
        .unwrap_or(if is_guards { &guard::OTHER } else { &OTHER })
}

/// Whether the program reads no flags after its first operand.
pub(super) fn stops_at_operand(handler: Handler) -> bool {
    matches!(
        handler,
        Handler::Awk
            | Handler::GitConfig
            | Handler::Interpreter
            | Handler::JoinsScript
            | Handler::Shell
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn each_name_has_one_row_and_each_flag_one_role() {
        let mut keys = HashSet::new();
        for (key @ (parent, _), row) in keyed_rows(FAMILIES) {
            assert!(keys.insert(key), "{key:?} has two rows");
            let mut flags = HashSet::new();
            for flag in row.flags.iter().flat_map(|(_, flags)| flags.split(' ')) {
                assert!(
                    flag.starts_with('-') && flags.insert(flag),
                    "{key:?}: {flag:?}"
                );
            }
            if !parent.is_empty() {
                let (above, name) = parent.rsplit_once(' ').unwrap_or(("", parent));
                assert_eq!(
                    find(above, name).operands.first(),
                    Some(&Role::Subcommand),
                    "{key:?} cannot be reached"
                );
            }
        }
    }
}
