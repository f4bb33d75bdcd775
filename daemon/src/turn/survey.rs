//! Finds the files that the last commit does not vouch for: the dirty ones, and those that git
//! ignores or overlooks.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use scout_policy::{Effective, PathClass};
use scout_proto::layout::STATE_DIR;
use scout_repo::Checkout;
use scout_sys::OsBytes;

use super::by_name::{ByName, Names};
use super::ignored::{self, is_build_output};
use super::listing::{self, StatusLine};
use super::mark::{is_agents_own, repository_at};
use super::merging;
use super::name::name_of;

/// The most entries looked at in one protected directory that git ignores.
const MAX_WALKED: usize = 10_000;

/// The parts of git's own directory that make it run programs or overlook files.
const GIT_CONTROLS: [&str; 3] = ["config", "hooks", "info/exclude"];

/// What the policy says of a file, in the order in which files are worth hashing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Protection {
    Protected,
    OutOfScope,
    Allowed,
}

/// Why a file is in the survey.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Dirty,
    /// It is staged or in conflict while a merge or the like is unfinished.
    Merge,
    /// Git was told not to look at it, so it may well be clean.
    Overlooked,
}

pub(super) struct Found {
    pub(super) file: PathBuf,
    pub(super) name: String,
    pub(super) protection: Protection,
    pub(super) origin: Origin,
}

/// The files that get a mark, and the rest by name. `earlier` only saves time.
pub(super) fn of(
    checkout: &Checkout,
    policy: &Effective,
    earlier: Option<&ByName>,
) -> io::Result<(Vec<Found>, ByName)> {
    let mut survey = Survey {
        root: &checkout.root,
        policy,
        found: Vec::new(),
    };
    let status = survey.add_overlooked(checkout, Path::new(""))?;
    let [untracked, modified, deleted] = survey.sort_out(checkout, Path::new(""), &status)?;
    let (untracked, marked) = Names::gather(&untracked, earlier.map(|it| &it.untracked));
    marked
        .iter()
        .for_each(|path| survey.add_untracked(as_path(path)));
    let mut gather_tracked = |files: &[&[u8]], earlier| {
        let (names, marked) = Names::gather(files, earlier);
        marked
            .iter()
            .for_each(|path| survey.add(as_path(path), Origin::Dirty));
        names
    };
    let by_name = ByName {
        untracked,
        modified: gather_tracked(&modified, earlier.map(|it| &it.modified)),
        deleted: gather_tracked(&deleted, earlier.map(|it| &it.deleted)),
    };
    for control in GIT_CONTROLS {
        survey.add_tree(
            &checkout.common_dir.join(control),
            &Path::new(".git").join(control),
        );
    }
    Ok((survey.found, by_name))
}

struct Survey<'a> {
    root: &'a Path,
    policy: &'a Effective,
    found: Vec<Found>,
}

