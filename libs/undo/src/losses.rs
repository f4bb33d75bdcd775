//! Works out from the log what each call destroyed, and whether that work has gone.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_repo::Checkout;
use scout_sys::stamp::CLOCK_STEP;

use crate::authors::Author;
use crate::committed::{Committed, INDEX};
use crate::gone::Whereabouts;
use crate::history::{History, Seen};
use crate::listing::git_in;
use crate::log::{Call, Version, stamp_of_file};
use crate::store::{Store, present_version};

/// What one call deleted or changed that git does not hold. All of it can be restored.
#[derive(Debug, Clone)]
pub struct Loss {
    /// The id that `undo --call` takes.
    pub call: String,
    /// When the call was made.
    pub at: Timestamp,
    /// The agent's session. None for a person's own command.
    pub session: Option<String>,
    /// A redacted line that says which call it was.
    pub summary: String,
    /// In the order of their paths.
    pub files: Vec<LostFile>,
}

/// A file that is no longer as it was before a call.
#[derive(Debug, Clone)]
pub struct LostFile {
    /// Its absolute path.
    pub path: PathBuf,
    /// It was deleted or wiped, and not merely edited or moved.
    pub is_gone: bool,
    /// It held work that was not the session's own.
    pub is_persons: bool,
}

/// A version with a copy that a call replaced, and that is not there now.
pub(crate) struct Replaced<'h> {
    pub path: &'h Path,
    /// The version's last sighting.
    pub seen: Seen<'h>,
    pub version: &'h Version,
    /// The last call that could have changed it, with its place in the history.
    pub by: (usize, &'h Call),
}

impl History {
    /// The versions that were replaced by calls which pass `wanted`, in the order of those calls.
    pub(crate) fn replaced(
        &self,
        wanted: impl Fn(&Path, usize, &Call) -> bool,
    ) -> Vec<Replaced<'_>> {
        let mut replaced = Vec::new();
        for (path, _) in self.latest() {
            let now = LazyCell::new(|| present_version(path));
            let mut sightings = self.of(path).peekable();
            while let Some(seen) = sightings.next() {
                let Some(version) = seen.version.filter(|it| it.copy.is_some()) else {
                    continue;
                };
                let (until, next_stamp) = match sightings.peek() {
                    Some(next) if next.version.is_some_and(|it| it.is_same_as(version)) => continue,
                    Some(next) => (next.index, next.version.map(|it| it.stamp)),
                    None => (self.calls.len(), stamp_of_file(path)),
                };
                let is_untouched =
                    next_stamp == Some(version.stamp) && version.stamp.was_settled_at(seen.call.at);
                let later = self.calls.iter().enumerate().take(until).skip(seen.index);
                let mut able = later.filter(|(_, call)| {
                    call.reaches_all
                        && call.root == seen.call.root
                        && next_stamp.is_none_or(|stamp| stamp.is_since(call.at - CLOCK_STEP))
                });
                let by = able.next_back().unwrap_or((seen.index, seen.call));
                if !is_untouched
                    && wanted(path, by.0, by.1)
                    && !now.as_ref().is_some_and(|now| now.is_same_as(version))
                {
                    replaced.push(Replaced {
                        path,
                        seen,
                        version,
                        by,
                    });
                }
            }
        }
        replaced.sort_by_key(|it| (it.by.0, it.path));
        replaced
    }
}

impl Store {
    /// The losses of the calls since a time, newest first.
    pub fn losses(&self, since: Timestamp) -> io::Result<Vec<Loss>> {
        let history = self.history()?;
        Ok(self.weigh(
            &history,
            history.replaced(|_, _, call| call.at >= since && !call.is_pause()),
        ))
    }

