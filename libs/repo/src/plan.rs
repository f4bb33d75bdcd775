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
    pub changes: Vec<Change>,
    /// What the user should know, though nothing is wrong.
    pub notices: Vec<String>,
    pub warnings: Vec<String>,
    /// The files among the changes that guard as they are.
    pub earlier_forms: Vec<EarlierForm>,
    /// The names of directories that go, with those beneath them, when a removal empties them.
    pub tidied_directories: Vec<&'static str>,
    /// Whether this replaces what release 2.2.0 compiled.
    pub replaces_python_release: bool,
    /// When this replaces release 2.2.0: the tracked files that only its reading of the allowed
    /// globs took in.
    pub no_longer_in_scope: Vec<Vec<u8>>,
}

/// A file that is as an earlier release compiled it from the same policy, which is no drift.
#[derive(Debug)]
pub struct EarlierForm {
    pub path: PathBuf,
    /// Why it is worth compiling again.
    pub drawback: &'static str,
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
    /// Adds another plan after this one.
    pub fn append(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.notices.extend(other.notices);
        self.warnings.extend(other.warnings);
        self.earlier_forms.extend(other.earlier_forms);
        self.tidied_directories.extend(other.tidied_directories);
        self.replaces_python_release |= other.replaces_python_release;
        self.no_longer_in_scope.extend(other.no_longer_in_scope);
    }

    /// The pending changes to files that no release would have left as they are.
    pub fn drift(&self) -> impl Iterator<Item = &Change> {
        self.pending()
            .filter(|change| self.earlier_forms.iter().all(|it| it.path != change.path))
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
