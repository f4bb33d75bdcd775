//! The state of a working tree: its commit, and a mark for each file that the commit does not vouch for.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use jiff::Timestamp;
use scout_proto::layout::STATE_DIR;
use scout_proto::{Checkout, PathClass, Scope, files};
use scout_verifier::git::Git;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::history::Position;
use crate::log::safe;
use crate::stamp::{CLOCK_STEP, Stamp};

/// Beyond these, a file counts as changed whenever it was written, even with the same bytes.
const MAX_HASHED_FILES: usize = 256;
const MAX_HASHED_BYTES: u64 = 1 << 20;
/// The most entries looked at in one protected directory that git ignores.
const MAX_WALKED: usize = 10_000;

const WORKTREES_DIR: &str = ".claude/worktrees";
const GIT_CONFIG: &str = ".git/config";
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

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub(super) root: PathBuf,
    pub(super) taken: Timestamp,
    pub(super) position: Position,
    /// By name as it is shown: redacted and printable.
    pub(super) marks: BTreeMap<String, Mark>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Mark {
    /// None for a file that was deleted.
    pub(super) stamp: Option<Stamp>,
    digest: Option<String>,
    /// An unfinished merge put the file there.
    pub(super) is_merged_in: bool,
}

impl Mark {
    pub(super) fn of(file: &Path) -> Self {
        Self { stamp: file.symlink_metadata().ok().as_ref().map(Stamp::of), ..Self::default() }
    }

    pub(super) fn with_digest(self, file: &Path, name: &str) -> Self {
        let contents = files::read_limited(file, MAX_HASHED_BYTES).ok();
        let contents = contents.map(|bytes| if name == GIT_CONFIG { without_branch_sections(&bytes) } else { bytes });
        Self { digest: contents.map(|bytes| format!("{:x}", Sha256::digest(bytes))), ..self }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let contents = |mark: &Self| Some((mark.digest.clone()?, mark.stamp?.mode));
        self.stamp == other.stamp || contents(self).is_some_and(|ours| Some(ours) == contents(other))
    }
}

impl Snapshot {
    pub(super) fn take(checkout: &Checkout, scope: &Scope, earlier: Option<&Self>) -> io::Result<Self> {
        let (root, taken) = (&checkout.root, Timestamp::now());
        let mut survey = Survey { scope, found: Vec::new() };
        let position = thread::scope(|threads| {
            let position = threads.spawn(|| Position::of(root));
            survey.add_status(checkout, Path::new(""))?;
            position.join().map_err(|_| io::Error::other("cannot read the reflog"))
        })?;
        for control in GIT_CONTROLS {
            survey.add_tree(&checkout.common_dir.join(control), &Path::new(".git").join(control));
        }
        let mut found = survey.found;
        found.sort_by_key(|file| file.standing);
        let mut budget = MAX_HASHED_FILES;
        let mut marks = BTreeMap::new();
        for Found { file, name, standing, is_merged_in } in found {
            let mut mark = Mark::of(&file);
            match earlier.and_then(|earlier| earlier.marks.get(&name)).filter(|known| known.stamp == mark.stamp) {
                Some(known) => mark = known.clone(),
                None if standing != Standing::Allowed && budget > 0 => {
                    (mark, budget) = (mark.with_digest(&file, &name), budget - 1)
                }
                None => {}
            }
            marks.insert(name, Mark { is_merged_in, ..mark });
        }
        // After this wait, the next write to any of them gives a new stamp.
        let now = Timestamp::now();
        if marks.values().filter_map(|mark| mark.stamp).any(|stamp| !stamp.was_settled_at(now)) {
            thread::sleep(CLOCK_STEP);
        }
        Ok(Self { root: root.clone(), taken, position, marks })
    }
}

pub(super) fn name_of(path: &[u8]) -> String {
    safe(&scout_proto::text::printable(path))
}

/// In the order in which files are worth hashing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Protected,
    OutOfScope,
    Allowed,
}

