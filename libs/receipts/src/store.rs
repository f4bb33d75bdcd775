//! Reads a checkout's receipts: the journal's files, and the one-file receipts of frontier-scout
//! 2.2.0 beside them.

use std::fs::File;
use std::io::{self, Read};
use std::iter;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_proto::layout::JOURNAL_DIR;
use scout_sys::files::FileId;

use crate::directory::{CURRENT_FILE, Directory};
use crate::lines::{Line, LinesBackwards};
use crate::sieve::{Order, Sieve, Sifted};
use crate::spare::Spare;
use crate::{Filter, Receipt, age};

/// More than any receipt that we write.
pub(crate) const MAX_RECORD_BYTES: usize = 8 << 20;

/// Receipts as they were stored, with a None for each line or file that holds none.
pub(crate) type Entries<'a> = Box<dyn Iterator<Item = io::Result<Option<Receipt>>> + 'a>;

/// A checkout's receipts, open for reading.
pub struct Store {
    pub(crate) directory: Option<Directory>,
    pub(crate) main_root: PathBuf,
}

impl Store {
    /// Puts back a journal that `git clean` took. A checkout that never had one has no receipts,
    /// and gets no files.
    pub fn open(main_root: &Path) -> io::Result<Self> {
        let mut directory = Directory::existing(main_root, JOURNAL_DIR)?;
        if !directory.as_ref().is_some_and(Spare::is_intact)
            && let Some(spare) = Spare::existing(main_root)
        {
            directory = match Directory::create(main_root) {
                Ok(journal) if spare.restore(&journal).is_ok() => Some(journal),
                _ => directory.or(Some(spare.into_directory())),
            };
        }
        Ok(Self {
            directory,
            main_root: main_root.to_owned(),
        })
    }

    /// The journal's lines, newest first, in constant memory.
    pub fn journal(&self) -> io::Result<impl Iterator<Item = io::Result<Option<Receipt>>>> {
        self.journal_since(None)
    }

    /// The same, but what is from before `since` may be left out.
    pub fn journal_since(
        &self,
        since: Option<Timestamp>,
    ) -> io::Result<impl Iterator<Item = io::Result<Option<Receipt>>>> {
        let filter = Filter {
            since,
            ..Filter::default()
        };
        self.journal_through(Sieve::new(&filter, Order::ByTime))
    }

    fn journal_through(
        &self,
        sieve: Sieve,
    ) -> io::Result<impl Iterator<Item = io::Result<Option<Receipt>>>> {
        let since = sieve.since();
        // Opened before the listing: a rotation in between then lists this file twice, which its
        // identity reveals.
        let current = self.open_if_there(CURRENT_FILE)?;
        let current_identity = current.as_ref().map(identity).transpose()?;
        let rotated = self.rotated_names()?.into_iter().rev();
        let rotated =
            rotated.filter_map(move |name| self.open_unless_older(&name, since).transpose());
        let rotated = rotated.filter(move |file| {
            !file
                .as_ref()
                .is_ok_and(|it| identity(it).ok() == current_identity)
        });
        Ok(current
            .map(Ok)
            .into_iter()
            .chain(rotated)
            .flat_map(move |file| entries_backwards(file, sieve.clone())))
    }

    /// The journal's lines and the one-file receipts together, newest first.
    pub fn all(&self) -> io::Result<impl Iterator<Item = io::Result<Option<Receipt>>>> {
        self.all_through(Sieve::default())
    }

    pub(crate) fn all_through(
        &self,
        sieve: Sieve,
    ) -> io::Result<impl Iterator<Item = io::Result<Option<Receipt>>>> {
        let mut lines = self.journal_through(sieve)?.peekable();
        let mut files = self
            .names(".json")?
            .into_iter()
            .rev()
            .map(|name| Ok(self.one_file(&name)))
            .peekable();
        Ok(iter::from_fn(move || match (lines.peek(), files.peek()) {
            (Some(Ok(Some(line))), Some(Ok(Some(file)))) if file.timestamp > line.timestamp => {
                files.next()
            }
            (None, _) | (_, Some(Ok(None))) => files.next(),
            _ => lines.next(),
        }))
    }

    /// The receipt in the file of this name.
    pub(crate) fn one_file(&self, name: &str) -> Option<Receipt> {
        let mut json = Vec::new();
        self.open_if_there(name)
            .ok()??
            .take(MAX_RECORD_BYTES as u64)
            .read_to_end(&mut json)
            .ok()?;
        Receipt::parse(&json)
    }

    pub(crate) fn names(&self, ending: &str) -> io::Result<Vec<String>> {
        self.directory
            .as_ref()
            .map_or(Ok(Vec::new()), |directory| directory.names(ending))
    }

    pub(crate) fn rotated_names(&self) -> io::Result<Vec<String>> {
        Ok(self
            .names(".jsonl")?
            .into_iter()
            .filter(|name| name != CURRENT_FILE)
            .collect())
    }

    /// Whether the journal is more than its current file.
    pub fn has_rotated(&self) -> io::Result<bool> {
        Ok(!self.rotated_names()?.is_empty())
    }

    fn open_unless_older(&self, name: &str, since: Option<Timestamp>) -> io::Result<Option<File>> {
        match (self.open_if_there(name)?, since) {
            (Some(file), Some(since)) if age::ends_before(since, name, &file)? => Ok(None),
            (file, _) => Ok(file),
        }
    }

    pub(crate) fn open_if_there(&self, name: &str) -> io::Result<Option<File>> {
        match self
            .directory
            .as_ref()
            .map(|directory| directory.read(name))
        {
            Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.transpose(),
        }
    }
}

pub(crate) fn identity(file: &File) -> io::Result<FileId> {
    FileId::of(file)
}

/// Ends after its first error.
pub(crate) fn entries_backwards(
    file: io::Result<File>,
    mut sieve: Sieve,
) -> impl Iterator<Item = io::Result<Option<Receipt>>> {
    let mut state = Some(file.and_then(|file| LinesBackwards::new(file, MAX_RECORD_BYTES)));
    iter::from_fn(move || {
        let step = state
            .take()?
            .and_then(|mut lines| Ok((previous_entry(&mut lines, &mut sieve)?, lines)));
        step.map(|(entry, lines)| {
            state = Some(Ok(lines));
            entry
        })
        .transpose()
    })
}

fn previous_entry(
    lines: &mut LinesBackwards,
    sieve: &mut Sieve,
) -> io::Result<Option<Option<Receipt>>> {
    loop {
        return Ok(match lines.next_line()? {
            Some(Line::Text(text)) if text.trim_ascii().is_empty() => continue,
            Some(Line::Text(text)) => match sieve.sift(text) {
                Sifted::Parse => Some(Receipt::parse(text)),
                Sifted::Skip => continue,
                Sifted::Stop => None,
            },
            Some(Line::TooLong) => Some(None),
            None => None,
        });
    }
}
