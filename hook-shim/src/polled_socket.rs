//! Waits on a non-blocking socket: awake at first, then asleep, and never for ever.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A busy daemon says so several times within this, so silence means that it is frozen.
pub(crate) const PATIENCE: Duration = Duration::from_secs(2);
/// Most answers come within this, and being woken would add a tenth to the wait.
const STAY_AWAKE: Duration = Duration::from_millis(1);

/// A non-blocking socket whose reads and writes wait in that way.
pub(crate) struct PolledSocket(pub(crate) UnixStream);

impl PolledSocket {
    fn when_ready<T>(
        &self,
        event: PollFlags,
        mut attempt: impl FnMut(&UnixStream) -> io::Result<T>,
    ) -> io::Result<T> {
        let started = Instant::now();
        loop {
            match attempt(&self.0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                done => return done,
            }
            if started.elapsed() < STAY_AWAKE {
                thread::yield_now();
            } else if poll(
                &mut [PollFd::new(&self.0, event)],
                Timespec::try_from(PATIENCE).ok().as_ref(),
            )? == 0
            {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
    }
}

impl Read for PolledSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::IN, |mut stream| stream.read(buffer))
    }
}

impl Write for PolledSocket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::OUT, |mut stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
