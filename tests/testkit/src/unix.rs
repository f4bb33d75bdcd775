//! What a sandbox is made of on Linux and macOS.

use std::path::{Path, PathBuf};
use std::process::Command;

use scout_sys::PathExt;
use tempfile::TempDir;

use crate::{Sandbox, binaries};

pub(crate) fn scratch() -> TempDir {
    // Not `TMPDIR`, which on macOS is too long for a socket address.
    TempDir::with_prefix_in("scout-test-", "/tmp").unwrap()
}

/// The path of a directory, as an agent would give it.
pub(crate) fn spelling(directory: &Path) -> PathBuf {
    directory.canonical().unwrap()
}

/// Fills a new sandbox, whose directories exist.
pub(crate) fn set_up(sandbox: &Sandbox) {
    sandbox.git(&["init", "-q", "-b", "main"]);
}

/// Tells a program who and where it is, and where the system's tools are.
pub(crate) fn set_environment(command: &mut Command, sandbox: &Sandbox) {
    let (ours, tools) = (binaries(), sandbox.tools());
    let path = format!("{}:{}:/usr/bin:/bin", ours.display(), tools.display());
    command
        .env("PATH", path)
        .env("HOME", &sandbox.home)
        .env("USER", "dev");
}
