//! Modes, symlinks, private files, and opening what may be a trap.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_READ_ATTRIBUTES, GetFileInformationByHandle,
};

use super::checked;
use crate::windows_path::Start;

/// The device that discards what is written to it.
pub const NULL_DEVICE: &str = "NUL";
/// Whether a directory can be watched without all that lies beneath it. It can, but the watch would
/// keep the user from moving the directories above it.
pub const CAN_WATCH_ONE_DIRECTORY: bool = false;

/// The permission bits that come nearest to a file's, which is read-only or not.
pub fn mode(file: &Metadata) -> u32 {
    match (file.is_dir(), file.permissions().readonly()) {
        (true, _) => 0o755,
        (_, true) => 0o444,
        _ => 0o644,
    }
}

/// Makes a file read-only, unless these permission bits let its owner write.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(&path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

/// Whether this is a device. None has metadata here.
pub fn is_device(_file: &Metadata) -> bool {
    false
}

/// Makes `link` a symlink to `target`, which needs developer mode or an administrator.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    if link.as_ref().with_file_name("").join(&target).is_dir() {
        symlink_dir(target, link)
    } else {
        symlink_file(target, link)
    }
}

/// The one absolute spelling of a path that exists, with its links resolved.
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let verbatim = fs::canonicalize(path)?;
    let plain = super::path::parse(&verbatim, &Start::Here);
    Ok(plain.map_or(verbatim, |plain| plain.to_string().into()))
}

/// Makes a directory, and any above it. It is as private as the one that it lies in.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Makes a file that is as private as its directory. It fails if anything has that name.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// Whether this will do as a directory of our own. A pipe has its own access list, so any will.
pub fn is_private_directory(found: &Metadata) -> bool {
    found.is_dir()
}

/// Opens a file to read it. No file here makes that wait.
pub fn open_at_once(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // The flag lets a directory be opened, and so told from a file that we may not read.
    options
        .read(true)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

/// Like [`open_at_once`], but it refuses a path whose last name is a symlink.
pub fn open_unless_symlink(path: &Path) -> io::Result<File> {
    if path.is_symlink() {
        return Err(io::Error::other("it is a symlink"));
    }
    open_at_once(path)
}

/// Opens a file or directory only to ask about it, which no other program's use of it prevents.
pub(super) fn open_to_look(path: &Path, follows_link: bool) -> io::Result<File> {
    let link = if follows_link {
        0
    } else {
        FILE_FLAG_OPEN_REPARSE_POINT
    };
    File::options()
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | link)
        .open(path)
}

/// Opens the file whose lock stands for this directory's. It adds nothing to the directory.
///
/// A directory cannot be locked here, so one of a fixed set of the user's own files is. Two
/// directories may share one: never wait for a second lock while holding the first.
pub fn open_to_lock(directory: &Path) -> io::Result<File> {
    const FILES: u64 = 251;
    let number = FileId::of(&open_to_look(directory, true)?)?.index % FILES;
    let locks = super::transport::usual_directory().with_file_name("locks");
    fs::create_dir_all(&locks)?;
    let mut options = File::options();
    options
        .read(true)
        .append(true)
        .create(true)
        .open(locks.join(number.to_string()))
}

/// Fills `buffer` from this place in the file, or as far as the file goes. Gives the count.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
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
    volume: u32,
    pub(super) index: u64,
}

impl FileId {
    /// The id of an open file.
    pub fn of(file: &File) -> io::Result<Self> {
        let mut found = BY_HANDLE_FILE_INFORMATION::default();
        // SAFETY: the file is open, and `found` is of the type that the call fills.
        checked(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &raw mut found) })?;
        Ok(Self {
            volume: found.dwVolumeSerialNumber,
            index: u64::from(found.nFileIndexHigh) << 32 | u64::from(found.nFileIndexLow),
        })
    }

    /// The id and length of what has this name. A symlink is not followed.
    pub fn with_length_at(path: &Path) -> io::Result<(Self, u64)> {
        let file = open_to_look(path, false)?;
        Ok((Self::of(&file)?, file.metadata()?.len()))
    }
}
