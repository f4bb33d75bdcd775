//! Says whose uncommitted work a version of a file holds.
//!
//! A file's versions are followed back to one that git holds, or to when there was no file. The
//! work is the agent's own only if a call of its session is seen to have written every one since.

use std::path::Path;

use jiff::SignedDuration;
use scout_repo::losses::Authorship;
use scout_sys::stamp::{CLOCK_STEP, Stamp};

use crate::history::{History, Seen};
use crate::log::{Call, Version};

/// How long after a call's end is reported its writes, or those of the user's own hooks, may land.
const LATE_WRITE: SignedDuration = SignedDuration::from_secs(3);

/// Who wrote something, from the most to the least surely the agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Author {
    Agent,
    /// It changed while a program of the agent's ran, but a person may have saved it just then.
    Unsure,
    /// A person, or anyone but this session.
    Person,
}

impl History {
    /// The sightings of the versions that led to the one sighted by the call at `index`, newest
    /// first. Contents that came back, as from a stash, count from when they were first seen.
    pub(crate) fn lineage(&self, path: &Path, index: usize) -> Vec<Seen<'_>> {
        let seen: Vec<_> = self.of(path).take_while(|it| it.index <= index).collect();
        let (mut earlier, mut lineage) = (seen.as_slice(), Vec::new());
        while let Some(version) = earlier.last().and_then(|last| last.version) {
            let is_same = |it: &Seen| it.version.is_some_and(|it| it.is_same_as(version));
            let first = earlier.iter().position(is_same).unwrap_or_default();
            lineage.extend(earlier.get(first));
            earlier = earlier.get(..first).unwrap_or_default();
        }
        lineage
    }

    /// Whose work the newest version of a lineage holds, given which versions git has.
    pub(crate) fn owner(
        &self,
        path: &Path,
        lineage: &[Seen],
        session: Option<&str>,
        is_in_git: impl Fn(&Seen, &Version) -> bool,
    ) -> Author {
        let mut owner = Author::Agent;
        for (seen, version) in lineage.iter().filter_map(|it| Some((it, it.version?))) {
            if owner == Author::Person || is_in_git(seen, version) {
                break;
            }
            let earlier = self.calls.iter().enumerate().take(seen.index);
            let own =
                earlier.filter(|(_, call)| session.is_some() && call.session.as_deref() == session);
            let authors = own.map(|(index, call)| self.author(index, call, path, &version.stamp));
            owner = owner.max(authors.min().unwrap_or(Author::Person));
        }
        owner
    }

    /// What one call shows about who gave a file this stamp.
    fn author(&self, index: usize, call: &Call, path: &Path, stamp: &Stamp) -> Author {
        let Some(ending) = self.endings.get(&call.id) else {
            return Author::Person;
        };
        let late_by = stamp.changed.duration_since(ending.at);
        if !stamp.is_since(call.at - CLOCK_STEP)
            || late_by > LATE_WRITE
            || call.authorship == Authorship::Nothing
        {
            return Author::Person;
        }
        let Some(before) = self
            .of(path)
            .find(|it| it.index == index && it.fate.is_some())
        else {
            return match call.authorship {
                _ if late_by.is_positive() || !call.reaches_all => Author::Person,
                Authorship::AllChanges => Author::Agent,
                _ => Author::Unsure,
            };
        };
        let was_still_to_write = match before.version {
            Some(version) => ending.left.contains(&version.stamp),
            None => ending.left.is_empty(),
        };
        if ending.left.contains(stamp) || was_still_to_write {
            Author::Agent
        } else {
            Author::Unsure
        }
    }
}
