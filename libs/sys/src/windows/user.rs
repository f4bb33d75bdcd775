//! Who and where we are.

use std::ffi::OsString;
use std::fs::Metadata;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::{env, io, ptr};

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::ConvertSidToStringSidA;
use windows_sys::Win32::Security::{GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser};
use windows_sys::Win32::System::Threading::{OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION};

use super::{checked, open_process};

/// Where programs keep a user's state, under the home directory.
pub const STATE_UNDER_HOME: &str = "AppData/Local";

/// The number of the user as whom this process acts: the last part of their security id.
pub fn id() -> u32 {
    let whole = security_id(std::process::id()).unwrap_or_default();
    let last = whole.rsplit('-').next().and_then(|part| part.parse().ok());
    last.unwrap_or_default()
}

/// Whether this process acts as the superuser. There is none whose files would lock a user out.
pub fn is_root() -> bool {
    false
}

/// Whether the file belongs to this user. Access lists decide here, so any file counts.
pub fn owns(_file: &Metadata) -> bool {
    true
}

/// The machine's own name.
pub fn host_name() -> String {
    env::var("COMPUTERNAME").unwrap_or_default()
}

/// A variable of this process. `HOME`, `TMPDIR` and `USER` give what Windows keeps under other names.
pub fn variable(name: &str) -> Option<OsString> {
    let directory = |name| Some(super::files::canonical(env::var_os(name)?).ok()?.into());
    match name {
        "HOME" => directory("USERPROFILE"),
        "TMPDIR" => directory("TEMP"),
        "USER" => env::var_os("USERNAME"),
        _ => env::var_os(name),
    }
}

/// The security id, such as `S-1-5-21-…`, of the user as whom a process acts.
pub(super) fn security_id(process: u32) -> io::Result<String> {
    let process = open_process(process, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let mut token = ptr::null_mut();
    // SAFETY: the process is open, and `token` is the place for one handle.
    checked(unsafe { OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &raw mut token) })?;
    // SAFETY: the handle is new, and nothing else owns it.
    let token = unsafe { OwnedHandle::from_raw_handle(token) };

    /// The structure, and room for the id that it points to.
    #[repr(C)]
    #[derive(Default)]
    struct Answer(TOKEN_USER, [u32; 32]);
    let (mut answer, mut used) = (Answer::default(), 0);
    let size = u32::try_from(size_of::<Answer>()).map_err(io::Error::other)?;
    let (token, place) = (token.as_raw_handle(), (&raw mut answer).cast());
    // SAFETY: the token is open, and the place is of the size given.
    checked(unsafe { GetTokenInformation(token, TokenUser, place, size, &raw mut used) })?;

    let mut text = ptr::null_mut();
    // SAFETY: the id lies in `answer`. The call makes a string that ends in a zero, which is copied
    // before it is freed.
    unsafe {
        checked(ConvertSidToStringSidA(answer.0.User.Sid, &raw mut text))?;
        let copy = std::ffi::CStr::from_ptr(text.cast())
            .to_string_lossy()
            .into_owned();
        LocalFree(text.cast());
        Ok(copy)
    }
}
