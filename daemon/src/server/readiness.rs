//! Waiting for a socket that the event loop does not own.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use tokio::io::unix::AsyncFd;

/// A second descriptor of a socket, by which the event loop watches it.
pub(super) type Readiness = AsyncFd<OwnedFd>;

#[expect(unsafe_code, reason = "tokio cannot tell that the descriptor is owned")]
pub(super) fn of(socket: impl AsFd) -> io::Result<Readiness> {
    let copy = socket.as_fd().try_clone_to_owned()?;
    // SAFETY: an `OwnedFd` stays open, and the same, until it is dropped.
    Ok(unsafe { AsyncFd::register(copy) }?)
}
