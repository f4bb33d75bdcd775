//! A link to the hook in `~/.local/bin`, where every hook entry looks. It serves an install prefix,
//! such as nvm's or a virtualenv's, that is only on the `PATH` of the user's shell.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use scout_agents::setup::health::{shell, stdout};
use scout_agents::setup::hook_command;
use scout_proto::layout::HOOK_BINARY;
use scout_repo::FileError;
use scout_sys::PathExt;
use scout_sys::{files, process};

const LINK_DIRECTORY: &str = ".local/bin";
/// The `PATH` of an agent that a launcher or an editor started.
const BARE_PATH: &str = "/usr/bin:/bin";
const COMMAND_LINE_BINARY: &str = "frontier-scout";

/// The hook that an agent finds when it has none of the user's `PATH`.
pub(crate) fn found_without_path() -> Option<PathBuf> {
    let script = format!(
        "{}; command -v {HOOK_BINARY}",
        hook_command::path_assignment()
    );
    let found = stdout(shell(&script).env("PATH", BARE_PATH), "");
    found.ok().map(PathBuf::from)
}

/// The hook that was installed with this program.
pub(crate) fn own_hook() -> Option<PathBuf> {
    files::canonical(process::own_program().ok()?.with_file_name(HOOK_BINARY)).ok()
}

/// None on Windows, where every program gets the user's `PATH`.
fn link_path() -> Option<PathBuf> {
    let home = env::home_dir().filter(|_| !cfg!(windows))?;
    Some(home.join(LINK_DIRECTORY).join(HOOK_BINARY))
}

/// An installer that links the hook there, as pipx does, links the command line beside it.
fn is_our_link(link: &Path) -> bool {
    let command_line = link.with_file_name(COMMAND_LINE_BINARY);
    link.is_symlink() && command_line.symlink_metadata().is_err()
}

/// Makes or renews the link, unless an agent finds the hook anyway. Gives the link if it made one.
pub fn create() -> Result<Option<PathBuf>, FileError> {
    let (Some(hook), Some(link)) = (own_hook(), link_path()) else {
        return Ok(None);
    };
    let is_needed = if is_our_link(&link) {
        link.canonical().ok().as_ref() != Some(&hook)
    } else {
        link.symlink_metadata().is_err() && found_without_path().is_none()
    };
    if !is_needed {
        return Ok(None);
    }
    match replace(&link, &hook) {
        Ok(()) => Ok(Some(link)),
        Err(cause) => Err(FileError::Unwritable { path: link, cause }),
    }
}

fn replace(link: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(link.parent().unwrap_or(link))?;
    if link.is_symlink() {
        fs::remove_file(link)?;
    }
    files::symlink(target, link)
}

/// Removes the link that [`create`] made, and gives it.
pub fn remove() -> Result<Option<PathBuf>, FileError> {
    let Some(link) = link_path().filter(|link| is_our_link(link)) else {
        return Ok(None);
    };
    match fs::remove_file(&link) {
        Ok(()) => Ok(Some(link)),
        Err(cause) => Err(FileError::Unwritable { path: link, cause }),
    }
}
