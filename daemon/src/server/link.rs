//! The daemon's end of a conversation with a shim.

use std::convert::Infallible;
use std::io;
use std::time::Duration;

use scout_proto::wire::{self, ToDaemon, ToShim};
use scout_sys::transport::server::Connection;
use tokio::time::timeout;

/// Well within the silence after which a shim takes us for frozen.
const HEARTBEAT: Duration = Duration::from_millis(400);
/// How long a client may hold a connection without finishing a message.
const PATIENCE: Duration = Duration::from_secs(10);
/// Most events fit the first read, and the reads of a longer one grow.
const FIRST_READ: usize = 2 << 10;
const LARGEST_READ: usize = 64 << 10;

/// One connection, which carries whole messages.
pub(crate) struct Link(pub(super) Connection);

impl Link {
    /// One frame, without its length. A shim sends nothing more until it is asked to.
    pub(crate) async fn receive(&self) -> io::Result<Vec<u8>> {
        // Memory grows with what arrives, not with what a client announces.
        let mut bytes = Vec::new();
        loop {
            if let Some((prefix, frame)) = bytes.split_first_chunk()
                && frame.len() >= wire::frame_length(*prefix).ok_or(io::ErrorKind::InvalidData)?
            {
                bytes.drain(..4);
                return Ok(bytes);
            }
            let arrived = bytes.len();
            bytes.resize(arrived + arrived.clamp(FIRST_READ, LARGEST_READ), 0);
            let room = bytes.get_mut(arrived..).unwrap_or_default();
            match timeout(PATIENCE, self.0.read(room)).await?? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => bytes.truncate(arrived + count),
            }
        }
    }

    /// Sends one message.
    pub(crate) async fn send(&self, message: &ToShim) -> io::Result<()> {
        let frame = message.encode();
        let mut rest = frame.as_slice();
        while !rest.is_empty() {
            let written = timeout(PATIENCE, self.0.write(rest)).await??;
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
        self.0.is_closed()
    }

    /// Tells the shim, for as long as this is polled, that we are at work.
    pub(crate) async fn keep_alive(&self) -> Infallible {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            self.send(&ToShim::Working).await.ok();
        }
    }
}
