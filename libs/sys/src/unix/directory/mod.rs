//! Working in a directory without following anything planted in it. A branch can put a symlink or
//! a FIFO under any name, so each name is opened relative to the open directory.

mod owner;

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;

use self::owner::Owner;
use crate::stamp::Stamp;

/// An open directory. What is made in it, at any depth, belongs to the directory's owner and is
/// closed to other users.
pub struct Directory {
    handle: File,
    file_mode: Mode,
    owner: Owner,
}

impl Directory {
    /// The path itself may hold symlinks.
    pub fn open(path: &Path) -> io::Result<Self> {
        let handle = rustix::fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let handle = File::from(handle);
        Ok(Self {
            owner: Owner::of(&handle)?,
            handle,
            file_mode: Mode::RUSR | Mode::WUSR,
        })
    }

    /// Lets the group of each new file read it.
    pub fn readable_by_group(mut self) -> Self {
        self.file_mode |= Mode::RGRP;
        self
    }

    /// The directory of this name in this one.
    pub fn child(&self, name: &str) -> io::Result<Self> {
        Ok(Self {
            handle: self.open_entry(name, OFlags::DIRECTORY, "directory")?,
            file_mode: self.file_mode,
            owner: self.owner,
        })
    }

    /// Like [`child`](Self::child), but made if need be.
    pub fn create_child(&self, name: &str) -> io::Result<Self> {
        match rustix::fs::mkdirat(&self.handle, name, Mode::RWXU) {
            Ok(()) | Err(Errno::EXIST) => {}
            Err(error) => return Err(error.into()),
        }
        let child = self.child(name)?;
        self.owner.take(&child.handle);
        Ok(child)
    }

    /// Opens a regular file to read it.
    pub fn read(&self, name: &str) -> io::Result<File> {
        self.open_entry(name, OFlags::RDONLY, "file")
    }

    /// Opens a regular file, made if need be, to read it and append to it.
    pub fn append(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::RDWR | OFlags::APPEND | OFlags::CREATE;
        let file = self.open_entry(name, flags, "file")?;
        self.owner.take(&file);
        Ok(file)
    }

    /// Renames a file, replacing any that has the new name.
    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        Ok(rustix::fs::renameat(&self.handle, from, &self.handle, to)?)
    }

    /// Gives a file a second name in `other`. Unlike a rename, this fails where that name is taken.
    pub fn link_into(&self, from: &str, other: &Self, to: &str) -> io::Result<()> {
        rustix::fs::linkat(&self.handle, from, &other.handle, to, AtFlags::empty())?;
        Ok(())
    }

    /// Removes a file.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        Ok(rustix::fs::unlinkat(&self.handle, name, AtFlags::empty())?)
    }

    /// The stamp of what has this name. It costs much less than following a whole path.
    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        let found = rustix::fs::statat(&self.handle, name, AtFlags::SYMLINK_NOFOLLOW);
        found.ok().as_ref().map(super::stamp::of_stat)
    }

    /// Waits for the directory's lock, which is held until the result is dropped.
    pub fn lock(&self) -> io::Result<File> {
        let handle = self.child(".")?.handle;
        handle.lock()?;
        Ok(handle)
    }

    /// The names of the regular files, in no order.
    pub fn file_names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in Dir::read_from(&self.handle)? {
            let entry = entry?;
            if matches!(entry.file_type(), FileType::RegularFile | FileType::Unknown) {
                names.extend(entry.file_name().to_str().map(str::to_owned));
            }
        }
        Ok(names)
    }

    fn open_entry(&self, name: &str, flags: OFlags, expected: &str) -> io::Result<File> {
        let flags = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let planted = || io::Error::other(format!("`{name}` is not a plain {expected}: remove it"));
        match rustix::fs::openat(&self.handle, name, flags, self.file_mode).map(File::from) {
            Ok(file) if flags.contains(OFlags::DIRECTORY) || file.metadata()?.is_file() => Ok(file),
            Ok(_) | Err(Errno::LOOP | Errno::NOTDIR | Errno::ISDIR | Errno::NXIO) => Err(planted()),
            Err(Errno::ACCESS) => Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                format!(
                    "Permission denied on `{name}`: if another user made it, take it over with \
                    `chown -R`"
                ),
            )),
            Err(error) => Err(error.into()),
        }
    }
}
