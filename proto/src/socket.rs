//! Where a repository's daemon listens.

use std::path::{Path, PathBuf};
use std::{env, io};

use scout_sys::{OsBytes, files, transport};

/// Moves the socket directory, for machines where `/tmp` cannot hold it.
pub const DIRECTORY_VARIABLE: &str = "FRONTIER_SCOUT_SOCKET_DIR";

/// The directory of this user's sockets and locks.
pub fn directory() -> PathBuf {
    let configured = env::var_os(DIRECTORY_VARIABLE)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    configured.unwrap_or_else(transport::usual_directory)
}

/// The files by which one repository's daemon is found.
#[derive(Debug, Clone)]
pub struct Address {
    /// Names this repository's socket, lock and log.
    pub name: String,
    /// Where it listens.
    pub socket: PathBuf,
    /// The daemon holds a lock on this file for as long as it lives.
    pub lock: PathBuf,
}

impl Address {
    /// Fails unless the directory, which is made if need be, is ours alone.
    pub fn of(main_root: &Path) -> io::Result<Self> {
        let directory = directory();
        let metadata = directory.symlink_metadata().or_else(|_| {
            files::create_private_directory(&directory)?;
            directory.symlink_metadata()
        })?;
        if !files::is_private_directory(&metadata) {
            let directory = directory.display();
            return Err(io::Error::other(format!(
                "{directory} is not a directory that only you can use; remove it, or name \
                another in {DIRECTORY_VARIABLE}"
            )));
        }
        let name = short_name(main_root.as_os_str().as_bytes());
        Ok(Self {
            socket: transport::endpoint(&directory, &name),
            lock: directory.join(format!("{name}.lock")),
            name,
        })
    }
}

/// A short file name that stands for these bytes: their FNV-1a hash. Unlike `std`'s hash, it is the
/// same in every release, so that a newer shim finds an older daemon.
pub fn short_name(bytes: &[u8]) -> String {
    let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}
