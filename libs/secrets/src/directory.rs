//! Sorts the entries of one directory into those that may be secrets and the rest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, mem};

use jiff::Timestamp;
use scout_repo::{Checkout, Context};
use scout_sys::stamp::Stamp;

use crate::file;
use crate::git::{self, GITS_FILES, IgnoreRules};

/// Names that are looked at in one directory. One with more holds data.
const MAX_ENTRIES: usize = 10_000;
/// Files whose contents are looked into in one directory.
const MAX_OPENED: usize = 100;
/// The system's own, which hold no files of anyone's.
const UNWALKED: [&str; 3] = ["/dev", "/proc", "/sys"];

/// A directory that is yet to be listed.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Unlisted {
    pub path: PathBuf,
    pub checkout: Option<Arc<Checkout>>,
    pub is_ignored: bool,
}

/// A directory as it was last listed.
pub(crate) struct Directory {
    pub place: Unlisted,
    /// None if it could change again without getting another stamp.
    stamp: Option<Stamp>,
    /// How many names it holds.
    pub entries: usize,
    pub listing: Listing,
}

/// What a directory holds that may lead to a secret.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Listing {
    pub directories: Vec<Unlisted>,
    /// Files with a secret's name.
    pub named: Vec<PathBuf>,
    /// Untracked files whose contents decide.
    pub others: Vec<PathBuf>,
}

impl Directory {
    pub(crate) fn list(context: &Context, place: Unlisted) -> Self {
        let now = Timestamp::now();
        let stamp = Stamp::at(&place.path).filter(|stamp| stamp.was_settled_at(now));
        let mut entries: Vec<_> = (fs::read_dir(&place.path).into_iter().flatten().flatten())
            .filter_map(|entry| Some((entry.path(), entry.file_type().ok()?.is_dir())))
            .take(MAX_ENTRIES)
            .collect();
        entries.sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        Self {
            stamp,
            entries: entries.len(),
            listing: Listing::of(context, &place, entries),
            place,
        }
    }

    /// Lists it again if it has changed, and says whether the listing now differs.
    pub(crate) fn relist(&mut self, context: &Context) -> bool {
        if self.stamp.is_some() && self.stamp == Stamp::at(&self.place.path) {
            return false;
        }
        let fresh = Self::list(context, self.place.clone());
        mem::replace(self, fresh).listing != self.listing
    }
}

impl Listing {
    /// Sorts the entries, each of which comes with whether it is a directory.
    fn of(context: &Context, place: &Unlisted, entries: Vec<(PathBuf, bool)>) -> Self {
        let (checkout, is_ignored) = match entries.iter().any(|it| it.0.ends_with(".git")) {
            true => (git::checkout_of(&place.path).map(Arc::new), false),
            false => (place.checkout.clone(), place.is_ignored),
        };
        let tracked = checkout.as_deref().map(|it| (it, git::tracked_lately(it)));
        let is_tracked = |path: &Path| {
            tracked.as_ref().is_some_and(|(checkout, tracked)| {
                (path.strip_prefix(&checkout.root)).is_ok_and(|it| tracked.overlaps(it))
            })
        };
        let mut rules = None;
        // Outside git nothing will be committed, as if all were ignored.
        let mut ignores = |path: &Path, is_directory| {
            is_ignored
                || checkout.as_deref().is_none_or(|checkout| {
                    let read = || IgnoreRules::in_force(context, checkout, &place.path, GITS_FILES);
                    (rules.get_or_insert_with(read).matched(path, is_directory)).is_ignore()
                })
        };
        let mut listing = Self::default();
        for (path, is_directory) in entries {
            let name = path.file_name().and_then(|it| it.to_str()).unwrap_or("");
            if is_directory && name == ".git" {
                listing.others.push(path.join("config"));
            } else if is_directory {
                let is_unwalked = file::is_foreign_directory(name)
                    || UNWALKED.iter().any(|it| path.as_os_str() == *it);
                if !is_unwalked {
                    listing.directories.push(Unlisted {
                        is_ignored: !is_tracked(&path) && ignores(&path, true),
                        checkout: checkout.clone(),
                        path,
                    });
                }
            } else if file::has_secret_name(context, &path) || file::is_denied(context, &path) {
                listing.named.push(path);
            } else if listing.others.len() < MAX_OPENED
                && !is_tracked(&path)
                && (file::may_be_settings(&path) || !ignores(&path, false))
            {
                listing.others.push(path);
            }
        }
        listing
    }
}
