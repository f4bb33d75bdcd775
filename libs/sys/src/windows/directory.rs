//! Working in a directory without following anything planted in it. A branch can put a link under
//! any name, so each name is looked at before it is opened.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use crate::stamp::Stamp;

/// A directory cannot be locked, so this file in it is.
const LOCK_FILE: &str = ".lock";

/// A directory that exists. What is made in it takes its access list.
pub struct Directory(PathBuf);

impl Directory {
    /// The path itself may hold links.
    pub fn open(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self(path.to_owned()))
    }

    /// Changes nothing: the directory's access list says who may read.
    pub fn readable_by_group(self) -> Self {
        self
    }

    /// The directory of this name in this one.
    pub fn child(&self, name: &str) -> io::Result<Self> {
        Self::open(&self.plain(name, Metadata::is_dir, "directory")?)
    }

    /// Like [`child`](Self::child), but made if need be.
    pub fn create_child(&self, name: &str) -> io::Result<Self> {
        match fs::create_dir(self.0.join(name)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => self.child(name),
        }
    }

    /// Opens a regular file to read it.
    pub fn read(&self, name: &str) -> io::Result<File> {
        File::open(self.plain(name, Metadata::is_file, "file")?)
    }

    /// Opens a regular file, made if need be, to read it and append to it.
    pub fn append(&self, name: &str) -> io::Result<File> {
        let path = self.plain(name, Metadata::is_file, "file")?;
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
    }

    /// Renames a file, replacing any that has the new name.
    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(from), self.0.join(to))
    }

    /// Gives a file a second name in `other`. Unlike a rename, this fails where that name is taken.
    pub fn link_into(&self, from: &str, other: &Self, to: &str) -> io::Result<()> {
        fs::hard_link(self.0.join(from), other.0.join(to))
    }

    /// Removes a file.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }

    /// The stamp of what has this name.
    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        Stamp::of_entry(&self.0.join(name))
    }

    /// Waits for the directory's lock, which is held until the result is dropped.
    pub fn lock(&self) -> io::Result<File> {
        let file = self.append(LOCK_FILE)?;
        file.lock()?;
        Ok(file)
    }

    /// The names of the regular files, in no order.
    pub fn file_names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            if entry.file_type()?.is_file() && entry.file_name() != LOCK_FILE {
                names.extend(entry.file_name().into_string());
            }
        }
        Ok(names)
    }

    /// The path of this name, unless something of the wrong kind has it.
    fn plain(
        &self,
        name: &str,
        is_right: fn(&Metadata) -> bool,
        kind: &str,
    ) -> io::Result<PathBuf> {
        let path = self.0.join(name);
        if path.symlink_metadata().is_ok_and(|found| !is_right(&found)) {
            return Err(io::Error::other(format!(
                "`{name}` is not a plain {kind}: remove it"
            )));
        }
        Ok(path)
    }
}
