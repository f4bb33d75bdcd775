//! A directory in which several users each append to files of their own.

use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::user;

/// Anyone may add a file, and only its owner remove it, as in `/tmp`.
const DIRECTORY_MODE: u32 = 0o1777;
/// The file's group is the collector's, where the directory hands its own down.
const FILE_MODE: u32 = 0o640;

/// Whether users other than its owner may add files to this directory.
pub fn is_shared(directory: &Metadata) -> bool {
    directory.mode() & 0o022 != 0
}

/// Makes such a directory, and any above it.
pub fn create(directory: &Path) -> io::Result<()> {
    // Setting the mode afterwards would drop the setgid bit that the directory inherits, and with
    // it the collector's group.
    let usual_mask = rustix::process::umask(Mode::empty());
    let create = |path, mode| DirBuilder::new().recursive(true).mode(mode).create(path);
    let created = create(directory.parent().unwrap_or(directory), 0o755)
        .and_then(|()| create(directory, DIRECTORY_MODE));
    rustix::process::umask(usual_mask);
    created
}

/// Opens a file of ours, made if need be, to read it and append to it. None if something of
/// another user's has taken its name.
pub fn own_file(path: &Path) -> io::Result<Option<File>> {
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
    if !(found.is_file() && user::owns(&found) && found.nlink() == 1) {
        return Ok(None);
    }
    if found.len() == 0 {
        // A strict umask must not lock the collector out.
        _ = file.set_permissions(Permissions::from_mode(FILE_MODE));
    }
    Ok(Some(file))
}
