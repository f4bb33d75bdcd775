//! Runs a program to its end, within a time limit.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, thread};

const MAX_OUTPUT_BYTES: u64 = 1 << 30;

/// A command for a system tool. A relative entry in `PATH` would let the checkout supply the
/// program.
pub fn system_tool(program: &str) -> Command {
    let mut command = Command::new(program);
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|directory| directory.is_relative()) {
        let absolute =
            env::join_paths(env::split_paths(&path).filter(|directory| directory.is_absolute()));
        command.env(
            "PATH",
            absolute
                .ok()
                .filter(|path| !path.is_empty())
                .unwrap_or_else(|| "/usr/bin:/bin".into()),
        );
    }
    command
}

/// The file of a program in a directory that `PATH` names in full.
pub fn on_path(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let directories = env::split_paths(&path).filter(|directory| directory.is_absolute());
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    directories
        .map(|directory| directory.join(&name))
        .find(|file| file.is_file())
}

/// Like `Command::output`, but feeds `input`, and kills the program with a `TimedOut` error when
/// time runs out.
pub fn output(command: &mut Command, input: &[u8], timeout: Duration) -> io::Result<Output> {
    let started = Instant::now();
    let stdin = if input.is_empty() {
        Stdio::null()
    } else {
        Stdio::piped()
    };
    let mut child = command
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    if let Some(mut pipe) = child.stdin.take() {
        let input = input.to_vec();
        thread::spawn(move || pipe.write_all(&input));
    }
    let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let collect = |stream: Receiver<_>| {
        let late = |_| {
            io::Error::new(
                io::ErrorKind::TimedOut,
                format!("it took over {} s", timeout.as_secs_f32()),
            )
        };
        stream
            .recv_timeout(timeout.saturating_sub(started.elapsed()))
            .map_err(late)?
    };
    let streams = collect(stdout).and_then(|stdout| Ok((stdout, collect(stderr)?)));
    if streams.is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    streams.map(|(stdout, stderr)| Output {
        status,
        stdout,
        stderr,
    })
}

/// The thread is detached, since a grandchild can hold the pipe open after the program is killed.
fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = pipe.map_or(Ok(0), |pipe| {
            pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)
        });
        sender.send(read.and_then(|length| match length as u64 {
            MAX_OUTPUT_BYTES => Err(io::Error::other("its output is over the limit of 1 GiB")),
            _ => Ok(bytes),
        }))
    });
    receiver
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_outlasts_its_time_is_killed() {
        let error = output(
            system_tool("sleep").arg("600"),
            b"",
            Duration::from_millis(20),
        )
        .unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    }

    #[test]
    fn input_larger_than_a_pipe_does_not_deadlock() {
        let input = vec![b'x'; 1 << 20];
        assert_eq!(
            output(&mut system_tool("cat"), &input, Duration::from_secs(60))
                .unwrap()
                .stdout,
            input
        );
    }
}
