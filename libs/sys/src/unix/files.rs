//! Modes, symlinks, private files, and opening what may be a trap.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{
    DirBuilderExt, FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt,
};
use std::path::{Path, PathBuf};

use crate::user;

/// The device that discards what is written to it.
pub const NULL_DEVICE: &str = "/dev/null";

/// Whether a directory can be watched without all that lies beneath it. On macOS it cannot.
pub const CAN_WATCH_ONE_DIRECTORY: bool = !cfg!(target_os = "macos");

/// A file's permission bits, such as `0o644`.
pub fn mode(file: &Metadata) -> u32 {
    file.mode() & 0o7777
}

/// Sets the permission bits of the file that `path` leads to.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Whether this is a device such as [`NULL_DEVICE`].
pub fn is_device(file: &Metadata) -> bool {
    file.file_type().is_char_device()
}

/// Makes `link` a symlink to `target`, which need not exist.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// The one absolute spelling of a path that exists, with its symlinks resolved.
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

/// Makes a directory, and any above it, that only the user can open.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Makes a file that only the user can open. It fails if anything has that name.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create_new(true).mode(0o600).open(path)
}

/// Whether this is a directory that no other user can look into or change.
pub fn is_private_directory(found: &Metadata) -> bool {
    found.is_dir() && user::owns(found) && found.mode() & 0o077 == 0
}

/// Opens a file to read it. Unlike [`File::open`], this never waits, as it would on a FIFO.
pub fn open_at_once(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// Like [`open_at_once`], but it refuses a path whose last name is a symlink.
pub fn open_unless_symlink(path: &Path) -> io::Result<File> {
    let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
    match File::options().read(true).custom_flags(flags).open(path) {
        Err(error) if error.raw_os_error() == Some(libc::ELOOP) => {
            Err(io::Error::other("it is a symlink"))
        }
        opened => opened,
    }
}

/// Opens the file whose lock stands for this directory's. It adds nothing to the directory.
pub fn open_to_lock(directory: &Path) -> io::Result<File> {
    File::open(directory)
}

/// Fills `buffer` from this place in the file, or as far as the file goes. Gives the count.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let mut filled = 0;
    while let Some(rest) = buffer.get_mut(filled..).filter(|rest| !rest.is_empty()) {
        match file.read_at(rest, offset + filled as u64)? {
            0 => break,
            count => filled += count,
        }
    }
    Ok(filled)
}

/// Fills `buffer` from this place in the file, and fails if the file ends first.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    if read_at(file, buffer, offset)? < buffer.len() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(())
}

/// Tells one file from every other on the machine, whatever its names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    /// The id of an open file.
    pub fn of(file: &File) -> io::Result<Self> {
        file.metadata().map(|found| Self::in_metadata(&found))
    }

    /// The id and length of what has this name. A symlink is not followed.
    pub fn with_length_at(path: &Path) -> io::Result<(Self, u64)> {
        let found = path.symlink_metadata()?;
        Ok((Self::in_metadata(&found), found.len()))
    }

    fn in_metadata(found: &Metadata) -> Self {
        Self {
            device: found.dev(),
            inode: found.ino(),
        }
    }
}