    /// Ends a session's turn, and gives the work of a person's that has gone from the working
    /// tree during it.
    pub fn end_turn(&self, checkout: &Checkout, session: &str) -> io::Result<Vec<Loss>> {
        if !self.latest()?.open_turns.contains(session) {
            return Ok(Vec::new());
        }
        let history = self.history()?;
        let start = history.turns.get(session).copied().unwrap_or_default();
        let is_own = |call: &Call| call.session.as_deref() == Some(session);
        let replaced = history.replaced(|path, index, call| {
            index >= start && is_own(call) && path.starts_with(&call.root)
        });
        let changed: BTreeSet<_> = replaced.iter().map(|it| it.path.to_owned()).collect();
        let mut losses = self.weigh(&history, replaced);
        // One line for each file is enough, and the oldest loss has the person's work as they
        // left it.
        let mut told = HashSet::new();
        for loss in losses.iter_mut().rev() {
            (loss.files).retain(|it| it.is_gone && it.is_persons && told.insert(it.path.clone()));
        }
        losses.retain(|loss| !loss.files.is_empty());
        self.note_pause(checkout, session, changed)?;
        Ok(losses)
    }

    /// Leaves out what git holds, and groups the rest by call, newest first.
    pub(crate) fn weigh(&self, history: &History, replaced: Vec<Replaced>) -> Vec<Loss> {
        let mut by_root: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for it in replaced {
            by_root.entry(&it.by.1.root).or_default().push(it);
        }
        let mut losses = BTreeMap::new();
        for (root, replaced) in by_root {
            for (it, file) in self.weigh_in(history, root, &replaced) {
                let (index, call) = it.by;
                let loss = losses.entry(index).or_insert_with(|| Loss {
                    call: call.id.clone(),
                    at: call.at,
                    session: call.session.clone(),
                    summary: call.summary.clone(),
                    files: Vec::new(),
                });
                loss.files.push(file);
            }
        }
        losses.into_values().rev().collect()
    }

    fn weigh_in<'r, 'h>(
        &self,
        history: &'h History,
        root: &Path,
        replaced: &'r [Replaced<'h>],
    ) -> Vec<(&'r Replaced<'h>, LostFile)> {
        let recent = recent_revisions(root);
        let lineages: Vec<_> = (replaced.iter())
            .map(|it| history.lineage(it.path, it.seen.index))
            .collect();
        let revisions = |it: &Replaced<'h>| {
            let next = history.calls.get(it.by.0 + 1);
            let calls = [it.seen.call, it.by.1].into_iter().chain(next);
            let heads = calls.filter_map(|call| call.head.as_deref());
            heads
                .chain(recent.iter().map(String::as_str))
                .collect::<Vec<_>>()
        };
        let wanted = replaced.iter().zip(&lineages).flat_map(|(it, lineage)| {
            let heads = lineage.iter().filter_map(|seen| seen.call.head.as_deref());
            heads.chain(revisions(it)).map(|at| (at, it.path))
        });
        let committed = Committed::fetch(root, wanted);
        let whereabouts = Whereabouts::new(root, history);
        let weigh = |(it, lineage): (&'r Replaced<'h>, &Vec<Seen>)| {
            let contents = self.contents(it.version).ok()?;
            if revisions(it)
                .iter()
                .any(|at| committed.holds(at, it.path, &contents))
            {
                return None;
            }
            let is_in_git = |seen: &Seen, version: &Version| {
                let heads = [seen.call.head.as_deref(), it.by.1.head.as_deref()];
                self.contents(version).is_ok_and(|contents| {
                    heads
                        .iter()
                        .flatten()
                        .any(|at| committed.holds(at, it.path, &contents))
                })
            };
            let owner = history.owner(it.path, lineage, it.by.1.session.as_deref(), is_in_git);
            let head = it.by.1.head.as_ref();
            let base = head.and_then(|at| committed.get(at, it.path));
            let file = LostFile {
                path: it.path.to_owned(),
                is_gone: whereabouts.has_gone(it, &contents, base.unwrap_or_default()),
                is_persons: owner == Author::Person,
            };
            Some((it, file))
        };
        replaced.iter().zip(&lineages).filter_map(weigh).collect()
    }
}

/// The index, and the commits and stashes into which work may lately have gone.
fn recent_revisions(root: &Path) -> Vec<String> {
    let reflog = |name| {
        let ids = git_in(root).text(["rev-list", "-g", "-n", "8", name, "--"]);
        ids.unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let stashes = reflog("refs/stash");
    // A stash keeps untracked files in its third parent.
    let untracked = stashes.iter().map(|stash| format!("{stash}^3")).collect();
    [
        vec!["HEAD".into(), INDEX.into()],
        reflog("HEAD"),
        stashes,
        untracked,
    ]
    .concat()
}
