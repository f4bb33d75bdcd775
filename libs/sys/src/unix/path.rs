//! One spelling for each path. Here a path has no other spellings but through `.`, `..` and
//! symlinks, so there is nothing to do.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The plain spelling of a path that is used in the directory `from`. None if it has none.
pub fn plain<'a>(path: &'a Path, _from: &Path) -> Option<Cow<'a, Path>> {
    Some(path.into())
}

/// Adds a name to a path, after a `/`.
pub fn push(path: &mut PathBuf, name: impl AsRef<OsStr>) {
    path.push(name.as_ref());
}

/// Respells the last name of a path that exists as its directory lists it.
pub fn respell_last_name(_path: &mut PathBuf) {}
