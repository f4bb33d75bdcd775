//! Starting, detaching and ending processes.

use std::fs::{self, File};
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::{env, io};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Resource, Rlimit, Signal};

use crate::files;

/// The variables without which programs here do not work. There are none.
pub const SYSTEM_VARIABLES: &[&str] = &[];

/// The file of the running program. macOS names it as it was started, which may be by a symlink.
pub fn own_program() -> io::Result<PathBuf> {
    files::canonical(env::current_exe()?)
}

/// The id of the process that started this one, where the system keeps it.
pub fn parent_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

/// Ends a process at once, even a frozen one.
pub fn kill(id: u32) -> io::Result<()> {
    let pid = i32::try_from(id).ok().and_then(Pid::from_raw);
    let pid = pid.ok_or(io::ErrorKind::InvalidInput)?;
    Ok(rustix::process::kill_process(pid, Signal::KILL)?)
}

/// Turns this process into `command`. It returns only when that fails.
pub fn replace_with(command: &mut Command) -> io::Error {
    command.exec()
}

/// Starts a program that outlives this process and its terminal, and holds none of the files that
/// we inherited. This process must have no other thread.
#[expect(unsafe_code, reason = "no Rust value owns an inherited descriptor")]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    rustix::process::setsid().ok();
    for entry in fs::read_dir("/dev/fd")? {
        let name = entry?.file_name();
        if let Some(number @ 3..) = name.to_str().and_then(|name| name.parse::<RawFd>().ok()) {
            // SAFETY: the descriptor was just listed as open, and this process has no other thread
            // to close it.
            fcntl_setfd(unsafe { BorrowedFd::borrow_raw(number) }, FdFlags::CLOEXEC)?;
        }
    }
    command.spawn()
}

/// Closes standard error, and makes `file` take its place.
pub fn redirect_stderr(file: File) -> io::Result<()> {
    Ok(rustix::stdio::dup2_stderr(file)?)
}

/// Lets this process open as many files as the system allows.
pub fn lift_open_file_limit() {
    let maximum = rustix::process::getrlimit(Resource::Nofile).maximum;
    let current = maximum;
    _ = rustix::process::setrlimit(Resource::Nofile, Rlimit { current, maximum });
}

/// Hands freed memory back to the system, after a large job. Only glibc needs to be told.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the call has no safe wrapper")]
    // SAFETY: this takes no pointer, and holds the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
