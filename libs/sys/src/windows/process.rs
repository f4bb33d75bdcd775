//! Starting, detaching and ending processes.

use std::fs::File;
use std::os::windows::io::{AsRawHandle, IntoRawHandle};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::{env, io, ptr};

use windows_sys::Win32::Foundation::{CloseHandle, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{GetStdHandle, STD_ERROR_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, PROCESS_TERMINATE,
    TerminateProcess,
};

use super::{checked, files, open_process};

/// The variables without which programs here do not work, or cannot tell where they are.
pub const SYSTEM_VARIABLES: &[&str] = &[
    "APPDATA",
    "COMPUTERNAME",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PATHEXT",
    "ProgramData",
    "SystemDrive",
    "SystemRoot",
    "TEMP",
    "TMP",
    "USERNAME",
    "USERPROFILE",
];
/// Handles are multiples of four, and an inherited one keeps its number from a parent that may have
/// held thousands.
const HIGHEST_INHERITED_HANDLE: usize = 1 << 14;

/// The file of the running program.
pub fn own_program() -> io::Result<PathBuf> {
    files::canonical(env::current_exe()?)
}

/// The id of the process that started this one, which we do not ask for here.
pub fn parent_id() -> Option<u32> {
    None
}

/// Ends a process at once, even a frozen one.
pub fn kill(id: u32) -> io::Result<()> {
    let process = open_process(id, PROCESS_TERMINATE)?;
    // SAFETY: the process is open.
    checked(unsafe { TerminateProcess(process.as_raw_handle(), 1) })
}

/// Runs `command`, and ends with its status. It returns only when that fails.
pub fn replace_with(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// Starts a program that outlives this process and its console, and holds none of the files that we
/// inherited.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    for number in (4..HIGHEST_INHERITED_HANDLE).step_by(4) {
        // SAFETY: this changes one flag, and fails for a number that is no handle.
        unsafe {
            SetHandleInformation(ptr::without_provenance_mut(number), HANDLE_FLAG_INHERIT, 0)
        };
    }
    // With a hidden console of its own, the programs that it starts open no window.
    let alone = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    let left_job = command
        .creation_flags(alone | CREATE_BREAKAWAY_FROM_JOB)
        .spawn();
    left_job.or_else(|_| command.creation_flags(alone).spawn())
}

/// Closes standard error, and makes `file` take its place.
pub fn redirect_stderr(file: File) -> io::Result<()> {
    // SAFETY: `std` looks standard error up for each write, so nothing holds the old handle.
    unsafe {
        let old = GetStdHandle(STD_ERROR_HANDLE);
        checked(SetStdHandle(STD_ERROR_HANDLE, file.into_raw_handle()))?;
        CloseHandle(old);
    }
    Ok(())
}

/// Does nothing: there is no such limit.
pub fn lift_open_file_limit() {}

/// Does nothing: the system's allocator gives large blocks back by itself.
pub fn release_free_memory() {}
