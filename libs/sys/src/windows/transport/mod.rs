//! The connection between the hook and the daemon: a named pipe that only their own user can open.
//!
//! The hook's end, [`Stream`], blocks. The daemon's end, in `server`, is asynchronous.

mod pipe;
#[cfg(feature = "server")]
pub mod server;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use self::pipe::Pipe;
use super::user;

/// Where this user's daemons keep their locks.
pub fn usual_directory() -> PathBuf {
    let home = user::variable("HOME").map_or_else(std::env::temp_dir, PathBuf::from);
    home.join(user::STATE_UNDER_HOME).join("frontier-scout/run")
}

/// Where the daemon of this name listens. All users' pipes share one space of names.
pub fn endpoint(_directory: &Path, name: &str) -> PathBuf {
    format!(r"\\.\pipe\frontier-scout-{}-{name}", user::id()).into()
}

/// Whether this process is barred from making any connection. Only trying tells.
pub fn is_forbidden() -> bool {
    false
}

/// The hook's end of a connection.
pub struct Stream(End);

enum End {
    Daemon(Pipe, u32),
    Child(ChildStdin, ChildStdout),
}

impl Stream {
    /// None when nothing listens there. Connecting, and each read and write, fails after
    /// `patience`.
    pub fn connect(endpoint: &Path, patience: Duration) -> io::Result<Option<Self>> {
        let pipe = match Pipe::open(endpoint, patience) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let peer = pipe.server()?;
        if user::security_id(peer)? != user::security_id(std::process::id())? {
            return Err(io::Error::other(
                "another user is listening on the daemon's pipe",
            ));
        }
        Ok(Some(Self(End::Daemon(pipe, peer))))
    }

    /// Starts a program that takes the other end as `server::Connection::to_parent`. Reads and
    /// writes have no deadline.
    pub fn to_child(mut command: Command) -> io::Result<(Self, Child)> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self(End::Child(input, output)), child))
    }

    /// The id of the process that listens.
    pub fn peer(&self) -> Option<u32> {
        match self.0 {
            End::Daemon(_, peer) => Some(peer),
            End::Child(..) => None,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            End::Daemon(pipe, _) => pipe.read(buffer),
            End::Child(_, output) => output.read(buffer),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            End::Daemon(pipe, _) => pipe.write(bytes),
            End::Child(input, _) => input.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
