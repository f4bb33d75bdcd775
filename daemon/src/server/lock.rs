//! Being the one daemon of a repository.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use scout_proto::socket::Address;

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
                _ if UnixStream::connect(&address.socket).is_ok() => return Ok(None),
                _ => thread::sleep(Duration::from_millis(2)),
            }
        }
        Err(io::Error::other(format!(
            "another process holds {} and does not answer",
            address.lock.display()
        )))
    }

    /// Any socket already there is stale, since we hold the lock.
    pub(crate) fn listen(&self) -> io::Result<UnixListener> {
        self.stop_listening();
        let listener = UnixListener::bind(&self.address.socket)?;
        listener.set_nonblocking(true)?;
        Ok(listener)
    }

    /// False once something, such as a cleaner of `/tmp`, has removed our files.
    pub(crate) fn is_reachable(&self) -> bool {
        is_file_at(&self.lock, &self.address.lock) && self.address.socket.exists()
    }

    pub(crate) fn stop_listening(&self) {
        self.remove(&self.address.socket);
    }

    fn remove(&self, file: &Path) {
        if is_file_at(&self.lock, &self.address.lock) {
            fs::remove_file(file).ok();
        }
    }
}

impl Drop for DaemonLock {
    fn drop(&mut self) {
        self.stop_listening();
        self.remove(&self.address.lock);
    }
}

fn is_file_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}
