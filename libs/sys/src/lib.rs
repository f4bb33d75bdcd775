//! All that differs by operating system. No other crate names a system's own interfaces.
//!
//! | Module | For |
//! | --- | --- |
//! | [`OsBytes`] | Paths and variables as bytes, as git and the wire carry them |
//! | [`files`] | Modes, symlinks, private files, and opening what may be a trap |
//! | [`stamp`] | Telling that a file has not changed |
//! | [`directory`] | Working in a directory without following anything planted in it |
//! | [`shared`] | A directory to which several users append |
//! | [`user`] | Who and where we are |
//! | [`process`] | Starting, detaching and ending processes |
//! | [`transport`] | The connection between the hook and the daemon |

mod bytes;
pub mod directory;
pub mod files;
pub mod process;
pub mod shared;
pub mod stamp;
pub mod transport;
pub mod user;

pub use bytes::OsBytes;
