//! Dirty files that are too many for a mark each. Only their names are kept, and their times tell
//! what was written.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::num::NonZero;
use std::path::Path;
use std::{io, thread};

use jiff::Timestamp;
use scout_policy::Scope;
use scout_sys::directory::Directory;
use serde::{Deserialize, Serialize};

use super::name::{is_literal, name_of};

/// The most files of each kind that get a mark.
const MAX_MARKED: usize = 1000;
/// So many hidden files get a mark in the root, however many others lie beside them.
const MAX_HIDDEN_IN_ROOT: usize = 100;
/// One pass of the redactor over this many names costs far less than one for each.
const NAMES_PER_PASS: usize = 64;
const MAX_THREADS: usize = 4;

/// The files of a snapshot that have no mark.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ByName {
    pub(super) untracked: Names,
    pub(super) modified: Names,
    pub(super) deleted: Names,
}

impl ByName {
    /// The paths of the files that are here, and not of the same kind in `other`.
    pub(super) fn without(&self, other: &Self) -> BTreeSet<String> {
        let mut paths = self.untracked.without(&other.untracked);
        paths.append(&mut self.modified.without(&other.modified));
        paths.append(&mut self.deleted.without(&other.deleted));
        paths
    }

    /// The paths of the files that were written or removed after `time`.
    pub(super) fn touched_since(
        &self,
        root: &Path,
        time: Timestamp,
    ) -> io::Result<BTreeSet<String>> {
        let mut paths = self.untracked.touched_since(root, time)?;
        paths.append(&mut self.modified.touched_since(root, time)?);
        Ok(paths)
    }

    /// The paths of the deleted files that are there again in `now`.
    pub(super) fn back_in(&self, now: &Self, root: &Path) -> BTreeSet<String> {
        let mut paths = self.deleted.without(&now.deleted);
        paths.retain(|path| root.join(path).symlink_metadata().is_ok());
        paths
    }
}

/// For each directory (with its final slash; empty for the root), the names in it, with a slash
/// between them.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Names(BTreeMap<String, String>);

impl Names {
    /// Divides the files into those kept by name and the paths of those that get a mark.
    pub(super) fn gather(files: &[&[u8]], earlier: Option<&Self>) -> (Self, Vec<Vec<u8>>) {
        let (mut by_name, mut marked) = (Self::default(), Vec::new());
        for (directory, mut paths) in by_directory(files) {
            let has_room = marked.len() + paths.len() <= MAX_MARKED;
            // Tools keep their own files under hidden names, and for those the contents matter.
            let is_hidden = |path: &mut &[u8]| directory.is_empty() && path.starts_with(b".");
            let hidden = paths.extract_if(.., is_hidden).take(MAX_HIDDEN_IN_ROOT);
            marked.extend(hidden.map(<[u8]>::to_vec));
            let Some(directory) = str::from_utf8(directory).ok().filter(|_| !has_room) else {
                marked.extend(paths.iter().map(|path| path.to_vec()));
                continue;
            };
            let mut names = names_in(directory, &paths);
            let known = earlier.and_then(|earlier| earlier.0.get(directory));
            if known.is_none_or(|known| known.as_bytes() != names) {
                let (literal, altered) = sort_out_literal(&paths);
                names = names_in(directory, &literal);
                marked.extend(altered.iter().map(|path| path.to_vec()));
            }
            if !names.is_empty() {
                let names = String::from_utf8_lossy(&names).into_owned();
                by_name.0.insert(directory.to_owned(), names);
            }
        }
        (by_name, marked)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The paths of the files that are here and not in `other`.
    fn without(&self, other: &Self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for (directory, names) in &self.0 {
            let others = other.0.get(directory).map_or("", String::as_str);
            if names != others {
                let others: HashSet<_> = others.split('/').collect();
                let only_here = names.split('/').filter(|name| !others.contains(name));
                paths.extend(only_here.map(|name| format!("{directory}{name}")));
            }
        }
        paths
    }

    fn touched_since(&self, root: &Path, time: Timestamp) -> io::Result<BTreeSet<String>> {
        let mut touched = BTreeSet::new();
        if self.is_empty() {
            return Ok(touched);
        }
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let shares = cores.min(MAX_THREADS);
        thread::scope(|threads| {
            let sweeps: Vec<_> = (0..shares)
                .map(|share| threads.spawn(move || self.sweep(root, time, share, shares)))
                .collect();
            for sweep in sweeps {
                let found = sweep.join();
                touched.extend(found.map_err(|_| io::Error::other("cannot look at the files"))?);
            }
            Ok(touched)
        })
    }

    /// One thread's share of `touched_since`.
    fn sweep(&self, root: &Path, time: Timestamp, share: usize, shares: usize) -> Vec<String> {
        let mut touched = Vec::new();
        for (directory, names) in &self.0 {
            // Looking up one name in an open directory is much cheaper than following a whole path.
            let opened = Directory::open(&root.join(directory)).ok();
            for name in names.split('/').skip(share).step_by(shares) {
                let stamp = opened.as_ref().and_then(|opened| opened.stamp(name));
                if stamp.is_none_or(|stamp| stamp.is_since(time)) {
                    touched.push(format!("{directory}{name}"));
                }
            }
        }
        touched
    }
}

/// Each directory with the paths in it. Those most worth marks come first: the guard's own, the
/// shallow, the small.
fn by_directory<'a>(paths: &[&'a [u8]]) -> Vec<(&'a [u8], Vec<&'a [u8]>)> {
    let directory_of = |path: &'a [u8]| {
        let slash = path.iter().rposition(|byte| *byte == b'/');
        path.split_at(slash.map_or(0, |slash| slash + 1)).0
    };
    let mut directories: HashMap<_, Vec<_>> = HashMap::new();
    for run in paths.chunk_by(|one, next| directory_of(one) == directory_of(next)) {
        if let Some(first) = run.first() {
            directories
                .entry(directory_of(first))
                .or_default()
                .extend(run);
        }
    }
    let mut directories: Vec<_> = directories.into_iter().collect();
    directories.sort_by_cached_key(|(directory, paths)| {
        let depth = directory.iter().filter(|byte| **byte == b'/').count();
        (
            Scope::always_protected(directory).is_none(),
            depth,
            paths.len(),
            *directory,
        )
    });
    directories
}

fn names_in(directory: &str, paths: &[&[u8]]) -> Vec<u8> {
    let names: Vec<_> = paths
        .iter()
        .filter_map(|path| path.get(directory.len()..))
        .collect();
    names.join(&b'/')
}

/// The paths that may be stored as they are, and those that redaction or escaping alters.
fn sort_out_literal<'a>(paths: &[&'a [u8]]) -> (Vec<&'a [u8]>, Vec<&'a [u8]>) {
    let (mut literal, mut altered) = (Vec::new(), Vec::new());
    for batch in paths.chunks(NAMES_PER_PASS) {
        let are_all_literal = is_literal(&name_of(&batch.join(&b' ')));
        for path in batch {
            if are_all_literal || is_literal(&name_of(path)) {
                literal.push(*path);
            } else {
                altered.push(*path);
            }
        }
    }
    (literal, altered)
}
