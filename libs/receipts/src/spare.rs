//! A second name for each of the journal's files, in git's own directory, where `git clean` does
//! not reach.
//!
//! The names are hard links, so an append writes once and no space is used twice. They are brought
//! up to date whenever a journal file is opened or pruned. Where links cannot be made, the journal
//! works without them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use scout_repo::Checkout;

use crate::directory::{CURRENT_FILE, Directory, now, rotated_name, unique_stamp};

/// Relative to git's common directory.
const SPARE_DIR: &str = "frontier-scout-journal";
/// While this file is in the journal's directory, a file that is missing there was removed on
/// purpose.
const INTACT_MARK: &str = ".intact";

pub(crate) struct Spare {
    directory: Directory,
}

impl Spare {
    pub(crate) fn existing(main_root: &Path) -> Option<Self> {
        let directory = Directory::existing(&git_directory(main_root)?, SPARE_DIR).ok()??;
        Some(Self { directory })
    }

    pub(crate) fn create(main_root: &Path) -> Option<Self> {
        let directory = Directory::create_private(&git_directory(main_root)?, SPARE_DIR).ok()?;
        Some(Self { directory })
    }

    /// For a reader that may not write in the checkout.
    pub(crate) fn into_directory(self) -> Directory {
        self.directory
    }

    pub(crate) fn is_intact(journal: &Directory) -> bool {
        journal.inode_of(INTACT_MARK).is_some()
    }

    /// Puts the files back into a journal directory that was made anew.
    pub(crate) fn restore(&self, journal: &Directory) -> io::Result<()> {
        if Self::is_intact(journal) {
            return Ok(());
        }
        for name in record_names(&self.directory)? {
            match self.directory.link_into(&name, journal, &name) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    if name == CURRENT_FILE && self.holds_other_records_than(journal)? {
                        self.directory.link_into(&name, journal, &rotated_name())?;
                    }
                }
                linked => linked?,
            }
        }
        journal.append(INTACT_MARK).map(drop)
    }

    /// Whether something that keeps no spare, such as an older release, has begun a new current
    /// file.
    fn holds_other_records_than(&self, journal: &Directory) -> io::Result<bool> {
        let spare = self.directory.inode_of(CURRENT_FILE);
        let names = journal.names(".jsonl")?;
        Ok(names.iter().all(|name| journal.inode_of(name) != spare))
    }

    /// Makes the spare hold just the journal's files, so that deleting one frees its space.
    pub(crate) fn follow(&self, journal: &Directory) -> io::Result<()> {
        if !Self::is_intact(journal) {
            return Ok(());
        }
        let (kept, names) = (record_names(&self.directory)?, record_names(journal)?);
        for name in &names {
            // A one-file receipt never changes, while a file of lines is replaced by rotation and
            // pruning.
            let is_kept = kept.contains(name)
                && (name.ends_with(".json")
                    || self.directory.inode_of(name) == journal.inode_of(name));
            if !is_kept {
                self.keep(journal, name)?;
            }
        }
        for name in kept.difference(&names) {
            // Another process may have rotated since the listing, or the whole directory may be
            // going.
            if journal.inode_of(name).is_none() && Self::is_intact(journal) {
                self.directory.remove(name)?;
            }
        }
        Ok(())
    }

    fn keep(&self, journal: &Directory, name: &str) -> io::Result<()> {
        let draft = format!("{}.tmp", unique_stamp(&now()));
        journal.link_into(name, &self.directory, &draft)?;
        let renamed = self.directory.rename(&draft, name);
        // A rename onto another name of the same file leaves both.
        _ = self.directory.remove(&draft);
        renamed
    }
}

fn git_directory(main_root: &Path) -> Option<PathBuf> {
    let checkout = Checkout::discover(main_root).ok()?;
    (checkout.root == main_root).then_some(checkout.common_dir)
}

fn record_names(directory: &Directory) -> io::Result<BTreeSet<String>> {
    let mut names = directory.names("")?;
    names.retain(|name| name.ends_with(".jsonl") || name.ends_with(".json"));
    Ok(names.into_iter().collect())
}
