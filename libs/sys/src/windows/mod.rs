//! Windows. Files have no modes here: a new one takes the access list of its directory, and all of
//! a user's profile is private to that user.
#![expect(unsafe_code, reason = "the system's interface is C")]

pub mod directory;
pub mod files;
pub mod path;
pub mod process;
pub mod shared;
pub(crate) mod stamp;
pub mod transport;
pub mod user;

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Threading::OpenProcess;

/// The result of a call that returns zero when it fails.
fn checked(status: i32) -> io::Result<()> {
    match status {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Text as the system takes it.
fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn open_process(id: u32, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call takes no pointer.
    let handle: HANDLE = unsafe { OpenProcess(rights, 0, id) };
    checked((!handle.is_null()).into())?;
    // SAFETY: the handle is new, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
