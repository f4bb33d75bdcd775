//! Picks the files to copy before a call. Nothing is written here.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use scout_policy::Effective;
use scout_proto::layout::STATE_DIR;
use scout_redact::is_secret_name;
use scout_repo::Checkout;
use scout_repo::losses::{Discard, Fate, Losses, Uncopied, Unseen, tool_cache};
use scout_sys::stamp::Stamp;
use walkdir::WalkDir;

use crate::limits::{
    Budget, CALL_FILES, PAST_CALL_LIMIT, PAST_FILE_LIMIT, SMALL_DIRECTORY_ENTRIES, SMALL_FILE_BYTES,
};
use crate::listing::{self, Listed};
use crate::log::stamp_of_file;

/// The files that a call is seen to change.
pub(crate) struct Plan<'a> {
    /// Each path with its fate, and its stamp if a file is there to copy.
    pub files: BTreeMap<PathBuf, (Fate, Option<Stamp>)>,
    /// Those that are past a limit, and so are not to be copied.
    pub refused: BTreeMap<PathBuf, Uncopied>,
    /// Each discard that git could list, with its working tree and the files that it reaches.
    pub discards: Vec<(&'a Discard, Checkout, Vec<Listed>)>,
    pub budget: Budget,
    pub worthless: Worthless<'a>,
}

impl<'a> Plan<'a> {
    pub(crate) fn of(losses: &'a Losses, root: &'a Path, policy: &'a Effective) -> Self {
        let mut plan = Self {
            files: BTreeMap::new(),
            refused: BTreeMap::new(),
            discards: Vec::new(),
            budget: Budget::FULL,
            worthless: Worthless { root, policy },
        };
        for (path, fate) in &losses.files {
            plan.add(path, *fate);
        }
        for discard in &losses.discards {
            // One that git cannot list gets no finding, and so it asks.
            if let Ok(checkout) = Checkout::discover(&discard.directory)
                && let Ok(mut listed) = listing::reached_by(discard, &checkout.root)
            {
                listed.retain(|it| it.is_tracked() || !plan.worthless.covers(&it.path));
                // Git leaves the files of a submodule or a nested repository alone.
                listed.retain(|it| it.is_ignored() || !it.path.join(".git").exists());
                listed
                    .iter()
                    .for_each(|it| plan.add(&it.path, Fate::Replaced));
                plan.discards.push((discard, checkout, listed));
            }
        }
        for (directory, revision) in &losses.incoming {
            let checkout = Checkout::discover(directory);
            let added = checkout.map(|it| listing::added_by(revision, &it.root));
            for path in added.unwrap_or_default() {
                if Stamp::of_entry(&path).is_some() && !plan.worthless.covers(&path) {
                    plan.add(&path, Fate::Replaced);
                }
            }
        }
        plan
    }

    /// Marks every file as one of which there is no copy.
    pub(crate) fn refuse_all(&mut self, why: &Uncopied) {
        for (path, _) in self.files.iter().filter(|(_, (_, stamp))| stamp.is_some()) {
            self.refused.entry(path.clone()).or_insert(why.clone());
        }
    }

    fn add(&mut self, path: &Path, fate: Fate) {
        if !Stamp::of_entry(path).is_some_and(|stamp| stamp.is_directory()) {
            self.add_file(path, fate, stamp_of_file(path));
        } else if fate == Fate::Replaced {
            self.add_tree(path);
        }
    }

    fn add_file(&mut self, path: &Path, fate: Fate, stamp: Option<Stamp>) {
        if let Some((known, _)) = self.files.get_mut(path) {
            *known = fate.max(*known);
            return;
        }
        if let Some(Err(why)) = stamp.map(|stamp| self.budget.spend(stamp.size)) {
            self.refused.insert(path.to_owned(), why);
        }
        self.files.insert(path.to_owned(), (fate, stamp));
    }

    /// A tree that is past the limit for one call is refused whole, and is not read to its end.
    fn add_tree(&mut self, top: &Path) {
        let (mut trial, mut found) = (Budget::FULL, Vec::new());
        let entries = WalkDir::new(top).into_iter();
        let entries = entries.filter_entry(|entry| !self.worthless.covers(entry.path()));
        for (count, entry) in entries.enumerate() {
            let path = match entry {
                Ok(entry) => entry.into_path(),
                Err(error) => {
                    let why = Uncopied::Failed(io::Error::from(error).kind().to_string());
                    self.refused.insert(top.to_owned(), why);
                    continue;
                }
            };
            let stamp = stamp_of_file(&path);
            let spent = stamp.map_or(Ok(()), |stamp| trial.spend(stamp.size));
            if count > 2 * CALL_FILES || spent.is_err_and(|why| why != PAST_FILE_LIMIT) {
                self.refused.insert(top.to_owned(), PAST_CALL_LIMIT);
                return;
            }
            found.extend(stamp.map(|stamp| (path, stamp)));
        }
        for (path, stamp) in found {
            self.add_file(&path, Fate::Replaced, Some(stamp));
        }
    }
}

/// Knows the build output and caches that are never copied.
#[derive(Clone, Copy)]
pub(crate) struct Worthless<'a> {
    pub root: &'a Path,
    policy: &'a Effective,
}

impl Worthless<'_> {
    fn covers(self, path: &Path) -> bool {
        path.strip_prefix(self.root).is_ok_and(|relative| {
            relative.starts_with(STATE_DIR)
                || relative.iter().any(|name| tool_cache(name).is_some())
                || self.policy.disposable().in_repository(relative).is_some()
        })
    }

    /// The files to copy before code that we cannot see into: changed ones first, then secret,
    /// untracked and other ignored ones.
    pub(crate) fn files_at_risk(self, unseen: Unseen) -> io::Result<Vec<PathBuf>> {
        let listed = listing::working_tree(self.root)?;
        let (mut files, mut untracked, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for it in listed {
            let relative = it.path.strip_prefix(self.root).unwrap_or(&it.path);
            if it.is_tracked() {
                files.push(it.path);
            } else if !it.is_ignored() {
                untracked.push(it.path);
            } else if !self.covers(&it.path) && is_secret_name(relative) {
                files.extend(small_files_at(&it.path));
            } else if !self.covers(&it.path) && unseen == Unseen::IgnoredToo {
                ignored.extend(small_files_at(&it.path));
            }
        }
        untracked.append(&mut ignored);
        files.extend(untracked.into_iter().filter(|path| !self.covers(path)));
        Ok(files)
    }
}

/// A small file, or those of a small directory. A bigger one is some tool's, as is a virtual
/// environment named `.env`.
fn small_files_at(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter();
    let entries = entries.flatten().take(SMALL_DIRECTORY_ENTRIES + 1);
    let mut paths: Vec<_> = entries.map(|entry| entry.into_path()).collect();
    let is_small_directory = paths.len() <= SMALL_DIRECTORY_ENTRIES;
    let is_small = |stamp: Stamp| stamp.size <= SMALL_FILE_BYTES;
    paths.retain(|path| is_small_directory && stamp_of_file(path).is_some_and(is_small));
    paths
}
