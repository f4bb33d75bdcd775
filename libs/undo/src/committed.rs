//! Tells whether git holds some contents, by fetching many files' committed versions at once.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::limits::FILE_BYTES;
use crate::listing::git_in;

/// The revision by which git names its index.
pub(crate) const INDEX: &str = ":0";

/// Some files of one working tree, as some revisions have them. What git fails to give counts as
/// not committed.
#[derive(Default)]
pub(crate) struct Committed<'a> {
    root: Option<&'a Path>,
    /// The id for each `REVISION:PATH`, and the contents for each id.
    ids: HashMap<String, String>,
    contents: HashMap<String, Vec<u8>>,
}

impl<'a> Committed<'a> {
    /// Fetches each path as the revision beside it has it.
    pub(crate) fn fetch<'w>(
        root: &'a Path,
        wanted: impl IntoIterator<Item = (&'w str, &'w Path)>,
    ) -> Self {
        let mut committed = Self {
            root: Some(root),
            ..Self::default()
        };
        let names = wanted.into_iter();
        let names: BTreeSet<_> = names
            .filter_map(|(at, path)| committed.name(at, path))
            .collect();
        if names.is_empty() {
            return committed;
        }
        let git = git_in(root);
        let input: String = names.iter().map(|name| format!("{name}\n")).collect();
        let ask = ["cat-file", "--buffer", "--batch-check=%(objectname)"];
        let answers = git
            .run_with_input(ask, input.as_bytes())
            .unwrap_or_default();
        let answers = String::from_utf8_lossy(&answers);
        let found = names.into_iter().zip(answers.lines().map(str::to_owned));
        committed.ids = found.filter(|(_, id)| !id.contains(' ')).collect();
        let ids: BTreeSet<_> = committed.ids.values().map(String::as_str).collect();
        let ids = Vec::from_iter(ids);
        let blobs = git.blobs(&ids, FILE_BYTES).unwrap_or_default();
        let contents = ids.iter().zip(blobs);
        let contents = contents.filter_map(|(id, blob)| Some(((*id).to_owned(), blob.bytes()?)));
        committed.contents = contents.collect();
        committed
    }

    /// The file as this revision has it.
    pub(crate) fn get(&self, revision: &str, path: &Path) -> Option<&[u8]> {
        let id = self.ids.get(&self.name(revision, path)?)?;
        self.contents.get(id).map(Vec::as_slice)
    }

    /// Whether this revision has these contents at this path.
    pub(crate) fn holds(&self, revision: &str, path: &Path, contents: &[u8]) -> bool {
        (self.get(revision, path)).is_some_and(|committed| is_same_text(committed, contents))
    }

    fn name(&self, revision: &str, path: &Path) -> Option<String> {
        let relative = path.strip_prefix(self.root?).ok()?;
        let names: Option<Vec<_>> = relative.iter().map(|name| name.to_str()).collect();
        let name = format!("{revision}:{}", names?.join("/"));
        (!name.contains(['\n', '\r'])).then_some(name)
    }
}

/// Git may store with LF what is checked out with CRLF.
fn is_same_text(committed: &[u8], checked_out: &[u8]) -> bool {
    let is_kept =
        |(at, byte): &(usize, &u8)| **byte != b'\r' || checked_out.get(at + 1) != Some(&b'\n');
    let without_returns = checked_out.iter().enumerate().filter(is_kept);
    committed == checked_out || without_returns.map(|(_, byte)| byte).eq(committed)
}
