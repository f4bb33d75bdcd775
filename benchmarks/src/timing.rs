//! Timing a program from spawn to exit.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::Result;

/// What a socket holds without a reader.
const BUFFERED_BYTES: usize = 64 << 10;

/// Times in microseconds.
#[derive(Default)]
pub(crate) struct Samples(Vec<f64>);

impl Samples {
    /// Gives what the program printed. Its input and output are sockets, as Claude Code makes them.
    pub(crate) fn time(&mut self, mut command: Command, input: &str) -> Result<String> {
        let ((mut feed, stdin), (mut printed, stdout)) = (UnixStream::pair()?, UnixStream::pair()?);
        let (ready, rest) = input.as_bytes().split_at(input.len().min(BUFFERED_BYTES));
        feed.write_all(ready)?;
        let feed = Some(feed).filter(|_| !rest.is_empty());
        command
            .stdin(OwnedFd::from(stdin))
            .stdout(OwnedFd::from(stdout))
            .stderr(Stdio::null());

        let started = Instant::now();
        let mut child = command.spawn()?;
        feed.map_or(Ok(()), |mut feed| feed.write_all(rest))?;
        child.wait()?;
        self.0.push(started.elapsed().as_secs_f64() * 1e6);

        drop(command);
        let mut output = String::new();
        printed.read_to_string(&mut output)?;
        Ok(output)
    }

    pub(crate) fn add(&mut self, microseconds: f64) {
        self.0.push(microseconds);
    }

    pub(crate) fn slowest(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max)
    }

    pub(crate) fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted
            .get(sorted.len() * percent / 100)
            .copied()
            .unwrap_or(f64::NAN)
    }
}
