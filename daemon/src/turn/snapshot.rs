//! The state of a working tree: its commit, and a mark for each file that the commit does not vouch for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{io, thread};

use jiff::Timestamp;
use scout_proto::{Checkout, Scope};
use serde::{Deserialize, Serialize};

use super::history::Position;
use super::mark::Mark;
use super::survey::{self, Found, Standing};
use crate::stamp::CLOCK_STEP;

/// Any further file counts as changed whenever it was written, even with the same bytes.
const MAX_HASHED_FILES: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub(super) root: PathBuf,
    pub(super) taken: Timestamp,
    pub(super) position: Position,
    pub(super) marks: BTreeMap<String, Mark>,
}

impl Snapshot {
    pub(super) fn take(
        checkout: &Checkout,
        scope: &Scope,
        earlier: Option<&Self>,
    ) -> io::Result<Self> {
        let (root, taken) = (&checkout.root, Timestamp::now());
        let (found, position) = thread::scope(|threads| {
            let position = threads.spawn(|| Position::of(root));
            (survey::of(checkout, scope), position.join())
        });
        let (mut found, position) = (
            found?,
            position.map_err(|_| io::Error::other("cannot read the reflog"))?,
        );
        found.sort_by_key(|file| file.standing);
        let mut budget = MAX_HASHED_FILES;
        let mut marks = BTreeMap::new();
        for Found {
            file,
            name,
            standing,
            is_merged_in,
        } in found
        {
            let mut mark = Mark::of(&file);
            match earlier
                .and_then(|earlier| earlier.marks.get(&name))
                .filter(|known| known.stamp == mark.stamp)
            {
                Some(known) => mark = known.clone(),
                None if standing != Standing::Allowed && budget > 0 => {
                    (mark, budget) = (mark.with_digest(&file, &name), budget - 1)
                }
                None => {}
            }
            marks.insert(
                name,
                Mark {
                    is_merged_in,
                    ..mark
                },
            );
        }
        // After this wait, the next write to any of them gives a new stamp.
        let now = Timestamp::now();
        if marks
            .values()
            .filter_map(|mark| mark.stamp)
            .any(|stamp| !stamp.was_settled_at(now))
        {
            thread::sleep(CLOCK_STEP);
        }
        Ok(Self {
            root: root.clone(),
            taken,
            position,
            marks,
        })
    }
}
