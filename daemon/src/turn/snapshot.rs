//! The state of a working tree: its commit, and a mark for each file that the commit does not vouch
//! for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{io, thread};

use jiff::Timestamp;
use scout_policy::{Effective, Scope};
use scout_repo::Checkout;
use serde::{Deserialize, Serialize};

use super::by_name::ByName;
use super::history::Position;
use super::mark::Mark;
use super::survey::{self, Origin, Protection};
use crate::stamp::CLOCK_STEP;

/// Any further file counts as changed whenever it was written, even with the same bytes.
const MAX_HASHED_FILES: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub(super) root: PathBuf,
    pub(super) taken: Timestamp,
    pub(super) position: Position,
    pub(super) marks: BTreeMap<String, Mark>,
    #[serde(default)]
    pub(super) by_name: ByName,
    /// The marked files that git was told not to look at. Only a comparison with an earlier
    /// snapshot needs them.
    #[serde(skip)]
    pub(super) overlooked: BTreeSet<String>,
}

impl Snapshot {
    pub(super) fn take(
        checkout: &Checkout,
        policy: &Effective,
        earlier: Option<&Self>,
    ) -> io::Result<Self> {
        let (root, taken) = (&checkout.root, Timestamp::now());
        let (surveyed, position) = thread::scope(|threads| {
            let position = threads.spawn(|| Position::of(root));
            let by_name = earlier.map(|earlier| &earlier.by_name);
            (survey::of(checkout, policy, by_name), position.join())
        });
        let (mut found, by_name) = surveyed?;
        let position = position.map_err(|_| io::Error::other("cannot read the reflog"))?;
        let mut snapshot = Self {
            root: root.clone(),
            taken,
            position: position.map_err(io::Error::other)?,
            marks: BTreeMap::new(),
            by_name,
            overlooked: BTreeSet::new(),
        };
        // Files that git and the agent's program rewrite as a matter of course have the first claim
        // to a digest.
        found.sort_by_cached_key(|it| (Scope::always_protected(&it.name).is_none(), it.protection));
        let mut budget = MAX_HASHED_FILES;
        for found in found {
            let mut mark = Mark::of(&found.file);
            let known = earlier.and_then(|earlier| earlier.marks.get(&found.name));
            match known.filter(|known| known.stamp == mark.stamp && !mark.is_repository) {
                Some(known) => mark = known.clone(),
                None if found.protection != Protection::Allowed && budget > 0 => {
                    mark = mark.with_digest(&found.file, &found.name);
                    budget -= 1;
                }
                None => {}
            }
            mark.is_merged_in = found.origin == Origin::Merge;
            if found.origin == Origin::Overlooked {
                snapshot.overlooked.insert(found.name.clone());
            }
            snapshot.marks.insert(found.name, mark);
        }
        snapshot.let_the_clock_move();
        Ok(snapshot)
    }

    /// Makes this the best guess at the working tree as it was at `time`: what has been written or
    /// removed since was clean then.
    pub(super) fn turn_back_to(&mut self, time: Timestamp) {
        self.taken = time;
        self.marks
            .retain(|_, mark| mark.stamp.is_some_and(|stamp| !stamp.is_since(time)));
    }

    /// After this wait, the next write to a marked file gives a new stamp, and to any file a time
    /// after `taken`.
    fn let_the_clock_move(&self) {
        let now = Timestamp::now();
        let mut stamps = self.marks.values().filter_map(|mark| mark.stamp);
        if stamps.any(|stamp| !stamp.was_settled_at(now)) {
            thread::sleep(CLOCK_STEP);
        } else {
            thread::sleep(CLOCK_STEP.saturating_sub(now.duration_since(self.taken).unsigned_abs()));
        }
    }
}
