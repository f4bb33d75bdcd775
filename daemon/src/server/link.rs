//! The daemon's end of a conversation with a shim.

use std::cell::OnceCell;
use std::convert::Infallible;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::net::{RecvFlags, SendFlags};
use scout_proto::wire::{self, ToDaemon, ToShim};
use tokio::io::Interest;

use super::readiness::{self, Readiness};

/// Well within the silence after which a shim takes us for frozen.
const HEARTBEAT: Duration = Duration::from_millis(400);
/// How long a client may hold a connection without finishing a message.
const PATIENCE: Duration = Duration::from_secs(10);
const READ_AHEAD: usize = 4096;

/// One connection. Most are answered without waiting, and so never join the event loop.
pub(crate) struct Link {
    socket: OwnedFd,
    watched: OnceCell<Readiness>,
}

impl Link {
    pub(crate) fn new(socket: OwnedFd) -> Self {
        Self {
            socket,
            watched: OnceCell::new(),
        }
    }

    /// One frame, without its length. A shim sends nothing more until it is asked to.
    pub(crate) async fn receive(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(READ_AHEAD);
        loop {
            if let Some((prefix, frame)) = bytes.split_first_chunk()
                && frame.len() >= wire::frame_length(*prefix).ok_or(io::ErrorKind::InvalidData)?
            {
                bytes.drain(..4);
                return Ok(bytes);
            }
            // Memory grows with what arrives, not with what a client announces.
            bytes.reserve(READ_AHEAD);
            let read = || {
                let room = rustix::buffer::spare_capacity(&mut bytes);
                Ok(rustix::net::recv(&self.socket, room, RecvFlags::DONTWAIT)?.0)
            };
            if self.when_ready(Interest::READABLE, read).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
    }

    pub(crate) async fn send(&self, message: &ToShim) -> io::Result<()> {
        let frame = message.encode();
        let mut rest = frame.as_slice();
        while !rest.is_empty() {
            let write = || Ok(rustix::net::send(&self.socket, rest, SendFlags::DONTWAIT)?);
            let written = self.when_ready(Interest::WRITABLE, write).await?;
            rest = rest.get(written..).unwrap_or_default();
        }
        Ok(())
    }

    /// Makes the attempt at once, and waits for the socket only if that would block.
    async fn when_ready(
        &self,
        interest: Interest,
        mut attempt: impl FnMut() -> io::Result<usize>,
    ) -> io::Result<usize> {
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            done => return done,
        }
        let watched = match self.watched.get() {
            Some(watched) => watched,
            None => {
                let joined = readiness::of(&self.socket)?;
                self.watched.get_or_init(|| joined)
            }
        };
        tokio::time::timeout(PATIENCE, watched.async_io(interest, |_| attempt())).await?
    }

    /// One more variable from the hook's environment. None when it is unset or empty.
    pub(crate) async fn variable(&self, name: &str) -> Option<String> {
        self.send(&ToShim::NeedVariable(name.to_owned()))
            .await
            .ok()?;
        match ToDaemon::decode(&self.receive().await.ok()?)? {
            ToDaemon::Variable(value) if !value.is_empty() => {
                Some(String::from_utf8_lossy(value).into_owned())
            }
            _ => None,
        }
    }

    /// A shim that gave up on us gets its answer, and its receipt, from another process.
    pub(crate) fn is_abandoned(&self) -> bool {
        let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT;
        matches!(rustix::net::recv(&self.socket, &mut [0], flags), Ok((0, _)))
    }

    pub(crate) async fn keep_alive(&self) -> Infallible {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            self.send(&ToShim::Working).await.ok();
        }
    }
}
