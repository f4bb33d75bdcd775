//! The client's end of a conversation with a daemon.

use std::io::{self, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;

use interprocess::ConnectWaitMode;
use interprocess::local_socket::traits::StreamCommon;
use interprocess::local_socket::{ConnectOptions, GenericFilePath, ToFsName};
use interprocess::os::unix::uds_local_socket::Stream;
use scout_proto::socket::{Address, own_uid};
use scout_proto::wire::{self, Answer, ToDaemon, ToShim};

use crate::polled_socket::{PATIENCE, PolledSocket};

pub(crate) struct Connection {
    stream: BufReader<PolledSocket>,
    /// The daemon's process id, where the system tells it.
    pub(crate) peer: Option<i32>,
}

impl Connection {
    /// None when no daemon listens there.
    pub(crate) fn open(address: &Address) -> io::Result<Option<Self>> {
        let name = address.socket.as_path().to_fs_name::<GenericFilePath>()?;
        let connected = ConnectOptions::new()
            .name(name)
            .wait_mode(ConnectWaitMode::Timeout(PATIENCE))
            .nonblocking_stream(true)
            .connect_sync_as();
        let stream: Stream = match connected {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused
                ) =>
            {
                return Ok(None);
            }
            other => other?,
        };
        let peer = stream.peer_creds()?;
        if peer.euid() != Some(own_uid()) {
            return Err(io::Error::other(
                "another user is listening on the daemon's socket",
            ));
        }
        Ok(Some(Self {
            peer: peer.pid(),
            ..Self::over(UnixStream::from(OwnedFd::from(stream)))
        }))
    }

    /// On a blocking stream, the conversation has no deadline.
    pub(crate) fn over(stream: UnixStream) -> Self {
        Self {
            stream: BufReader::with_capacity(1024, PolledSocket(stream)),
            peer: None,
        }
    }

    pub(crate) fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        self.stream.get_mut().write_all(frame)
    }

    pub(crate) fn receive(&mut self) -> io::Result<ToShim> {
        let mut prefix = [0; 4];
        self.stream.read_exact(&mut prefix)?;
        let mut frame = vec![0; wire::frame_length(prefix).ok_or(io::ErrorKind::InvalidData)?];
        self.stream.read_exact(&mut frame)?;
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
                    self.send(&ToDaemon::Variable(&value.unwrap_or_default().into_vec()).encode())?;
                }
                ToShim::Working | ToShim::Status(_) => {}
            }
        }
    }
}
