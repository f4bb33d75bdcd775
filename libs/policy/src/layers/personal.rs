//! Adding and removing one person's rules.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use scout_repo::files;

use super::{Layer, LayerPath, Layers, edit};
use crate::{Key, LoadedPolicy, PolicyError};

/// The lists in which a personal file allows something.
pub const ALLOWING_KEYS: [Key; 5] = [
    Key::AllowedShellCommands,
    Key::AllowedTools,
    Key::ReadableGlobs,
    Key::McpServerAllowlist,
    Key::AllowedHosts,
];

const NO_RULES: &str = "{\n  \"version\": 1\n}\n";

/// Why a personal file was left as it was.
#[derive(Debug, thiserror::Error)]
pub enum PersonalError {
    /// The file is broken, or would be with the new rule.
    #[error("the personal rules were not changed")]
    Invalid(#[from] PolicyError),
    /// The file at `path` cannot be written.
    #[error("cannot write `{}`: {cause}", path.display())]
    #[expect(missing_docs, reason = "the comment above covers the fields")]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// Adds the rules that the file does not have yet, all or none. It says how many that were.
pub fn add(path: &Path, rules: &[(Key, String)]) -> Result<usize, PersonalError> {
    let mut added = Vec::new();
    rewrite(path, |saved| {
        for rule in rules {
            if !saved.policy().lists(rule.0, &rule.1) && !added.contains(rule) {
                added.push(rule.clone());
            }
        }
        edit::with_items(saved.source(), added.iter().cloned())
    })?;
    Ok(added.len())
}

/// Takes these rules out of the file.
pub fn remove(path: &Path, rules: &[(Key, String)]) -> Result<(), PersonalError> {
    rewrite(path, |saved| {
        let mut text = saved.source().to_owned();
        for (key, item) in rules {
            text = edit::without_item(&text, *key, item);
        }
        text
    })
}

/// The rules that are saved at `path`. A file that is not there has none.
pub fn read(path: &Path) -> Result<LoadedPolicy, PolicyError> {
    let layers = Layers::read(&[LayerPath::optional(Layer::Personal, path.to_owned())])?;
    match layers.files().next() {
        Some(file) => Ok(file.loaded.clone()),
        None => LoadedPolicy::parse_as(Layer::Personal, NO_RULES.as_bytes()),
    }
}

/// Holds a lock meanwhile, so that two commands at once lose no rule.
fn rewrite(path: &Path, change: impl FnOnce(&LoadedPolicy) -> String) -> Result<(), PersonalError> {
    let unwritable = |cause| PersonalError::Unwritable {
        path: path.to_owned(),
        cause,
    };
    let _lock = lock_directory_of(path).map_err(unwritable)?;
    let saved = read(path)?;
    let text = change(&saved);
    if text == saved.source() {
        return Ok(());
    }
    Layers::default().add(Layer::Personal, path, text.as_bytes())?;
    files::write_atomic(path, text).map_err(unwritable)
}

fn lock_directory_of(path: &Path) -> io::Result<File> {
    let directory = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(directory)?;
    let lock = scout_sys::files::open_to_lock(directory)?;
    lock.lock()?;
    Ok(lock)
}
