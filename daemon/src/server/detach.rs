//! The middle process of the double fork. Claude Code kills every descendant of a hook that times
//! out, and waits for whatever holds the hook's output open; the daemon must be neither.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use scout_sys::process;

/// Returns once the daemon listens, which it signals by closing its standard error without a word.
pub(crate) fn spawn(mode: &str, root: &Path, build: &str) -> io::Result<()> {
    let mut command = Command::new(process::own_program()?);
    command
        .arg(mode)
        .arg(root)
        .arg(build)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut complaint = String::new();
    if let Some(mut stderr) = process::spawn_detached(&mut command)?.stderr {
        stderr.read_to_string(&mut complaint)?;
    }
    if complaint.is_empty() {
        Ok(())
    } else {
        Err(io::Error::other(complaint.trim()))
    }
}
