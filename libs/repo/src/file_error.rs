//! Why a file could not be compiled.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read `{}`: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("cannot write `{}`: {cause}", .path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("`{}` {fault}; fix it and run this again (nothing was changed)", .path.display())]
    Unusable { path: PathBuf, fault: String },
}
