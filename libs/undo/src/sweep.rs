//! The copies that are made before code that we cannot see into.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;
use scout_repo::losses::{Authorship, Unseen};
use scout_sys::stamp::Stamp;

use crate::history::Seen;
use crate::limits::{CALL_FILES, RENEWAL, SLOW_LISTING};
use crate::log::{Call, Sighting, Version, stamp_of_file};
use crate::plan::{Plan, Worthless};
use crate::store::Store;

impl Store {
    /// Copies the files at risk that have changed since their last copy, and notes which of the
    /// files that were sighted earlier have since gone or become clean.
    pub(crate) fn copy_unnamed(
        &self,
        plan: &mut Plan,
        unseen: Unseen,
        secret_files: &[PathBuf],
        call: &mut Call,
    ) -> io::Result<()> {
        // A formatter's changes are the agent's only where all that was there before is on record.
        let authorship = call.authorship;
        if authorship == Authorship::AllChanges {
            call.authorship = Authorship::NamedFiles;
        }
        let (at_risk, is_fresh) = self.files_at_risk(plan.worthless, unseen, call)?;
        let history = self.history()?;
        let (mut looked_at, mut failure) = (HashSet::new(), Ok(()));
        let mut sightings = Vec::new();
        let mut note = |path: &Path, version| {
            sightings.push(Sighting {
                path: path.to_owned(),
                fate: None,
                version,
            });
        };
        for path in secret_files.iter().chain(&at_risk).take(CALL_FILES) {
            let Some(stamp) = stamp_of_file(path) else {
                continue;
            };
            let is_new = looked_at.insert(path.as_os_str()) && !plan.files.contains_key(path);
            let last = history.of(path).next_back();
            if !is_new || last.is_some_and(|last| still_holds(last, &stamp, call.at)) {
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
            if version.copy.is_some() || last.and_then(|it| it.version) != Some(&version) {
                note(path, Some(version));
            }
        }
        for (path, last) in history.latest() {
            if let Some(version) = last.version
                && !looked_at.contains(path.as_os_str())
                && last.call.root == call.root
                && !plan.files.contains_key(path)
                && stamp_of_file(path) != Some(version.stamp)
            {
                note(path, None);
            }
        }
        call.sightings.extend(sightings);
        call.reaches_all = true;
        if is_fresh && secret_files.len() + at_risk.len() <= CALL_FILES {
            call.authorship = authorship;
        }
        failure
    }

    /// The files at risk, and whether git has listed them just now.
    fn files_at_risk(
        &self,
        worthless: Worthless,
        unseen: Unseen,
        call: &Call,
    ) -> io::Result<(Vec<PathBuf>, bool)> {
        let history = self.history()?;
        if let Some(listed) = history.slow_listings.get(&call.root) {
            let own = history.calls.iter().filter(|it| it.session == call.session);
            let named = own
                .flat_map(|it| &it.sightings)
                .filter(|it| it.fate.is_some());
            let named: HashSet<_> = named.map(|it| &it.path).collect();
            let named = named.into_iter().filter(|it| it.starts_with(&call.root));
            return Ok((named.chain(listed).cloned().collect(), false));
        }
        drop(history);
        let started = Instant::now();
        let listed = worthless.files_at_risk(unseen);
        if started.elapsed() > SLOW_LISTING {
            let kept = listed.as_ref().cloned().unwrap_or_default();
            self.history()?
                .slow_listings
                .insert(call.root.clone(), kept);
        }
        Ok((listed?, true))
    }
}

/// Whether an earlier sighting has a copy of the file as it is now, and is not about to expire.
fn still_holds(last: Seen, stamp: &Stamp, now: Timestamp) -> bool {
    last.version
        .is_some_and(|it| it.stamp == *stamp && it.copy.is_some())
        && stamp.was_settled_at(last.call.at)
        && now.duration_since(last.call.at) < RENEWAL
}

/// A file that has just gone, or that the user may not read, is no fault of the store's.
fn is_about_one_file(error: &io::Error) -> bool {
    use io::ErrorKind::{NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | PermissionDenied)
}
