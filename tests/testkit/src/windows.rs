//! What a sandbox is made of on Windows. Nothing here needs git, which Wine lacks.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use scout_sys::PathExt;
use tempfile::TempDir;

use crate::{Sandbox, binaries};

const TEMP_UNDER_HOME: &str = r"AppData\Local\Temp";

pub(crate) fn scratch() -> TempDir {
    TempDir::with_prefix("scout-test-").unwrap()
}

/// The path of a directory, as an agent would give it.
pub(crate) fn spelling(directory: &Path) -> PathBuf {
    let whole = directory.canonical().unwrap();
    whole.to_str().unwrap().replace('/', "\\").into()
}

/// Fills a new sandbox, whose directories exist.
pub(crate) fn set_up(sandbox: &Sandbox) {
    sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
    fs::create_dir_all(sandbox.home.join(TEMP_UNDER_HOME)).unwrap();
}

/// Tells a program who and where it is.
pub(crate) fn set_environment(command: &mut Command, sandbox: &Sandbox) {
    command
        .env("PATH", binaries())
        .env("SystemRoot", env::var_os("SystemRoot").unwrap())
        .env("USERPROFILE", &sandbox.home)
        .env("USERNAME", "dev")
        .envs(["TEMP", "TMP"].map(|name| (name, sandbox.home.join(TEMP_UNDER_HOME))));
}