impl Survey<'_> {
    /// Adds what git's status leaves out of a checkout that lies at `prefix`, and gives that status.
    fn add_overlooked(&mut self, checkout: &Checkout, prefix: &Path) -> io::Result<Vec<u8>> {
        let (status, overlooked) = thread::scope(|threads| {
            let overlooked = threads.spawn(|| listing::overlooked(checkout));
            (listing::status(&checkout.root), overlooked.join())
        });
        let status = status?;
        let overlooked = overlooked.map_err(|_| io::Error::other("cannot read the index"))??;
        for path in overlooked.files {
            self.add(&prefix.join(path), Origin::Overlooked);
        }
        for path in overlooked.repositories {
            self.add(&prefix.join(path), Origin::Dirty);
        }
        Ok(status)
    }

    /// Adds what the status lists, but for the plain files: it gives those that are untracked,
    /// modified and deleted.
    fn sort_out<'s>(
        &mut self,
        checkout: &Checkout,
        prefix: &Path,
        status: &'s [u8],
    ) -> io::Result<[Vec<&'s [u8]>; 3]> {
        let [mut untracked, mut modified, mut deleted] = [const { Vec::new() }; 3];
        let (is_merging, mut ignored) = (merging::is_unfinished(checkout), Vec::new());
        for entry in listing::entries(status, is_merging) {
            match entry {
                StatusLine::Ignored(listed) => {
                    let path = prefix.join(as_path(listed));
                    let judged = if listed.ends_with(b"/") {
                        path.join("x")
                    } else {
                        path.clone()
                    };
                    if self.protection(&judged) == Protection::Protected {
                        self.add_tree(&self.root.join(&path), &path);
                    }
                    if listed.ends_with(b"/") {
                        ignored.push(path);
                    }
                }
                StatusLine::Untracked(listed) if listed.ends_with(b"/") => {
                    self.add_untracked_repository(checkout, &prefix.join(as_path(listed)))?;
                }
                StatusLine::Untracked(path) => untracked.push(path),
                StatusLine::Modified(path) => modified.push(path),
                StatusLine::Deleted(path) => deleted.push(path),
                StatusLine::Tracked {
                    path,
                    is_in_index,
                    is_dirty_inside_only,
                } => {
                    let path = prefix.join(as_path(path));
                    if let Some(submodule) = repository_at(&self.root.join(&path)) {
                        self.add_nested(&submodule, &path)?;
                    }
                    if is_merging && is_in_index {
                        self.add(&path, Origin::Merge);
                    } else if !is_dirty_inside_only {
                        self.add(&path, Origin::Dirty);
                    }
                }
            }
        }
        for path in ignored::protected_files_in(self.root, ignored, self.policy) {
            self.add_untracked(&path);
        }
        Ok([untracked, modified, deleted])
    }

    fn add_untracked_repository(&mut self, outer: &Checkout, path: &Path) -> io::Result<()> {
        if is_not_the_projects(path) {
            return Ok(());
        }
        let nested = repository_at(&self.root.join(path));
        if nested
            .as_ref()
            .is_none_or(|nested| nested.common_dir != outer.common_dir)
        {
            // Where its commit may move freely, its coming still counts: it hides what is committed
            // in it.
            if self.protection(&path.join("x")) == Protection::Allowed {
                self.add(&path.join(".git"), Origin::Dirty);
            } else {
                self.add(path, Origin::Dirty);
            }
        }
        nested.map_or(Ok(()), |nested| self.add_nested(&nested, path))
    }

    fn add_nested(&mut self, nested: &Checkout, prefix: &Path) -> io::Result<()> {
        let status = self.add_overlooked(nested, prefix)?;
        let [untracked, modified, deleted] = self.sort_out(nested, prefix, &status)?;
        for path in untracked {
            self.add_untracked(&prefix.join(as_path(path)));
        }
        for path in modified.into_iter().chain(deleted) {
            self.add(&prefix.join(as_path(path)), Origin::Dirty);
        }
        Ok(())
    }

    /// Adds a file that git ignores or keeps for itself, or the files in such a directory.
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
                Ok(metadata) if is_agents_own(self.root, &path, &metadata) => {}
                Ok(_) => self.add_at(file, &path, Origin::Dirty),
                Err(_) => {}
            }
        }
    }

    fn add_untracked(&mut self, path: &Path) {
        let metadata = self.root.join(path).symlink_metadata();
        if metadata.is_ok_and(|metadata| !is_agents_own(self.root, path, &metadata)) {
            self.add(path, Origin::Dirty);
        }
    }

    fn add(&mut self, path: &Path, origin: Origin) {
        if !is_not_the_projects(path) {
            self.add_at(self.root.join(path), path, origin);
        }
    }

    fn add_at(&mut self, file: PathBuf, path: &Path, origin: Origin) {
        self.found.push(Found {
            file,
            name: name_of(path.as_os_str().as_bytes()),
            protection: self.protection(path),
            origin,
        });
    }

    fn protection(&self, path: &Path) -> Protection {
        match self.policy.scope().classify(path.as_os_str().as_bytes()) {
            PathClass::Protected(_) => Protection::Protected,
            PathClass::OutOfScope => Protection::OutOfScope,
            PathClass::Allowed(_) => Protection::Allowed,
        }
    }
}

fn as_path(listed: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(
        listed.strip_suffix(b"/").unwrap_or(listed),
    ))
}

/// Our journal changes with every call, and a worktree has a snapshot of its own.
pub(super) fn is_not_the_projects(path: &Path) -> bool {
    let mut worktrees = scout_agents::adapters().filter_map(|agent| agent.worktrees_directory());
    path.starts_with(STATE_DIR) || worktrees.any(|directory| path.starts_with(directory))
}
