//! What is known of the common servers: one file for each in `libs/engine/servers/`.

use super::names::Name;
use crate::Stake;
use crate::code::sql::Dialect;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The first that fits a server's name counts, so the general ones come last.
const FILES: [&str; 11] = [
    include_str!("../../../servers/context7.toml"),
    include_str!("../../../servers/github.toml"),
    include_str!("../../../servers/kubernetes.toml"),
    include_str!("../../../servers/mysql.toml"),
    include_str!("../../../servers/playwright.toml"),
    include_str!("../../../servers/postgres.toml"),
    include_str!("../../../servers/serena.toml"),
    include_str!("../../../servers/sqlite.toml"),
    include_str!("../../../servers/databases.toml"),
    include_str!("../../../servers/git.toml"),
    include_str!("../../../servers/filesystem.toml"),
];

static KNOWN: LazyLock<Vec<Server>> =
    LazyLock::new(|| FILES.iter().flat_map(|file| toml::from_str(file)).collect());
static UNKNOWN: LazyLock<Server> = LazyLock::new(Server::default);

/// One server's file.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Server {
    /// The file applies if one of these is a word of the server's configured name.
    names: String,
    /// Where the paths in its arguments lead.
    pub files: Files,
    /// Whether its searches leave out what git ignores.
    pub skips_ignored: bool,
    /// The dialect, if it is a database. Its `query` arguments are then SQL.
    pub sql: Option<Dialect>,
    /// Tools that only read, though their names do not say so.
    pub reads: Names,
    /// Tools that see the names of files, and not their contents.
    pub only_lists: Names,
    /// Tools that do nothing but what their paths, command or SQL say.
    pub described: Names,
    /// Tools that commit files to a remote branch: the default one, unless they name another.
    pub commits: Names,
    /// Arguments that are no paths, whatever their names suggest.
    pub data: Names,
    /// Grave tools whose names do not say so, by the words for the prompt.
    destroys: BTreeMap<String, Names>,
    publishes: BTreeMap<String, Names>,
    shows_secret: BTreeMap<String, Names>,
}

/// Where a server's paths lead.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Files {
    /// To this machine's disk.
    Local,
    /// Into a repository on a forge.
    Remote,
    /// Perhaps to the disk, and perhaps to a page or an API.
    #[default]
    Unknown,
}

/// Names in `snake_case`, with spaces between them. One that ends in `*` is a prefix.
#[derive(Debug, Default, Deserialize)]
pub(super) struct Names(String);

impl Names {
    pub(super) fn has(&self, name: &Name) -> bool {
        let name = name.in_snake_case();
        let fits = |listed: &str| match listed.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => listed == name,
        };
        self.0.split_whitespace().any(fits)
    }
}

impl Server {
    /// The file for a server of this configured name, or an empty one.
    pub(super) fn called(name: &str) -> &'static Self {
        // In lower case, so that `GitHub` stays one word.
        let name = Name::of(&name.to_lowercase());
        let known = KNOWN.iter().find(|server| name.has_any(&server.names));
        known.unwrap_or(&UNKNOWN)
    }

    /// What the file says that a grave tool puts at stake.
    pub(super) fn stake_of(&'static self, tool: &Name) -> Option<(Stake, &'static str)> {
        let tables = [
            (Stake::Destroys, &self.destroys),
            (Stake::Publishes, &self.publishes),
            (Stake::ShowsSecret, &self.shows_secret),
        ];
        tables.into_iter().find_map(|(stake, table)| {
            let (says, _) = table.iter().find(|(_, tools)| tools.has(tool))?;
            Some((stake, says.as_str()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_valid_and_in_use() {
        for file in FILES {
            toml::from_str::<Server>(file).unwrap();
        }
        let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/servers");
        assert_eq!(std::fs::read_dir(directory).unwrap().count(), FILES.len());
    }
}