struct Found {
    file: PathBuf,
    name: String,
    standing: Standing,
    is_merged_in: bool,
}

struct Survey<'a> {
    scope: &'a Scope,
    found: Vec<Found>,
}

impl Survey<'_> {
    /// Adds what `git status` lists in a checkout that lies at `prefix`, and in the repositories nested in it.
    fn add_status(&mut self, checkout: &Checkout, prefix: &Path) -> io::Result<()> {
        const STATUS: &str =
            "status --porcelain -z --no-renames --untracked-files=all --ignored=matching --ignore-submodules=none";
        let listing = Git::new(&checkout.root).run(STATUS.split(' ')).map_err(io::Error::other)?;
        let is_merging = checkout.git_dir.join("MERGE_HEAD").exists();
        for entry in listing.split(|byte| *byte == 0) {
            let [index, tree, _, listed @ ..] = entry else { continue };
            let listed = Path::new(OsStr::from_bytes(listed.strip_suffix(b"/").unwrap_or(listed)));
            let (file, path) = (checkout.root.join(listed), prefix.join(listed));
            if is_not_the_projects(&path) {
                continue;
            }
            if *index == b'!' {
                let beneath = path.join("x");
                let is_directory = entry.ends_with(b"/");
                if self.standing(if is_directory { &beneath } else { &path }) == Standing::Protected {
                    self.add_tree(&file, &path);
                }
            } else if let Some(nested) = nested_checkout(&file) {
                self.add_status(&nested, &path)?;
            } else {
                let is_conflict = matches!([index, tree], [b'U', _] | [_, b'U'] | [b'A', b'A'] | [b'D', b'D']);
                self.add(file, &path, is_merging && (*tree == b' ' || is_conflict));
            }
        }
        Ok(())
    }

    /// Adds a file that git does not track, or the files in such a directory.
    fn add_tree(&mut self, top: &Path, path: &Path) {
        let mut pending = vec![(top.to_owned(), path.to_owned())];
        for _ in 0..MAX_WALKED {
            let Some((file, path)) = pending.pop() else { break };
            match file.symlink_metadata() {
                _ if is_not_the_projects(&path) || is_build_output(&path) => {}
                Ok(metadata) if metadata.is_dir() => {
                    let entries = fs::read_dir(&file).into_iter().flatten().flatten();
                    pending.extend(entries.map(|entry| (entry.path(), path.join(entry.file_name()))));
                }
                Ok(_) => self.add(file, &path, false),
                Err(_) => {}
            }
        }
    }

    fn add(&mut self, file: PathBuf, path: &Path, is_merged_in: bool) {
        let name = name_of(path.as_os_str().as_bytes());
        self.found.push(Found { file, name, standing: self.standing(path), is_merged_in });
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
    Checkout::discover(directory).ok().filter(|checkout| checkout.root == directory)
}

/// Our journal changes with every call, and a worktree has a snapshot of its own.
fn is_not_the_projects(path: &Path) -> bool {
    path.starts_with(STATE_DIR) || path.starts_with(WORKTREES_DIR)
}

fn is_build_output(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    Scope::always_protected(bytes).is_none()
        && (BUILD_ENDINGS.iter().any(|ending| bytes.ends_with(ending.as_bytes()))
            || path.iter().any(|part| BUILD_DIRECTORIES.iter().any(|name| part == *name)))
}

/// Git notes a branch's upstream in its config on an ordinary switch or push.
fn without_branch_sections(config: &[u8]) -> Vec<u8> {
    let mut in_branch = false;
    let lines = config.split_inclusive(|byte| *byte == b'\n').filter(|line| {
        let line = line.trim_ascii();
        if line.starts_with(b"[") {
            in_branch =
                line.starts_with(b"[branch \"") && line.iter().position(|byte| *byte == b']') == Some(line.len() - 1);
        }
        !in_branch
    });
    lines.flatten().copied().collect()
}
