//! The daemon's log, which is its standard error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use scout_proto::state;
use scout_redact::shown;
use scout_sys::{files, process};

/// A larger log is emptied when the next daemon starts.
const KEEP_BYTES: u64 = 1 << 20;

pub(crate) fn note(message: impl Display) {
    writeln!(
        io::stderr(),
        "{:.0} {}",
        jiff::Timestamp::now(),
        shown(message.to_string())
    )
    .ok();
}

/// Points standard error at the log file, or at nothing when there is no place for one.
pub(crate) fn redirect(name: &str) -> io::Result<Option<PathBuf>> {
    let (file, path) = match open(name) {
        Some((file, path)) => (file, Some(path)),
        None => (File::options().write(true).open(files::NULL_DEVICE)?, None),
    };
    process::redirect_stderr(file)?;
    Ok(path)
}

/// A private directory under the user's state path, made if need be.
pub(crate) fn state_directory(name: &str) -> io::Result<PathBuf> {
    let ours = state::directory().ok_or_else(|| io::Error::other("there is no home directory"))?;
    let directory = ours.join(name);
    state::create_private(&directory)?;
    Ok(directory)
}

fn open(name: &str) -> Option<(File, PathBuf)> {
    let path = state_directory("logs").ok()?.join(format!("{name}.log"));
    if path.metadata().is_ok_and(|found| found.len() > KEEP_BYTES) {
        File::create(&path).ok()?;
    }
    let file = File::options().create(true).append(true).open(&path).ok()?;
    Some((file, path))
}
