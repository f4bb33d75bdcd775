//! One spelling for each path: with `/`, an upper-case drive, and each name as its directory lists
//! it.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FindClose, FindFirstFileW, WIN32_FIND_DATAW};

use super::wide;
use crate::windows_path::{Start, WindowsPath};

/// The plain spelling of a path that is used in the directory `from`. None if it has none: a
/// device, or a share other than that of `from`, to which even a look would send
/// the user's credentials.
pub fn plain<'a>(path: &'a Path, from: &Path) -> Option<Cow<'a, Path>> {
    let current = parse(from, &Start::Here).map_or(Start::Here, |from| from.start);
    let mut found = match path.strip_prefix("/tmp") {
        // In Git Bash, that is the user's temp directory.
        Ok(rest) if path.to_str()?.starts_with('/') => {
            parse(&env::temp_dir().join(rest), &current)?
        }
        _ => parse(path, &current)?,
    };
    if let Start::Drive(letter) = found.start
        && found.start != current
        && let Ok(root) = fs::canonicalize(format!("{letter}:/"))
    {
        // The letter may stand for a directory or a share.
        let mut mapped = parse(&root, &current)?;
        mapped.names.append(&mut found.names);
        found = mapped;
    }
    let is_foreign = matches!(found.start, Start::Share(_)) && found.start != current;
    (!is_foreign).then(|| PathBuf::from(found.to_string()).into())
}

pub(super) fn parse(path: &Path, current: &Start) -> Option<WindowsPath> {
    WindowsPath::parse(path.to_str()?, current)
}

/// Adds a name to a path, after a `/`.
pub fn push(path: &mut PathBuf, name: impl AsRef<OsStr>) {
    let (text, name) = (path.as_mut_os_string(), name.as_ref());
    let is_root = name == "\\";
    if !text.as_encoded_bytes().ends_with(b"/") && (is_root || !text.is_empty()) {
        text.push("/");
    }
    if !is_root {
        text.push(name);
    }
}

/// Respells the last name of a path that exists as its directory lists it: in that case, and not as
/// a short name such as `PROGRA~1`.
pub fn respell_last_name(path: &mut PathBuf) {
    let mut found = WIN32_FIND_DATAW::default();
    // SAFETY: the name ends in a zero, and `found` is of the type that the call fills.
    let search = unsafe { FindFirstFileW(wide(&path).as_ptr(), &raw mut found) };
    if search == INVALID_HANDLE_VALUE {
        return;
    }
    // SAFETY: the search was just opened.
    unsafe { FindClose(search) };
    let name = found
        .cFileName
        .split(|unit| *unit == 0)
        .next()
        .unwrap_or_default();
    path.pop();
    push(path, OsString::from_wide(name));
}
