//! The directory that holds a journal. A branch can plant a symlink or worse there, so nothing in
//! it is followed.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;

use jiff::Timestamp;
use scout_proto::layout::JOURNAL_DIR;
use scout_sys::directory::Directory as Handle;

use crate::journal::ROTATE_AT_BYTES;

/// The file that is appended to. Rotated ones are named for the time of their rotation, and so sort
/// before it.
pub(crate) const CURRENT_FILE: &str = "receipts.jsonl";

/// A name that sorts by time, such as `2026-01-02T03-04-05-678901Z-9f3a`.
pub(crate) fn unique_stamp(time: &str) -> String {
    let time = time.replace([':', '.'], "-");
    format!("{time}-{:04x}", fastrand::u16(..))
}

/// The time now, such as `2026-01-02T03:04:05.678901Z`.
pub(crate) fn now() -> String {
    format!("{:.6}", Timestamp::now())
}

pub(crate) fn rotated_name() -> String {
    format!("receipts-{}.jsonl", unique_stamp(&now()))
}

/// When the file of this name was rotated, to the next second.
pub(crate) fn rotation_time(name: &str) -> Option<Timestamp> {
    let stamp = name
        .strip_prefix("receipts-")?
        .get(.."2026-01-02T03-04-05".len())?;
    let second = Timestamp::strptime("%Y-%m-%dT%H-%M-%S%z", format!("{stamp}+0000")).ok()?;
    Timestamp::from_second(second.as_second() + 1).ok()
}

/// An open directory of journal files.
pub(crate) struct Directory(Handle);

impl Deref for Directory {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.0
    }
}

impl Directory {
    /// The directory at this path below `root`, if there is one.
    pub(crate) fn existing(root: &Path, path: &str) -> io::Result<Option<Self>> {
        match path
            .split('/')
            .try_fold(Handle::open(root)?, |parent, name| parent.child(name))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Self).map(Some),
        }
    }

    /// The journal directory of the checkout at `root`, made if need be and hidden from git.
    pub(crate) fn create(root: &Path) -> io::Result<Self> {
        JOURNAL_DIR
            .split('/')
            .try_fold(Self(Handle::open(root)?), |parent, name| {
                let child = Self(parent.create_child(name)?);
                child.hide_from_git()?;
                Ok(child)
            })
    }

    /// A directory in `parent`, made if need be, that is the parent's owner's and closed to other
    /// users.
    pub(crate) fn create_private(parent: &Path, name: &str) -> io::Result<Self> {
        Handle::open(parent)?.create_child(name).map(Self)
    }

    /// A mirror that is one user's. Its group, a log collector's, may read.
    pub(crate) fn mirror(path: &Path) -> io::Result<Self> {
        Ok(Self(Handle::open(path)?.readable_by_group()))
    }

    fn hide_from_git(&self) -> io::Result<()> {
        // An empty one is what a full disk leaves behind.
        if self.stamp(".gitignore").is_some_and(|found| found.size > 0) {
            return Ok(());
        }
        self.append(".gitignore")?.write_all(b"*\n")
    }

    /// The file to append to, after rotating one that is full.
    pub(crate) fn current_file(&self) -> io::Result<File> {
        let file = self.append(CURRENT_FILE)?;
        if file.metadata()?.len() < ROTATE_AT_BYTES {
            return Ok(file);
        }
        // A file that cannot be renamed had better grow than lose a receipt.
        _ = self.rotate();
        self.append(CURRENT_FILE)
    }

    /// Gives the current file a name of its own, unless another process has just done so.
    pub(crate) fn rotate(&self) -> io::Result<Option<String>> {
        let name = rotated_name();
        match self.rename(CURRENT_FILE, &name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            renamed => renamed.map(|()| Some(name)),
        }
    }

    pub(crate) fn inode_of(&self, name: &str) -> Option<u64> {
        self.stamp(name).map(|found| found.inode)
    }

    /// The files whose names end so, oldest first.
    pub(crate) fn names(&self, ending: &str) -> io::Result<Vec<String>> {
        let mut names = self.file_names()?;
        names.retain(|name| name.ends_with(ending));
        names.sort_unstable_by(|a, b| (a == CURRENT_FILE, a).cmp(&(b == CURRENT_FILE, b)));
        Ok(names)
    }
}
