//! A directory in which several users each append to files of their own.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

/// Whether users other than its owner may add files to this directory. We assume so.
pub fn is_shared(_directory: &Metadata) -> bool {
    true
}

/// Makes such a directory, and any above it. Who may use it depends on where it lies.
pub fn create(directory: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)
}

/// Opens a file of ours, made if need be, to read it and append to it. None if something of
/// another user's has taken its name.
pub fn own_file(path: &Path) -> io::Result<Option<File>> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    match File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
    {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.exists() => Ok(None),
        opened => opened.map(Some),
    }
}
