//! The connection between the hook and the daemon, which only their own user can make.
//!
//! The hook's end, [`Stream`], blocks. The daemon's end, in `server`, is asynchronous.

#[cfg(feature = "server")]
pub mod server;

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use interprocess::ConnectWaitMode;
use interprocess::local_socket::traits::StreamCommon;
use interprocess::local_socket::{ConnectOptions, GenericFilePath, ToFsName};
use interprocess::os::unix::uds_local_socket;

use crate::user;

/// Where this user's daemons keep their locks and sockets. It is short enough for a socket's
/// address, and the same whatever `TMPDIR` and `XDG_RUNTIME_DIR` say.
pub fn usual_directory() -> PathBuf {
    format!("/tmp/frontier-scout-{}", user::id()).into()
}

/// Where the daemon of this name listens.
pub fn endpoint(directory: &Path, name: &str) -> PathBuf {
    directory.join(format!("{name}.sock"))
}

/// Whether this process is barred from making any connection, as in some sandboxes.
pub fn is_forbidden() -> bool {
    UnixDatagram::unbound().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

/// The hook's end of a connection.
pub struct Stream {
    socket: UnixStream,
    peer: Option<u32>,
}

impl Stream {
    /// None when nothing listens there. Connecting, and each read and write, fails after
    /// `patience`.
    pub fn connect(endpoint: &Path, patience: Duration) -> io::Result<Option<Self>> {
        use io::ErrorKind::{ConnectionRefused, NotFound};
        let connected = ConnectOptions::new()
            .name(endpoint.to_fs_name::<GenericFilePath>()?)
            .wait_mode(ConnectWaitMode::Timeout(patience))
            .connect_sync_as();
        let stream: uds_local_socket::Stream = match connected {
            Err(error) if matches!(error.kind(), NotFound | ConnectionRefused) => return Ok(None),
            other => other?,
        };
        // This fails for a peer in a process namespace that we cannot see into.
        let credentials = stream.peer_creds()?;
        if credentials.euid() != Some(user::id()) {
            return Err(io::Error::other(
                "another user is listening on the daemon's socket",
            ));
        }
        let socket = UnixStream::from(OwnedFd::from(stream));
        socket.set_read_timeout(Some(patience))?;
        socket.set_write_timeout(Some(patience))?;
        let peer = credentials.pid().and_then(|pid| pid.try_into().ok());
        #[cfg(target_os = "macos")]
        let peer = peer.or_else(|| peer_on_macos(&socket));
        Ok(Some(Self { socket, peer }))
    }

    /// Starts a program that takes the other end as `server::Connection::to_parent`. Reads and
    /// writes have no deadline.
    pub fn to_child(mut command: Command) -> io::Result<(Self, Child)> {
        let (socket, theirs) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
        Ok((Self { socket, peer: None }, command.spawn()?))
    }

    /// The id of the process that listens, where the system tells it.
    pub fn peer(&self) -> Option<u32> {
        self.peer
    }
}

/// A Mac's credentials name no process.
#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "the option has no safe wrapper")]
fn peer_on_macos(socket: &UnixStream) -> Option<u32> {
    use std::os::fd::AsRawFd;
    let mut pid: libc::pid_t = 0;
    let mut size = libc::socklen_t::try_from(size_of_val(&pid)).ok()?;
    let (level, option) = (libc::SOL_LOCAL, libc::LOCAL_PEERPID);
    // SAFETY: the socket is open, and `size` is that of the place to which the call writes.
    let status = unsafe {
        libc::getsockopt(
            socket.as_raw_fd(),
            level,
            option,
            (&raw mut pid).cast(),
            &raw mut size,
        )
    };
    u32::try_from(pid).ok().filter(|_| status == 0)
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.socket.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
