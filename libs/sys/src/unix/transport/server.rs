//! The daemon's end of the transport. All of it needs a running tokio runtime.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::net::RecvFlags;
use tokio::io::Interest;
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

use crate::user;

/// Accepts hooks' connections.
pub struct Listener {
    socket: UnixListener,
    endpoint: PathBuf,
}

impl Listener {
    /// The caller must be the only one that may listen there: what it finds is taken for stale.
    pub fn bind(endpoint: &Path) -> io::Result<Self> {
        fs::remove_file(endpoint).ok();
        Ok(Self {
            socket: UnixListener::bind(endpoint)?,
            endpoint: endpoint.to_owned(),
        })
    }

    /// The next connection. None for one from another user or process namespace, which is closed.
    pub async fn accept(&self) -> io::Result<Option<Connection>> {
        let (socket, _) = self.socket.accept().await?;
        let peer = socket.peer_cred();
        let is_ours = peer.is_ok_and(|peer| peer.uid() == user::id() && peer.pid() != Some(0));
        Ok(is_ours.then_some(Connection(socket)))
    }

    /// False once something, such as a cleaner of `/tmp`, has removed the endpoint.
    pub fn is_reachable(&self) -> bool {
        self.endpoint.exists()
    }

    /// Gives up the endpoint, so that no further hook finds us.
    pub fn withdraw(&self) {
        fs::remove_file(&self.endpoint).ok();
    }
}

/// The daemon's end of a connection.
pub struct Connection(UnixStream);

impl Connection {
    /// The connection of a process that [`Stream::to_child`](super::Stream::to_child) started.
    pub fn to_parent() -> io::Result<Self> {
        let socket = io::stdin().as_fd().try_clone_to_owned()?;
        let socket = std::os::unix::net::UnixStream::from(socket);
        socket.set_nonblocking(true)?;
        UnixStream::from_std(socket).map(Self)
    }

    /// Waits for some bytes, and gives their count: zero at the end.
    pub async fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = || self.0.try_read(buffer);
        self.0.async_io(Interest::READABLE, read).await
    }

    /// Writes some of the bytes, and gives their count.
    pub async fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let write = || self.0.try_write(bytes);
        self.0.async_io(Interest::WRITABLE, write).await
    }

    /// Whether the hook has closed its end.
    pub fn is_closed(&self) -> bool {
        let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT;
        matches!(rustix::net::recv(&self.0, &mut [0], flags), Ok((0, _)))
    }
}

/// Catches the system's requests that this process end. The future says which one came.
pub fn end_request() -> io::Result<impl Future<Output = &'static str>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => "terminated",
            _ = interrupt.recv() => "interrupted",
        }
    })
}
