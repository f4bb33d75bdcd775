//! Why a file could not be compiled.

use std::io;
use std::path::PathBuf;

/// Why a file that a command needs is of no use.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It cannot be read.
    #[error("cannot read `{}`: {cause}", .path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// It cannot be written or removed.
    #[error("cannot write `{}`: {cause}", .path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Its contents are wrong.
    #[error("`{}` {fault}; fix it and run this again (nothing was changed)", .path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong, to follow its name in a sentence.
        fault: String,
    },
}
