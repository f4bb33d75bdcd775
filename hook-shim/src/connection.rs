//! The client's end of a conversation with a daemon.

use std::io::{self, BufReader, Read, Write};
use std::time::Duration;

use scout_proto::socket::Address;
use scout_proto::wire::{self, Answer, ToDaemon, ToShim};
use scout_sys::transport::Stream;

/// A busy daemon says so several times within this, so silence means that it is frozen.
const PATIENCE: Duration = Duration::from_secs(2);

/// One connection, which carries whole messages.
pub(crate) struct Connection(BufReader<Stream>);

impl Connection {
    /// None when no daemon listens there.
    pub(crate) fn open(address: &Address) -> io::Result<Option<Self>> {
        Ok(Stream::connect(&address.socket, PATIENCE)?.map(Self::over))
    }

    pub(crate) fn over(stream: Stream) -> Self {
        Self(BufReader::with_capacity(1024, stream))
    }

    /// The daemon's process id, where the system tells it.
    pub(crate) fn peer(&self) -> Option<u32> {
        self.0.get_ref().peer()
    }

    pub(crate) fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        self.0.get_mut().write_all(frame)
    }

    pub(crate) fn receive(&mut self) -> io::Result<ToShim> {
        let mut prefix = [0; 4];
        self.0.read_exact(&mut prefix)?;
        let mut frame = vec![0; wire::frame_length(prefix).ok_or(io::ErrorKind::InvalidData)?];
        self.0.read_exact(&mut frame)?;
        Ok(ToShim::decode(&frame).ok_or(io::ErrorKind::InvalidData)?)
    }

    /// Sends an event and serves the daemon until it answers. None when the daemon is of another
    /// build.
    pub(crate) fn consult(&mut self, request: &[u8]) -> io::Result<Option<Answer>> {
        self.send(request)?;
        loop {
            match self.receive()? {
                ToShim::Answer(answer) => return Ok(Some(answer)),
                ToShim::Outdated => return Ok(None),
                ToShim::NeedVariable(name) => {
                    let value =
                        std::env::var_os(&name).filter(|_| !scout_agents::is_credential(&name));
                    self.send(
                        &ToDaemon::Variable(value.unwrap_or_default().as_encoded_bytes()).encode(),
                    )?;
                }
                ToShim::Working | ToShim::Status(_) => {}
            }
        }
    }
}
