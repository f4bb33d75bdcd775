//! Finds and spoils what the programs keep of sessions.

use std::fs;
use std::path::{Path, PathBuf};

use scout_testkit::Sandbox;

fn entries_under(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let with_inner = |path: PathBuf| [entries_under(&path), vec![path]].concat();
    entries.map(|it| it.path()).flat_map(with_inner).collect()
}

/// The files and directories of all sessions whose names end so.
pub(crate) fn session_files(sandbox: &Sandbox, ending: &str) -> Vec<PathBuf> {
    let mut files = entries_under(&sandbox.state().join("sessions"));
    files.retain(|file| file.to_str().unwrap().ends_with(ending));
    assert!(!files.is_empty(), "no file ends with {ending}");
    files
}

pub(crate) fn tear(sandbox: &Sandbox, ending: &str) {
    for file in session_files(sandbox, ending) {
        fs::write(file, "{\"tr").unwrap();
    }
}
