//! Stamps from a file's handle, since `std` tells neither its index nor its time of change.

use std::fs::File;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FileBasicInfo, GetFileInformationByHandleEx,
};

use super::checked;
use super::files::{self, FileId};
use crate::stamp::Stamp;

pub(crate) const CLOCK_STEP: Duration = Duration::from_millis(17);
/// File times count tenths of a microsecond from 1601.
const TICKS_TO_1970: i128 = 116_444_736_000_000_000;

pub(crate) fn of_target(path: &Path) -> Option<Stamp> {
    of(&files::open_to_look(path, true).ok()?)
}

pub(crate) fn of_entry(path: &Path) -> Option<Stamp> {
    of(&files::open_to_look(path, false).ok()?)
}

fn of(file: &File) -> Option<Stamp> {
    let found = file.metadata().ok()?;
    let mut times = FILE_BASIC_INFO::default();
    let (place, size) = (
        (&raw mut times).cast(),
        size_of_val(&times).try_into().ok()?,
    );
    // SAFETY: the file is open, and the place is of the type and size that this class fills.
    checked(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, place, size)
    })
    .ok()?;
    // FAT keeps no time of change.
    let ticks = if times.ChangeTime == 0 {
        times.LastWriteTime
    } else {
        times.ChangeTime
    };
    let kind = match (found.is_symlink(), found.is_dir()) {
        (true, _) => 0o120_000,
        (_, true) => 0o040_000,
        _ => 0o100_000,
    };
    Some(Stamp {
        inode: FileId::of(file).ok()?.index,
        size: found.len(),
        mode: kind | files::mode(&found),
        changed: Timestamp::from_nanosecond((i128::from(ticks) - TICKS_TO_1970) * 100).ok()?,
    })
}
