//! The directory that gets a copy of every receipt on a machine, for a log collector to read.
//!
//! Where several users may write, each has files of their own, which are never renamed: a collector
//! takes a renamed file for a new one, and sends its lines again. A directory of one user's is kept
//! like a journal.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use scout_sys::{shared, user};

use crate::directory::{CURRENT_FILE, Directory};
use crate::journal::ROTATE_AT_BYTES;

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
        shared::create(directory)?;
    }
    let found = directory.metadata()?;
    let user = user::id();
    let is_ours = user::owns(&found);
    if is_ours && !shared::is_shared(&found) {
        let file = Directory::mirror(directory)?.current_file()?;
        return Ok((directory.join(CURRENT_FILE), file));
    }
    let plain_name = is_ours.then(|| CURRENT_FILE.to_owned());
    let numbered =
        (1..=MAX_FILES_OF_A_USER).map(|number| format!("receipts-u{user}-{number}.jsonl"));
    for name in plain_name.into_iter().chain(numbered) {
        let path = directory.join(name);
        if let Some(file) = shared::own_file(&path)?
            && file.metadata()?.len() < ROTATE_AT_BYTES
        {
            return Ok((path, file));
        }
    }
    Err(io::Error::other("it holds too many files; delete old ones"))
}
