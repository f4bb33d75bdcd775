//! Where a repository's daemon listens.

use std::fs::DirBuilder;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

/// Moves the socket directory, for machines where `/tmp` cannot hold it.
pub const DIRECTORY_VARIABLE: &str = "FRONTIER_SCOUT_SOCKET_DIR";

pub fn own_uid() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Short enough for a socket address, and the same whatever `TMPDIR` and `XDG_RUNTIME_DIR` say.
pub fn directory() -> PathBuf {
    let configured = env::var_os(DIRECTORY_VARIABLE)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    configured.unwrap_or_else(|| format!("/tmp/frontier-scout-{}", own_uid()).into())
}

#[derive(Debug, Clone)]
pub struct Address {
    /// Names this repository's socket, lock and log.
    pub name: String,
    pub socket: PathBuf,
    /// The daemon holds a lock on this file for as long as it lives.
    pub lock: PathBuf,
}

impl Address {
    /// Fails unless the directory, which is made if need be, is ours alone.
    pub fn of(main_root: &Path) -> io::Result<Self> {
        let directory = directory();
        let metadata = directory.symlink_metadata().or_else(|_| {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&directory)?;
            directory.symlink_metadata()
        })?;
        if !metadata.is_dir() || metadata.uid() != own_uid() || metadata.mode() & 0o077 != 0 {
            let directory = directory.display();
            return Err(io::Error::other(format!(
                "{directory} is not a directory that only you can use; remove it, or name \
                another in {DIRECTORY_VARIABLE}"
            )));
        }
        let name = short_name(main_root.as_os_str().as_bytes());
        Ok(Self {
            socket: directory.join(format!("{name}.sock")),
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
