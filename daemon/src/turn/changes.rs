//! Which files differ between two snapshots of one working tree, and since when.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use jiff::Timestamp;

use super::mark::Mark;
use super::snapshot::Snapshot;
use crate::stamp::Stamp;

pub(super) struct Change {
    pub(super) path: String,
    /// For a deleted file, the last change of the directory that it was in.
    pub(super) at: Timestamp,
    pub(super) is_deletion: bool,
}

pub(super) fn between(before: &Snapshot, now: &Snapshot) -> io::Result<Vec<Change>> {
    let committed = now.position.committed_since(&before.position, &now.root)?;
    let head_moved = now.position.commit != before.position.commit;
    let mut changes = Vec::new();
    for path in before
        .marks
        .keys()
        .chain(now.marks.keys())
        .chain(&committed)
        .collect::<BTreeSet<_>>()
    {
        let (file, listed) = (now.root.join(path), now.marks.get(path));
        let mark = listed.cloned().unwrap_or_else(|| Mark::of(&file));
        let is_changed = match before.marks.get(path) {
            Some(earlier) if earlier.is_same_as(&mark) => false,
            Some(earlier) => {
                listed.is_some() || !earlier.is_same_as(&mark.clone().with_digest(&file, path))
            }
            None if committed.contains(path) => true,
            // A reset, or a switch to another `.gitignore`, makes git list files that nobody touched.
            None => {
                !(mark.is_merged_in
                    || head_moved && mark.stamp.is_some_and(|it| it.changed < before.taken))
            }
        };
        if is_changed {
            let at = mark
                .stamp
                .or_else(|| nearest_directory(&file))
                .map_or(now.taken, |stamp| stamp.changed);
            changes.push(Change {
                path: path.clone(),
                at,
                is_deletion: mark.stamp.is_none(),
            });
        }
    }
    Ok(changes)
}

fn nearest_directory(file: &Path) -> Option<Stamp> {
    file.ancestors()
        .find_map(|directory| directory.metadata().ok())
        .as_ref()
        .map(Stamp::of)
}
