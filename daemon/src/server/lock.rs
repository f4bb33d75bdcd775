//! Being the one daemon of a repository.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use scout_proto::socket::Address;
use scout_sys::files::FileId;
use scout_sys::transport::Stream;

/// Longer than a leaving daemon takes to finish its calls.
const WAIT_FOR_PREDECESSOR: Duration = Duration::from_secs(2);

/// The held lock. The system releases it however the process ends, which a pid file cannot promise.
pub(crate) struct DaemonLock {
    address: Address,
    lock: File,
}

impl DaemonLock {
    /// None when another daemon won the race and is listening.
    pub(crate) fn take(address: &Address) -> io::Result<Option<Self>> {
        let deadline = Instant::now() + WAIT_FOR_PREDECESSOR;
        while Instant::now() < deadline {
            let lock = File::options()
                .create(true)
                .read(true)
                .append(true)
                .open(&address.lock)?;
            match lock.try_lock() {
                Ok(()) if is_file_at(&lock, &address.lock) => {
                    return Ok(Some(Self {
                        address: address.clone(),
                        lock,
                    }));
                }
                Err(TryLockError::Error(error)) => return Err(error),
                _ if is_listening(address) => return Ok(None),
                _ => thread::sleep(Duration::from_millis(2)),
            }
        }
        Err(io::Error::other(format!(
            "another process holds {} and does not answer",
            address.lock.display()
        )))
    }

    /// False once something, such as a cleaner of `/tmp`, has removed the file. Another daemon may
    /// then own the address.
    pub(crate) fn is_in_place(&self) -> bool {
        is_file_at(&self.lock, &self.address.lock)
    }
}

impl Drop for DaemonLock {
    fn drop(&mut self) {
        if self.is_in_place() {
            fs::remove_file(&self.address.lock).ok();
        }
    }
}

fn is_listening(address: &Address) -> bool {
    Stream::connect(&address.socket, WAIT_FOR_PREDECESSOR).is_ok_and(|found| found.is_some())
}

fn is_file_at(file: &File, path: &Path) -> bool {
    let named = FileId::with_length_at(path);
    matches!((FileId::of(file), named), (Ok(held), Ok((named, _))) if held == named)
}
