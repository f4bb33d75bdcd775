//! The middle process of the double fork. Claude Code kills every descendant of a hook that times
//! out, and waits for whatever holds the hook's output open; the daemon must be neither.

use std::io::{self, Read};
use std::os::fd::{BorrowedFd, RawFd};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use rustix::io::{FdFlags, fcntl_setfd};

/// Returns once the daemon listens, which it signals by closing its standard error without a word.
pub(crate) fn spawn(mode: &str, root: &Path, build: &str) -> io::Result<()> {
    rustix::process::setsid().ok();
    keep_descriptors_from_children()?;
    let mut command = Command::new(env::current_exe()?);
    command
        .arg(mode)
        .arg(root)
        .arg(build)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut complaint = String::new();
    if let Some(mut stderr) = command.spawn()?.stderr {
        stderr.read_to_string(&mut complaint)?;
    }
    if complaint.is_empty() {
        Ok(())
    } else {
        Err(io::Error::other(complaint.trim()))
    }
}

#[expect(unsafe_code, reason = "no Rust value owns an inherited descriptor")]
fn keep_descriptors_from_children() -> io::Result<()> {
    for entry in fs::read_dir("/dev/fd")? {
        if let Some(number @ 3..) = entry?
            .file_name()
            .to_str()
            .and_then(|name| name.parse::<RawFd>().ok())
        {
            // SAFETY: the descriptor was just listed as open, and this process has no other thread
            // to close it.
            fcntl_setfd(unsafe { BorrowedFd::borrow_raw(number) }, FdFlags::CLOEXEC)?;
        }
    }
    Ok(())
}
