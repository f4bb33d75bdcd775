//! Finds the files that the last commit does not vouch for: the dirty ones, and the protected ones that git ignores.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use scout_proto::layout::STATE_DIR;
use scout_proto::{Checkout, PathClass, Scope};
use scout_verifier::git::Git;

use crate::log::safe;

/// The most entries looked at in one protected directory that git ignores.
const MAX_WALKED: usize = 10_000;

const WORKTREES_DIR: &str = ".claude/worktrees";
/// The parts of git's own directory that make it run programs or overlook files.
const GIT_CONTROLS: [&str; 3] = ["config", "hooks", "info/exclude"];

/// Ignored files that tools leave beside sources, in protected directories too.
const BUILD_DIRECTORIES: [&str; 12] = [
    ".gradle",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".terraform",
    ".venv",
    "__pycache__",
    "build",
    "dist",
    "node_modules",
    "obj",
    "target",
];
const BUILD_ENDINGS: [&str; 6] = [".DS_Store", ".class", ".log", ".o", ".pyc", ".swp"];

/// A path as it is stored and shown: redacted and printable.
pub(super) fn name_of(path: &[u8]) -> String {
    safe(&scout_proto::text::printable(path))
}

/// In the order in which files are worth hashing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Protected,
    OutOfScope,
    Allowed,
}

pub(super) struct Found {
    pub(super) file: PathBuf,
    pub(super) name: String,
    pub(super) standing: Standing,
    pub(super) is_merged_in: bool,
}

pub(super) fn of(checkout: &Checkout, scope: &Scope) -> io::Result<Vec<Found>> {
    let mut survey = Survey {
        scope,
        found: Vec::new(),
    };
    survey.add_status(checkout, Path::new(""))?;
    for control in GIT_CONTROLS {
        survey.add_tree(
            &checkout.common_dir.join(control),
            &Path::new(".git").join(control),
        );
    }
    Ok(survey.found)
}

struct Survey<'a> {
    scope: &'a Scope,
    found: Vec<Found>,
}

impl Survey<'_> {
    /// Adds what `git status` lists in a checkout that lies at `prefix`, and in the repositories nested in it.
    fn add_status(&mut self, checkout: &Checkout, prefix: &Path) -> io::Result<()> {
        const STATUS: &str = "status --porcelain -z --no-renames --untracked-files=all --ignored=matching --ignore-submodules=none";
        let listing = Git::new(&checkout.root)
            .run(STATUS.split(' '))
            .map_err(io::Error::other)?;
        let is_merging = checkout.git_dir.join("MERGE_HEAD").exists();
        for entry in listing.split(|byte| *byte == 0) {
            let [index, tree, _, listed @ ..] = entry else {
                continue;
            };
            let listed = Path::new(OsStr::from_bytes(
                listed.strip_suffix(b"/").unwrap_or(listed),
            ));
            let (file, path) = (checkout.root.join(listed), prefix.join(listed));
            if is_not_the_projects(&path) {
                continue;
            }
            if *index == b'!' {
                let beneath = path.join("x");
                let is_directory = entry.ends_with(b"/");
                if self.standing(if is_directory { &beneath } else { &path }) == Standing::Protected
                {
                    self.add_tree(&file, &path);
                }
            } else if let Some(nested) = nested_checkout(&file) {
                self.add_status(&nested, &path)?;
            } else {
                let is_conflict = matches!(
                    [index, tree],
                    [b'U', _] | [_, b'U'] | [b'A', b'A'] | [b'D', b'D']
                );
                self.add(file, &path, is_merging && (*tree == b' ' || is_conflict));
            }
        }
        Ok(())
    }

    /// Adds a file that git does not track, or the files in such a directory.
    fn add_tree(&mut self, top: &Path, path: &Path) {
        let mut pending = vec![(top.to_owned(), path.to_owned())];
        for _ in 0..MAX_WALKED {
            let Some((file, path)) = pending.pop() else {
                break;
            };
            match file.symlink_metadata() {
                _ if is_not_the_projects(&path) || is_build_output(&path) => {}
                Ok(metadata) if metadata.is_dir() => {
                    let entries = fs::read_dir(&file).into_iter().flatten().flatten();
                    pending
                        .extend(entries.map(|entry| (entry.path(), path.join(entry.file_name()))));
                }
                Ok(_) => self.add(file, &path, false),
                Err(_) => {}
            }
        }
    }

    fn add(&mut self, file: PathBuf, path: &Path, is_merged_in: bool) {
        let name = name_of(path.as_os_str().as_bytes());
        self.found.push(Found {
            file,
            name,
            standing: self.standing(path),
            is_merged_in,
        });
    }

    fn standing(&self, path: &Path) -> Standing {
        match self.scope.classify(path.as_os_str().as_bytes()) {
            PathClass::Protected(_) => Standing::Protected,
            PathClass::OutOfScope => Standing::OutOfScope,
            PathClass::Allowed(_) => Standing::Allowed,
        }
    }
}

fn nested_checkout(directory: &Path) -> Option<Checkout> {
    directory.join(".git").symlink_metadata().ok()?;
    Checkout::discover(directory)
        .ok()
        .filter(|checkout| checkout.root == directory)
}

/// Our journal changes with every call, and a worktree has a snapshot of its own.
fn is_not_the_projects(path: &Path) -> bool {
    path.starts_with(STATE_DIR) || path.starts_with(WORKTREES_DIR)
}

fn is_build_output(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    Scope::always_protected(bytes).is_none()
        && (BUILD_ENDINGS
            .iter()
            .any(|ending| bytes.ends_with(ending.as_bytes()))
            || path
                .iter()
                .any(|part| BUILD_DIRECTORIES.iter().any(|name| part == *name)))
}
