//! The directory that gets a copy of every receipt on a machine, for a log collector to read.
//!
//! Where several users may write, each has files of their own, which are never renamed: a collector
//! takes a renamed file for a new one, and sends its lines again. A directory of one user's is kept
//! like a journal.

use std::fs::{DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::directory::{CURRENT_FILE, Directory};
use crate::journal::ROTATE_AT_BYTES;

/// Anyone may add a file, and only its owner remove it, as in `/tmp`.
const SHARED_DIRECTORY_MODE: u32 = 0o1777;
/// The file's group is the collector's, where the directory hands its own down.
const FILE_MODE: u32 = 0o640;
const MAX_FILES_OF_A_USER: u32 = 100_000;

/// Opens the file to append to, and gives its path. The mirror is the user's choice, so its path
/// may hold symlinks.
pub(crate) fn open(directory: &Path) -> io::Result<(PathBuf, File)> {
    if directory.is_relative() {
        return Err(io::Error::other("the mirror's path must be absolute"));
    }
    open_or_create(directory).map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => io::Error::new(
            error.kind(),
            "Permission denied; have root share the directory, with `install -d -m 3777 -g \
            COLLECTORS_GROUP`",
        ),
        _ => error,
    })
}

fn open_or_create(directory: &Path) -> io::Result<(PathBuf, File)> {
    if !directory.is_dir() {
        create_shared(directory)?;
    }
    let found = directory.metadata()?;
    let user = rustix::process::geteuid().as_raw();
    let is_ours = found.uid() == user;
    if is_ours && found.mode() & 0o022 == 0 {
        let file = Directory::mirror(directory)?.current_file()?;
        return Ok((directory.join(CURRENT_FILE), file));
    }
    let plain_name = is_ours.then(|| CURRENT_FILE.to_owned());
    let numbered =
        (1..=MAX_FILES_OF_A_USER).map(|number| format!("receipts-u{user}-{number}.jsonl"));
    for name in plain_name.into_iter().chain(numbered) {
        let path = directory.join(name);
        if let Some(file) = own_file_with_room(&path, user)? {
            return Ok((path, file));
        }
    }
    Err(io::Error::other("it holds too many files; delete old ones"))
}

fn create_shared(directory: &Path) -> io::Result<()> {
    // Setting the mode afterwards would drop the setgid bit that the directory inherits, and with
    // it the collector's group.
    let usual_mask = rustix::process::umask(Mode::empty());
    let create = |path, mode| DirBuilder::new().recursive(true).mode(mode).create(path);
    let created = create(directory.parent().unwrap_or(directory), 0o755)
        .and_then(|()| create(directory, SHARED_DIRECTORY_MODE));
    rustix::process::umask(usual_mask);
    created
}

/// None if the file is full, or if something of another user's has taken its name.
fn own_file_with_room(path: &Path, user: u32) -> io::Result<Option<File>> {
    let flags = OFlags::RDWR
        | OFlags::APPEND
        | OFlags::CREATE
        | OFlags::NOFOLLOW
        | OFlags::NONBLOCK
        | OFlags::CLOEXEC;
    let file = match rustix::fs::open(path, flags, Mode::RUSR | Mode::WUSR | Mode::RGRP) {
        Ok(file) => File::from(file),
        Err(Errno::ACCESS | Errno::LOOP | Errno::ISDIR | Errno::NXIO)
            if path.symlink_metadata().is_ok() =>
        {
            return Ok(None);
        }
        Err(error) => return Err(error.into()),
    };
    let found = file.metadata()?;
    // A second name could make it any file of the user's.
    let is_own = found.is_file() && found.uid() == user && found.nlink() == 1;
    if !is_own || found.len() >= ROTATE_AT_BYTES {
        return Ok(None);
    }
    if found.len() == 0 {
        // A strict umask must not lock the collector out.
        _ = file.set_permissions(Permissions::from_mode(FILE_MODE));
    }
    Ok(Some(file))
}
