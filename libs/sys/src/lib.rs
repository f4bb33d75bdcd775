//! All that differs by operating system. No other crate names a system's own interfaces.
//!
//! | Module | For |
//! | --- | --- |
//! | [`OsBytes`] | Paths and variables as bytes, as git and the wire carry them |
//! | [`path`] | One spelling for each path |
//! | [`files`] | Modes, symlinks, private files, and opening what may be a trap |
//! | [`stamp`] | Telling that a file has not changed |
//! | [`memo`] | Keeping what was read from a file until it does |
//! | [`directory`] | Working in a directory without following anything planted in it |
//! | [`shared`] | A directory to which several users append |
//! | [`user`] | Who and where we are |
//! | [`process`] | Starting, detaching and ending processes |
//! | [`transport`] | The connection between the hook and the daemon |
//!
//! The folders `unix` and `windows` offer the same items, and a build takes one of them.

mod bytes;
pub mod memo;
pub mod stamp;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
// It is plain text work, so every system tests it.
#[cfg(any(windows, test))]
mod windows_path;

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

pub use bytes::OsBytes;
pub use system::{directory, files, path, process, shared, transport, user};

/// The ways of spelling a path that hold on every system.
pub trait PathExt {
    /// Use this in place of `canonicalize`, whose `\\?\C:\` on Windows matches no other path.
    fn canonical(&self) -> io::Result<PathBuf>;

    /// The path as git, globs and receipts write it: with `/`, where Windows joins with `\`.
    fn slashed(&self) -> Cow<'_, str>;
}

impl PathExt for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        files::canonical(self)
    }

    fn slashed(&self) -> Cow<'_, str> {
        let text = self.to_string_lossy();
        if cfg!(windows) {
            text.replace('\\', "/").into()
        } else {
            text
        }
    }
}
