//! The directory that holds a journal. A branch can plant a symlink or worse there, so nothing in
//! it is followed.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use jiff::Timestamp;
use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;
use scout_proto::layout::JOURNAL_DIR;

use crate::journal::ROTATE_AT_BYTES;
use crate::owner::Owner;

/// The file that is appended to. Rotated ones are named for the time of their rotation, and so sort
/// before it.
pub(crate) const CURRENT_FILE: &str = "receipts.jsonl";

const OWNER_ONLY: Mode = Mode::RUSR.union(Mode::WUSR);

/// A name that sorts by time, such as `2026-01-02T03-04-05-678901Z-9f3a`.
pub(crate) fn unique_stamp(time: Timestamp) -> String {
    format!(
        "{}-{:04x}",
        format!("{time:.6}").replace([':', '.'], "-"),
        fastrand::u16(..)
    )
}

pub(crate) fn rotated_name() -> String {
    format!("receipts-{}.jsonl", unique_stamp(Timestamp::now()))
}

/// When the file of this name was rotated, to the next second.
pub(crate) fn rotation_time(name: &str) -> Option<Timestamp> {
    let stamp = name
        .strip_prefix("receipts-")?
        .get(.."2026-01-02T03-04-05".len())?;
    let second = Timestamp::strptime("%Y-%m-%dT%H-%M-%S%z", format!("{stamp}+0000")).ok()?;
    Timestamp::from_second(second.as_second() + 1).ok()
}

pub(crate) struct Directory {
    handle: File,
    file_mode: Mode,
    owner: Owner,
}

impl Directory {
    /// The directory at this path below `root`, if there is one.
    pub(crate) fn existing(root: &Path, path: &str) -> io::Result<Option<Self>> {
        match path
            .split('/')
            .try_fold(Self::at(root)?, |parent, name| parent.child(name))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// The journal directory of the checkout at `root`, made if need be and hidden from git.
    pub(crate) fn create(root: &Path) -> io::Result<Self> {
        JOURNAL_DIR
            .split('/')
            .try_fold(Self::at(root)?, |parent, name| {
                let child = parent.private_child(name)?;
                child.hide_from_git()?;
                Ok(child)
            })
    }

    /// A directory in `parent`, made if need be, that is the parent's owner's and closed to other
    /// users.
    pub(crate) fn create_private(parent: &Path, name: &str) -> io::Result<Self> {
        Self::at(parent)?.private_child(name)
    }

    fn private_child(&self, name: &str) -> io::Result<Self> {
        match rustix::fs::mkdirat(&self.handle, name, Mode::RWXU) {
            Ok(()) | Err(Errno::EXIST) => {}
            Err(error) => return Err(error.into()),
        }
        let child = self.child(name)?;
        self.owner.take(&child.handle);
        Ok(child)
    }

    /// A mirror that is one user's. Its group, a log collector's, may read.
    pub(crate) fn mirror(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file_mode: OWNER_ONLY | Mode::RGRP,
            ..Self::at(path)?
        })
    }

    fn at(path: &Path) -> io::Result<Self> {
        let handle = rustix::fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let handle = File::from(handle);
        Ok(Self {
            owner: Owner::of(&handle)?,
            handle,
            file_mode: OWNER_ONLY,
        })
    }

    fn child(&self, name: &str) -> io::Result<Self> {
        Ok(Self {
            handle: self.open(name, OFlags::DIRECTORY, "directory")?,
            file_mode: self.file_mode,
            owner: self.owner,
        })
    }

    fn open(&self, name: &str, flags: OFlags, expected: &str) -> io::Result<File> {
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

    fn hide_from_git(&self) -> io::Result<()> {
        let found = rustix::fs::statat(&self.handle, ".gitignore", AtFlags::SYMLINK_NOFOLLOW);
        // An empty one is what a full disk leaves behind.
        if found.is_ok_and(|found| found.st_size > 0) {
            return Ok(());
        }
        self.append(".gitignore")?.write_all(b"*\n")
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<File> {
        self.open(name, OFlags::RDONLY, "file")
    }

    pub(crate) fn append(&self, name: &str) -> io::Result<File> {
        let file = self.open(name, OFlags::RDWR | OFlags::APPEND | OFlags::CREATE, "file")?;
        self.owner.take(&file);
        Ok(file)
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

    pub(crate) fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        Ok(rustix::fs::renameat(&self.handle, from, &self.handle, to)?)
    }

    /// Unlike a rename, this fails where the new name is taken.
    pub(crate) fn link_into(&self, from: &str, other: &Self, to: &str) -> io::Result<()> {
        let flags = AtFlags::empty();
        Ok(rustix::fs::linkat(
            &self.handle,
            from,
            &other.handle,
            to,
            flags,
        )?)
    }

    pub(crate) fn inode_of(&self, name: &str) -> Option<u64> {
        let found = rustix::fs::statat(&self.handle, name, AtFlags::SYMLINK_NOFOLLOW);
        found.ok().map(|found| found.st_ino)
    }

    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        Ok(rustix::fs::unlinkat(&self.handle, name, AtFlags::empty())?)
    }

    /// Held until the result is dropped. Appending never waits for it.
    pub(crate) fn lock(&self) -> io::Result<File> {
        let handle = self.child(".")?.handle;
        handle.lock()?;
        Ok(handle)
    }

    /// The files whose names end so, oldest first.
    pub(crate) fn names(&self, ending: &str) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in Dir::read_from(&self.handle)? {
            let entry = entry?;
            let may_be_file =
                matches!(entry.file_type(), FileType::RegularFile | FileType::Unknown);
            let name = entry
                .file_name()
                .to_str()
                .ok()
                .filter(|name| may_be_file && name.ends_with(ending));
            names.extend(name.map(str::to_owned));
        }
        names.sort_unstable_by(|a, b| (a == CURRENT_FILE, a).cmp(&(b == CURRENT_FILE, b)));
        Ok(names)
    }
}
