//! Changes to files, all worked out before the first is made, so that a failure leaves nothing half
//! done.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{self, MAX_SETTINGS_BYTES};
use crate::git::{Git, GitError};
use crate::{Checkout, FileError};

/// The changes that one command makes, and what to tell the user about them.
#[derive(Debug, Default)]
pub struct Plan {
    /// In the order in which they are made.
    pub changes: Vec<Change>,
    /// What the user should know, though nothing is wrong.
    pub notices: Vec<String>,
    /// What the user should mend.
    pub warnings: Vec<String>,
    /// The names of directories that go, with those beneath them, when a removal empties them.
    pub tidied_directories: Vec<&'static str>,
}

/// What is to become of one file.
#[derive(Debug)]
pub struct Change {
    /// The file.
    pub path: PathBuf,
    /// What happens to it.
    pub edit: Edit,
}

/// What a change does.
#[derive(Debug, PartialEq, Eq)]
pub enum Edit {
    /// The file is already right.
    Keep,
    /// The file gets these contents.
    Write(String),
    /// The file goes.
    Remove,
}

impl Change {
    /// The change that removes a file.
    pub fn removal(path: PathBuf) -> Self {
        Self {
            path,
            edit: Edit::Remove,
        }
    }

    /// The change from the `old` contents, if the file has any, to the `new`.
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
    /// Adds another plan after this one.
    pub fn append(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.notices.extend(other.notices);
        self.warnings.extend(other.warnings);
        self.tidied_directories.extend(other.tidied_directories);
    }

    /// The changes that would alter a file.
    pub fn pending(&self) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(|change| change.edit != Edit::Keep)
    }

    /// The files that the team needs but that `git add` would pass over.
    pub fn ignored_by_git(&self, checkout: &Checkout) -> Result<Vec<String>, GitError> {
        let kept = self.changes.iter().filter(|change| match change.edit {
            Edit::Keep => change.path.exists(),
            Edit::Write(_) => true,
            Edit::Remove => false,
        });
        let paths =
            kept.filter_map(|change| change.path.strip_prefix(&checkout.root).ok()?.to_str());
        let command = ["check-ignore", "--"].into_iter().chain(paths);
        let ignored = Git::new(&checkout.root)
            .text_if_found(command)?
            .unwrap_or_default();
        Ok(ignored.lines().map(str::to_owned).collect())
    }

    /// Makes the changes, and stops at the first that fails.
    pub fn apply(&self) -> Result<(), FileError> {
        self.changes.iter().try_for_each(|Change { path, edit }| {
            let done = match edit {
                Edit::Keep => Ok(()),
                Edit::Write(contents) => files::write_atomic(path, contents),
                Edit::Remove => {
                    fs::remove_file(path).map(|()| self.remove_emptied_directories(path))
                }
            };
            done.map_err(|cause| FileError::Unwritable {
                path: path.clone(),
                cause,
            })
        })
    }

    fn remove_emptied_directories(&self, file: &Path) {
        let is_tidied = |directory: &Path| {
            let mut names = self.tidied_directories.iter();
            names.any(|name| directory.ends_with(name))
        };
        for directory in file.ancestors().skip(1) {
            if !directory.ancestors().any(is_tidied) || fs::remove_dir(directory).is_err() {
                break;
            }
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
