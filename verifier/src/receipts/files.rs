//! Finds and loads the receipt files that speak for this branch.

use std::collections::BTreeSet;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;
use std::{io, thread};

use scout_proto::layout::{EXPORTED_RECEIPTS_DIR, JOURNAL_DIR};
use scout_repo::git::GitError;

use super::strict;
use crate::branch::Branch;
use crate::disk;

/// Past this many directories, one listing of the whole tree is cheaper than naming them all.
const MAX_NAMED_DIRECTORIES: usize = 64;
/// Fewer files than this are not worth a thread.
const MIN_SHARE_FILES: usize = 128;
/// Bounds the memory of the receipts that are loaded while git works.
const MAX_READ_AHEAD_FILES: usize = 8192;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, Into::into));

/// The search for receipt files, which runs while git lists the changes. It spends the time that
/// is left on loading them.
pub(crate) struct Search {
    pub(super) glob: Option<String>,
    is_awaited: Arc<AtomicBool>,
    thread: JoinHandle<io::Result<Vec<ReceiptFile>>>,
}

/// A file that was found, and may have been loaded already.
pub(super) struct ReceiptFile {
    pub(super) path: PathBuf,
    loaded: Option<Loaded>,
}

impl ReceiptFile {
    fn at(path: PathBuf) -> Self {
        Self { path, loaded: None }
    }

    fn load(&mut self) {
        self.loaded.get_or_insert_with(|| load(&self.path));
    }

    /// What is in the file, which is then no longer kept.
    pub(super) fn take(&mut self) -> Loaded {
        self.loaded.take().unwrap_or_else(|| load(&self.path))
    }
}

impl Search {
    /// Without a glob, it looks in the two default directories.
    pub(crate) fn start(root: &Path, glob: Option<&str>) -> Self {
        let (root, sought) = (root.to_owned(), glob.map(str::to_owned));
        let is_awaited = Arc::new(AtomicBool::new(false));
        Self {
            glob: sought.clone(),
            is_awaited: Arc::clone(&is_awaited),
            thread: thread::spawn(move || {
                let found = find(&root, sought.as_deref())?;
                let mut files: Vec<_> = found.into_iter().map(ReceiptFile::at).collect();
                (files.iter_mut().take(MAX_READ_AHEAD_FILES))
                    .take_while(|_| !is_awaited.load(Ordering::Relaxed))
                    .for_each(ReceiptFile::load);
                Ok(files)
            }),
        }
    }

    pub(super) fn finish(self) -> io::Result<Vec<ReceiptFile>> {
        self.is_awaited.store(true, Ordering::Relaxed);
        self.thread
            .join()
            .unwrap_or_else(|panic| resume_unwind(panic))
    }
}

fn find(root: &Path, glob: Option<&str>) -> io::Result<Vec<PathBuf>> {
    let Some(glob) = glob else {
        let in_directory = |directory| disk::find_from(root, root, &format!("{directory}/*.json"));
        return Ok(in_directory(EXPORTED_RECEIPTS_DIR)?
            .into_iter()
            .chain(in_directory(JOURNAL_DIR)?)
            .collect());
    };
    let mut found = disk::find(root, glob)?;
    // A wide glob also names a README; but a directory named outright is a mistake that must be
    // reported.
    let is_wild = glob.contains(['*', '?']);
    found.retain(|path| {
        !is_wild
            || path.is_symlink()
            || path
                .extension()
                .is_some_and(|it| it == "json" || it == "jsonl")
    });
    Ok(found)
}

/// Drops the files that came from the base unchanged: they speak of other branches.
pub(super) fn without_inherited(
    branch: &Branch,
    mut files: Vec<ReceiptFile>,
) -> Result<Vec<ReceiptFile>, GitError> {
    let root = &branch.checkout.root;
    let relative = |file| disk::relative_to(root, file);
    let directory = |path: &'_ [u8]| {
        path.iter()
            .rposition(|byte| *byte == b'/')
            .unwrap_or(path.len())
    };
    let places: BTreeSet<_> = files
        .iter()
        .filter_map(|file| relative(&file.path))
        .filter_map(|it| it.get(..directory(it)))
        .collect();
    if places.is_empty() {
        return Ok(files);
    }
    let named = if places.len() <= MAX_NAMED_DIRECTORIES {
        Vec::from_iter(places)
    } else {
        Vec::new()
    };
    let on_base = branch.git.entries(&branch.base, &named)?;
    let at_fork =
        (branch.merge_base != branch.base).then(|| branch.git.entries(&branch.merge_base, &named));
    let at_fork = at_fork.transpose()?.unwrap_or_default();
    // The base can have the branch's own file too, after a squash merge of the branch that this one
    // was stacked on.
    let is_inherited = |path: &[u8]| match (on_base.get(path), at_fork.contains_key(path)) {
        (None, false) => false,
        (entry, _) => branch
            .change_at(path)
            .is_none_or(|change| entry.is_some() && entry == change.new.as_ref()),
    };
    files.retain(|file| !disk::relative_to(root, &file.path).is_some_and(is_inherited));
    Ok(files)
}

pub(super) enum Loaded {
    One(Result<Box<strict::Fields>, String>),
    /// A `.jsonl` file, which may be large and is left to be read in its turn.
    Lines,
}

/// Opening many small files is most of a large verification, so each core takes a share.
pub(super) fn load_all(files: &mut [ReceiptFile]) {
    let load_share = |share: &mut [ReceiptFile]| share.iter_mut().for_each(ReceiptFile::load);
    let mut shares = files.chunks_mut(files.len().div_ceil(*CORES).max(MIN_SHARE_FILES));
    let first = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        for share in shares {
            scope.spawn(move || load_share(share));
        }
        load_share(first);
    });
}

fn load(file: &Path) -> Loaded {
    if file.as_os_str().as_encoded_bytes().ends_with(b".jsonl") {
        return Loaded::Lines;
    }
    let bytes = disk::read(file, strict::MAX_RECEIPT_BYTES).map_err(|error| error.to_string());
    Loaded::One(bytes.and_then(|bytes| strict::parse(&bytes)).map(Box::new))
}
