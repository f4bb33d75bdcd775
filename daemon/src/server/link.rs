//! The daemon's end of a conversation with a shim.

use std::convert::Infallible;
use std::io;
use std::time::Duration;

use rustix::net::RecvFlags;
use scout_proto::wire::{self, ToDaemon, ToShim};
use tokio::io::Interest;
use tokio::net::UnixStream;

/// Well within the silence after which a shim takes us for frozen.
const HEARTBEAT: Duration = Duration::from_millis(400);
/// How long a client may hold a connection without finishing a message.
const PATIENCE: Duration = Duration::from_secs(10);
const READ_AHEAD: usize = 4096;

pub(crate) struct Link<'a>(pub(crate) &'a UnixStream);

impl Link<'_> {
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
            // The request is usually there already, and reading it at once saves a round of the event loop.
            match rustix::net::recv(
                self.0,
                rustix::buffer::spare_capacity(&mut bytes),
                RecvFlags::DONTWAIT,
            ) {
                Ok((0, _)) => return Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(_) => {}
                Err(rustix::io::Errno::AGAIN) => {
                    let arrival = self.0.async_io(Interest::READABLE, || self.peek());
                    tokio::time::timeout(PATIENCE, arrival).await??;
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    pub(crate) async fn send(&self, message: &ToShim) -> io::Result<()> {
        let frame = message.encode();
        let mut rest = frame.as_slice();
        let write = |bytes: &[u8]| Ok(rustix::io::write(self.0, bytes)?);
        while !rest.is_empty() {
            let written = match write(rest) {
                Err(error) if io::Error::kind(&error) == io::ErrorKind::WouldBlock => {
                    tokio::time::timeout(
                        PATIENCE,
                        self.0.async_io(Interest::WRITABLE, || write(rest)),
                    )
                    .await??
                }
                other => other?,
            };
            rest = rest.get(written..).unwrap_or_default();
        }
        Ok(())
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
        matches!(self.peek(), Ok(0))
    }

    pub(crate) async fn keep_alive(&self) -> Infallible {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            self.send(&ToShim::Working).await.ok();
        }
    }

    fn peek(&self) -> io::Result<usize> {
        Ok(rustix::net::recv(self.0, &mut [0], RecvFlags::PEEK | RecvFlags::DONTWAIT)?.0)
    }
}
