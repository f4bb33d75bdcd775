//! Finds the receipt files that speak for this branch.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use scout_proto::layout::{EXPORTED_RECEIPTS_DIR, JOURNAL_DIR};

use crate::branch::Branch;
use crate::disk;
use crate::git::GitError;

/// Past this many directories, one listing of the whole tree is cheaper than naming them all.
const MAX_NAMED_DIRECTORIES: usize = 64;

pub(super) fn find(root: &Path, glob: Option<&str>) -> io::Result<Vec<PathBuf>> {
    let Some(glob) = glob else {
        let in_directory = |directory| disk::find_from(root, root, &format!("{directory}/*.json"));
        return Ok([in_directory(EXPORTED_RECEIPTS_DIR)?, in_directory(JOURNAL_DIR)?].concat());
    };
    let mut found = disk::find(root, glob)?;
    // A wide glob also names a README; but a directory named outright is a mistake that must be reported.
    let is_wild = glob.contains(['*', '?']);
    found.retain(|path| {
        !is_wild || path.is_symlink() || path.extension().is_some_and(|it| it == "json" || it == "jsonl")
    });
    Ok(found)
}

/// Drops the files that came from the base unchanged: they speak of other branches.
pub(super) fn without_inherited(branch: &Branch, mut files: Vec<PathBuf>) -> Result<Vec<PathBuf>, GitError> {
    let root = &branch.checkout.root;
    let parents: BTreeSet<_> =
        files.iter().filter_map(|file| file.parent()).filter(|it| it.starts_with(root)).collect();
    if parents.is_empty() {
        return Ok(files);
    }
    let named: Option<Vec<_>> = parents.iter().map(|parent| disk::repo_relative(root, parent)).collect();
    let named = named.filter(|named| named.len() <= MAX_NAMED_DIRECTORIES).unwrap_or_default();
    let on_base = branch.git.entries(&branch.base, &named)?;
    let on_branch = branch.git.entries(&branch.tree, &named)?;
    let is_inherited = |path: &[u8]| {
        on_branch.get(path).is_some_and(|entry| branch.change_at(path).is_none() || on_base.get(path) == Some(entry))
    };
    files.retain(|file| !disk::repo_relative(root, file).is_some_and(is_inherited));
    Ok(files)
}
