//! Reads trees, diffs and blobs from git's object store.

use std::collections::HashMap;
use std::ffi::OsStr;

use scout_sys::OsBytes;
use serde::{Deserialize, Serialize};

use crate::git::{Git, GitError};

/// Submodules are asked for, because `ignore = all` in the checkout's `.gitmodules` would hide
/// them. Without rename detection, both ends of a rename are changes of their own and no content is
/// read.
const DIFF_OPTIONS: [&str; 6] = [
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--ignore-submodules=none",
];

/// What a tree holds at one path.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreeEntry {
    /// Git's mode, in octal, such as `100644`.
    pub mode: String,
    /// The id of its object.
    pub id: String,
}

impl TreeEntry {
    /// Whether it is a regular file, executable or not.
    pub fn is_file(&self) -> bool {
        self.mode.starts_with("100")
    }

    /// Whether it is a symlink.
    pub fn is_symlink(&self) -> bool {
        self.mode == "120000"
    }
}

/// One path that differs between two trees.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// The path from the root, as git spells it.
    pub path: Vec<u8>,
    /// What was there. None if the path was added.
    pub old: Option<TreeEntry>,
    /// What is there now. None if the path was deleted.
    pub new: Option<TreeEntry>,
}

impl Change {
    /// What happened to the path, in a word.
    pub fn verb(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "deleted",
            _ => "changed",
        }
    }
}

/// What reading a blob gave.
pub enum Blob {
    /// Its contents.
    Bytes(Vec<u8>),
    /// It is over the limit, and was not read.
    TooLarge,
    /// Also for a name that stands for a tree or a commit.
    Missing,
}

impl Blob {
    /// The contents, if they were read.
    pub fn bytes(self) -> Option<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::TooLarge | Self::Missing => None,
        }
    }
}

impl Git {
    /// The paths that differ between two trees or commits.
    pub fn diff_trees(&self, old: &str, new: &str) -> Result<Vec<Change>, GitError> {
        parse_diff(
            &self.run(
                ["diff-tree"]
                    .iter()
                    .chain(&DIFF_OPTIONS)
                    .chain(&[old, new, "--"]),
            )?,
        )
    }

    /// The paths that differ between a tree or commit and the index.
    pub fn diff_index(&self, old: &str) -> Result<Vec<Change>, GitError> {
        parse_diff(
            &self.run(
                ["diff-index", "--cached"]
                    .iter()
                    .chain(&DIFF_OPTIONS)
                    .chain(&[old, "--"]),
            )?,
        )
    }

    /// The files, symlinks and submodules at or beneath `paths`; with no paths, all of them.
    pub fn entries(
        &self,
        tree: &str,
        paths: &[&[u8]],
    ) -> Result<HashMap<Vec<u8>, TreeEntry>, GitError> {
        let options = [
            "--literal-pathspecs",
            "ls-tree",
            "-r",
            "-z",
            "--full-tree",
            tree,
            "--",
        ]
        .map(OsStr::new);
        let listing = self.run(
            options
                .into_iter()
                .chain(paths.iter().map(|path| OsStr::from_bytes(path))),
        )?;
        let parse = |record: &[u8]| {
            let mut halves = record.splitn(2, |byte| *byte == b'\t');
            let [mode, _, id] = words(halves.next()?)?;
            Some((
                halves.next()?.to_vec(),
                TreeEntry {
                    mode: mode.to_owned(),
                    id: id.to_owned(),
                },
            ))
        };
        records(&listing)?
            .map(parse)
            .collect::<Option<_>>()
            .ok_or(GitError::Unparseable)
    }

    /// One answer for each name. Sizes are checked first, so a giant is never read.
    pub fn blobs(&self, names: &[&str], limit: u64) -> Result<Vec<Blob>, GitError> {
        let ask = |option, names: &[&str]| match names {
            [] => Ok(Vec::new()),
            _ => self.run_with_input(
                ["cat-file", option, "--buffer"],
                (names.join("\n") + "\n").as_bytes(),
            ),
        };
        let headers = ask("--batch-check", names)?;
        let sizes: Vec<_> = headers
            .split(|byte| *byte == b'\n')
            .map(blob_size)
            .take(names.len())
            .collect();
        let small = names
            .iter()
            .zip(&sizes)
            .filter(|(_, size)| size.is_some_and(|size| size <= limit));
        let contents = ask("--batch", &small.map(|(name, _)| *name).collect::<Vec<_>>())?;
        let mut rest = contents.as_slice();
        let blobs = sizes.into_iter().map(|size| match size {
            None => Some(Blob::Missing),
            Some(size) if size > limit => Some(Blob::TooLarge),
            Some(size) => {
                let after_header = rest.splitn(2, |byte| *byte == b'\n').nth(1)?;
                let (bytes, after) = after_header.split_at_checked(usize::try_from(size).ok()?)?;
                rest = after.strip_prefix(b"\n")?;
                Some(Blob::Bytes(bytes.to_vec()))
            }
        });
        blobs
            .collect::<Option<Vec<_>>>()
            .filter(|blobs| blobs.len() == names.len())
            .ok_or(GitError::Unparseable)
    }

    /// The contents of one blob, unless they are over `limit` bytes.
    pub fn blob(&self, id: &str, limit: u64) -> Result<Blob, GitError> {
        self.blobs(&[id], limit)?.pop().ok_or(GitError::Unparseable)
    }
}

fn blob_size(header: &[u8]) -> Option<u64> {
    let [_, kind, size] = words(header)?;
    size.parse().ok().filter(|_| kind == "blob")
}

fn parse_diff(output: &[u8]) -> Result<Vec<Change>, GitError> {
    let mut records = records(output)?;
    let mut changes = Vec::new();
    while let Some(header) = records.next() {
        let [old_mode, new_mode, old_id, new_id, _] = header
            .strip_prefix(b":")
            .and_then(words)
            .ok_or(GitError::Unparseable)?;
        let entry = |mode: &str, id: &str| {
            (mode != "000000").then(|| TreeEntry {
                mode: mode.into(),
                id: id.into(),
            })
        };
        let path = records.next().ok_or(GitError::Unparseable)?.to_vec();
        changes.push(Change {
            path,
            old: entry(old_mode, old_id),
            new: entry(new_mode, new_id),
        });
    }
    Ok(changes)
}

/// Output that was cut short must not pass for a shorter list.
fn records(output: &[u8]) -> Result<impl Iterator<Item = &[u8]>, GitError> {
    if output.last().is_some_and(|last| *last != 0) {
        return Err(GitError::Unparseable);
    }
    Ok(output
        .split_inclusive(|byte| *byte == 0)
        .filter_map(|record| record.strip_suffix(b"\0")))
}

fn words<const N: usize>(line: &[u8]) -> Option<[&str; N]> {
    let (mut found, mut words) = (str::from_utf8(line).ok()?.split(' '), [""; N]);
    for word in &mut words {
        *word = found.next()?;
    }
    found.next().is_none().then_some(words)
}
