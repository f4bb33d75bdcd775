//! Reads receipts from any files and directories: journals, mirrors, and what a collector has
//! gathered.

use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_proto::layout::JOURNAL_DIR;
use walkdir::WalkDir;

use crate::bounded::Recent;
use crate::sieve::{Order, Sieve};
use crate::store::{Entries, MAX_RECORD_BYTES, entries_backwards};
use crate::{Filter, Listing, Receipt, age};

/// The files and directories that the user named.
pub struct Sources {
    paths: Vec<PathBuf>,
}

impl Sources {
    /// Touches nothing yet. It lifts the limit on open files, since a fleet's files are read side
    /// by side.
    pub fn new(paths: Vec<PathBuf>) -> Self {
        scout_sys::process::lift_open_file_limit();
        Self { paths }
    }

    /// Each named file, and the files of receipts at any depth in each named directory.
    pub fn files(&self) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            let found = path.metadata().map_err(|error| about(path, &error))?;
            if found.is_dir() {
                find_files(path, &mut files)?;
            } else if found.is_file() {
                files.push(path.clone());
            } else {
                return Err(about(
                    path,
                    &"it is neither a file nor a directory; save it to a file first",
                ));
            }
        }
        Ok(files)
    }

    /// The receipts that the filter admits, newest first. One that several files hold comes once.
    pub fn list<'a>(&self, filter: &'a Filter) -> io::Result<Listing<'a>> {
        let mut merge = Merge {
            sieve: Sieve::new(filter, Order::Unknown),
            ..Merge::default()
        };
        for path in self.files()? {
            merge.add(&path).map_err(|error| about(&path, &error))?;
        }
        Ok(Listing::new(Box::new(merge), filter))
    }
}

fn find_files(directory: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut walk = WalkDir::new(directory).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry?;
        let path = entry.path();
        if entry.depth() > 0 && !entry.file_type().is_dir() {
            let name = entry.file_name().to_string_lossy();
            // A one-file receipt is named for its time.
            let is_one_receipt = name.ends_with(".json") && name.starts_with("20");
            if entry.file_type().is_file() && (name.contains(".jsonl") || is_one_receipt) {
                files.push(entry.into_path());
            }
            continue;
        }
        // Of a checkout, only the journal is wanted. Hidden directories hold other programs' JSON
        // lines.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let journal = path.join(JOURNAL_DIR);
        if journal.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            walk.skip_current_dir();
            find_files(&journal, files)?;
        } else if entry.depth() > 0 && (is_hidden || path.join(".git").exists()) {
            walk.skip_current_dir();
        }
    }
    Ok(())
}

pub(crate) fn about(path: &Path, cause: &dyn std::fmt::Display) -> io::Error {
    io::Error::other(format!("cannot read `{}`: {cause}", path.display()))
}

/// The receipts that have been handed out, by what two copies of one have in common.
#[derive(Default)]
pub(crate) struct Seen(Recent<()>);

impl Seen {
    pub(crate) fn is_new(&mut self, receipt: &Receipt) -> bool {
        let key = (
            &receipt.receipt_id,
            &receipt.timestamp,
            &receipt.host,
            &receipt.repo,
        );
        self.0.insert(key, ()).is_none()
    }
}

/// Interleaves files by time. A file is open only from its last receipt back to its first.
#[derive(Default)]
struct Merge {
    files: Vec<Reader>,
    /// The time of each file's next receipt, with its place in `files`.
    queue: BinaryHeap<(Timestamp, usize)>,
    seen: Seen,
    sieve: Sieve,
}

struct Reader {
    path: PathBuf,
    entries: Option<Entries<'static>>,
    next: Option<Box<Receipt>>,
}

impl Merge {
    fn add(&mut self, path: &Path) -> io::Result<()> {
        let file = File::open(path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(since) = self.sieve.since()
            && age::ends_before(since, &name, &file)?
        {
            return Ok(());
        }
        let last = match one_receipt(path, &file)? {
            Some(receipt) => receipt.time(),
            None => age::last_time(&file)?,
        };
        self.queue
            .push((last.unwrap_or(Timestamp::MAX), self.files.len()));
        self.files.push(Reader {
            path: path.to_owned(),
            entries: None,
            next: None,
        });
        Ok(())
    }
}

impl Reader {
    /// The file's next entry, or None at its start, where the file is closed.
    fn read(&mut self, sieve: &Sieve) -> io::Result<Option<Option<Receipt>>> {
        let mut entries: Entries = match self.entries.take() {
            Some(entries) => entries,
            None => {
                let file = File::open(&self.path)?;
                match one_receipt(&self.path, &file)? {
                    Some(receipt) => Box::new(std::iter::once(Ok(Some(receipt)))),
                    None => Box::new(entries_backwards(Ok(file), sieve.clone())),
                }
            }
        };
        let entry = entries.next().transpose()?;
        self.entries = entry.is_some().then_some(entries);
        Ok(entry)
    }
}

/// The receipt that is the whole of a `.json` file, where it may take many lines.
fn one_receipt(path: &Path, file: &File) -> io::Result<Option<Receipt>> {
    if path.extension().is_none_or(|extension| extension != "json") {
        return Ok(None);
    }
    let mut json = Vec::new();
    file.take(MAX_RECORD_BYTES as u64).read_to_end(&mut json)?;
    Ok(Receipt::parse_whole(&json))
}

impl Iterator for Merge {
    type Item = io::Result<Option<Receipt>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (time, place) = self.queue.pop()?;
            let reader = self.files.get_mut(place)?;
            if let Some(receipt) = reader.next.take() {
                self.queue.push((time, place));
                if self.seen.is_new(&receipt) {
                    return Some(Ok(Some(*receipt)));
                }
                continue;
            }
            match reader.read(&self.sieve) {
                Ok(Some(Some(receipt))) => {
                    self.queue.push((receipt.time().unwrap_or(time), place));
                    reader.next = Some(Box::new(receipt));
                }
                Ok(Some(None)) => {
                    self.queue.push((time, place));
                    return Some(Ok(None));
                }
                Ok(None) => {}
                Err(error) => return Some(Err(about(&reader.path, &error))),
            }
        }
    }
}
