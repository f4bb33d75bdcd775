//! The copies that are made before code that we cannot see into.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{io, thread};

use jiff::Timestamp;
use scout_repo::losses::{Authorship, Unseen};

use crate::latest::{LastSeen, Latest};
use crate::limits::{CALL_FILES, RENEWAL, SLOW_LISTING};
use crate::log::{Call, Sighting, Version, stamp_of_file};
use crate::plan::Plan;
use crate::store::Store;

/// The files of a working tree that the log last saw with contents, as they are now.
#[derive(Default)]
struct Known<'h> {
    /// Those whose last copy still holds.
    safe: HashSet<&'h OsStr>,
    /// Those that have changed or gone.
    changed: Vec<&'h Path>,
}

impl Store {
    /// Copies the files at risk that have changed since their last copy, and notes which of the
    /// files that were sighted earlier have since gone or become clean.
    pub(crate) fn copy_unnamed(
        &self,
        plan: &mut Plan,
        unseen: Unseen,
        secret_files: impl FnOnce() -> Vec<PathBuf>,
        call: &mut Call,
    ) -> io::Result<()> {
        // A formatter's changes are the agent's only where all that was there before is on record.
        let authorship = call.authorship;
        if authorship == Authorship::AllChanges {
            call.authorship = Authorship::NamedFiles;
        }
        let mut latest = self.latest()?;
        let (worthless, kept) = (
            plan.worthless,
            latest.slow_listings.get(&call.root).cloned(),
        );
        let is_fresh = kept.is_none();
        let list = || {
            let started = Instant::now();
            let listed = kept.map_or_else(|| worthless.files_at_risk(unseen), Ok);
            (listed, is_fresh && started.elapsed() > SLOW_LISTING)
        };
        // The known files are looked at while git lists the working tree.
        let (listing, secret_files, known) = thread::scope(|threads| {
            let listing = threads.spawn(list);
            let (secret_files, known) = (secret_files(), Known::now(&latest, call));
            (listing.join(), secret_files, known)
        });
        let (listed, is_slow) = listing.map_err(|_| io::Error::other("cannot list the files"))?;
        let copied = listed.as_ref().ok().map(|listed| {
            let at_risk = secret_files.iter().chain(listed);
            if is_fresh && secret_files.len() + listed.len() <= CALL_FILES {
                call.authorship = authorship;
            }
            self.copy_changed(at_risk.take(CALL_FILES), &known, &latest, plan, call)
        });
        if is_slow {
            let kept = listed.as_ref().cloned().unwrap_or_default();
            latest.slow_listings.insert(call.root.clone(), kept);
        }
        listed.and(copied.unwrap_or(Ok(())))
    }

    /// Goes on after a failure, and gives the last one.
    fn copy_changed<'p>(
        &self,
        at_risk: impl Iterator<Item = &'p PathBuf>,
        known: &Known,
        latest: &Latest,
        plan: &mut Plan,
        call: &mut Call,
    ) -> io::Result<()> {
        let (mut looked_at, mut failure) = (HashSet::new(), Ok(()));
        let mut note = |path: &Path, version| {
            call.sightings.push(Sighting {
                path: path.to_owned(),
                fate: None,
                version,
            });
        };
        for path in at_risk.filter(|path| !known.safe.contains(path.as_os_str())) {
            let Some(stamp) = stamp_of_file(path) else {
                continue;
            };
            if !looked_at.insert(path.as_path()) || plan.files.contains_key(path) {
                continue;
            }
            let uncopied = Version { stamp, copy: None };
            let version = match plan.budget.spend(stamp.size) {
                Ok(()) => self.copy_in(path, stamp).unwrap_or_else(|error| {
                    if !is_about_one_file(&error) {
                        failure = Err(error);
                    }
                    uncopied
                }),
                Err(_) => uncopied,
            };
            let last = latest.files.get(path.as_os_str()).map(|it| &it.version);
            if version.copy.is_some() || last != Some(&version) {
                note(path, Some(version));
            }
        }
        for path in &known.changed {
            if !looked_at.contains(path) && !plan.files.contains_key(*path) {
                note(path, None);
            }
        }
        call.reaches_all = true;
        failure
    }
}

impl<'h> Known<'h> {
    fn now(latest: &'h Latest, call: &Call) -> Self {
        let mut known = Self::default();
        let is_here = |last: &LastSeen| last.root.as_os_str() == call.root.as_os_str();
        for (path, last) in latest.files.iter().filter(|(_, last)| is_here(last)) {
            if stamp_of_file(path.as_ref()) != Some(last.version.stamp) {
                known.changed.push(path.as_ref());
            } else if still_holds(&last.version, last.at, call.at) {
                known.safe.insert(path);
            }
        }
        known
    }
}

/// Whether the copy that was made at `then` of a file with the same stamp is surely of the same
/// contents, and is not about to expire.
fn still_holds(version: &Version, then: Timestamp, now: Timestamp) -> bool {
    version.copy.is_some()
        && version.stamp.was_settled_at(then)
        && now.duration_since(then) < RENEWAL
}

/// A file that has just gone, or that the user may not read, is no fault of the store's.
fn is_about_one_file(error: &io::Error) -> bool {
    use io::ErrorKind::{NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | PermissionDenied)
}
