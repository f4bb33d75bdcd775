//! Changes to files, all worked out before the first is made, so that a failure leaves nothing half done.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{self, MAX_SETTINGS_BYTES};
use crate::git::Git;
use crate::{Checkout, FileError};

#[derive(Debug, Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// What the user should know, though nothing is wrong.
    pub notices: Vec<String>,
    pub warnings: Vec<String>,
    /// When this replaces release 2.2.0: the tracked files that only its reading of the allowed globs took in.
    pub no_longer_in_scope: Vec<Vec<u8>>,
}

#[derive(Debug)]
pub struct Change {
    pub path: PathBuf,
    pub edit: Edit,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Edit {
    Keep,
    Write(String),
    Remove,
}

impl Change {
    pub fn removal(path: PathBuf) -> Self {
        Self {
            path,
            edit: Edit::Remove,
        }
    }

    pub fn from_to(path: PathBuf, old: Option<&str>, new: String) -> Self {
        Self {
            path,
            edit: if old == Some(&new) {
                Edit::Keep
            } else {
                Edit::Write(new)
            },
        }
    }
}

impl From<Change> for Plan {
    fn from(change: Change) -> Self {
        Self {
            changes: vec![change],
            ..Self::default()
        }
    }
}

impl Plan {
    /// The changes that would alter a file.
    pub fn pending(&self) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(|change| change.edit != Edit::Keep)
    }

    /// The files that the team needs but that `git add` would pass over.
    pub fn ignored_by_git(&self, checkout: &Checkout) -> Vec<String> {
        let kept = self
            .changes
            .iter()
            .filter(|change| change.edit != Edit::Remove);
        let paths =
            kept.filter_map(|change| change.path.strip_prefix(&checkout.root).ok()?.to_str());
        let ignored =
            Git::new(&checkout.root).text(["check-ignore", "--"].into_iter().chain(paths));
        ignored
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    pub fn apply(&self) -> Result<(), FileError> {
        self.changes.iter().try_for_each(|Change { path, edit }| {
            let done = match edit {
                Edit::Keep => Ok(()),
                Edit::Write(contents) => files::write_atomic(path, contents),
                Edit::Remove => fs::remove_file(path).map(|()| remove_emptied_directories(path)),
            };
            done.map_err(|cause| FileError::Unwritable {
                path: path.clone(),
                cause,
            })
        })
    }
}

/// Only the directories that exist to hold files such as ours.
fn remove_emptied_directories(file: &Path) {
    let may_go = |directory: &Path| {
        [
            ".claude",
            ".claude/hooks",
            "__pycache__",
            ".github",
            ".github/workflows",
        ]
        .iter()
        .any(|name| directory.ends_with(name))
    };
    for directory in file.ancestors().skip(1) {
        if !may_go(directory) || fs::remove_dir(directory).is_err() {
            break;
        }
    }
}

/// The text of a file that may not exist.
pub fn read_if_present(path: &Path) -> Result<Option<String>, FileError> {
    let as_text = |bytes| {
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8; save it as UTF-8"))
    };
    match files::read_limited(path, MAX_SETTINGS_BYTES).and_then(as_text) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(FileError::Unreadable {
            path: path.to_owned(),
            cause,
        }),
    }
}
