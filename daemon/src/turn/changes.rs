//! Which files differ between two snapshots of one working tree, and since when.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_repo::git::Git;

use super::edits::Edits;
use super::history::History;
use super::mark::{Mark, is_agents_own};
use super::name::readable_part;
use super::snapshot::Snapshot;
use super::survey::is_not_the_projects;
use super::{restored, stash};
use crate::stamp::Stamp;

/// One file that differs.
pub(super) struct Change {
    /// Redacted and printable.
    pub(super) path: String,
    /// For a deleted file, the last change of the directory that it was in.
    pub(super) at: Timestamp,
    pub(super) is_deletion: bool,
    /// The file is git's config, and only what it says of other repositories differs.
    pub(super) is_only_to_remotes: bool,
}

/// `touched` has the files, of those kept by name, that were written or removed since.
pub(super) fn between(
    before: &Snapshot,
    now: &Snapshot,
    touched: &BTreeSet<String>,
) -> io::Result<Vec<Change>> {
    let git = Git::new(&now.root);
    let touched = &(touched | &before.by_name.back_in(&now.by_name, &now.root));
    let stashes = now.position.stashes.iter();
    let new_stashes = stashes.filter(|stash| !before.position.stashes.contains(stash));
    let comparison = Comparison {
        before,
        now,
        history: now.position.history_since(&before.position, &git)?,
        stashed: stash::edits_in(&git, &new_stashes.map(String::as_str).collect::<Vec<_>>())?,
        touched,
        no_longer_named: before.by_name.without(&now.by_name),
        newly_named: now.by_name.without(&before.by_name),
        git,
    };
    let (mut recorded, mut on_disk) = (Vec::new(), Vec::new());
    for name in comparison.candidates() {
        match comparison.judge(name) {
            Evidence::None => {}
            Evidence::OnDisk => on_disk.push(name),
            Evidence::InGit => recorded.push(name),
        }
    }
    let by_git = restored::among(&on_disk, before, now, &comparison.history)?;
    on_disk.retain(|name| !by_git.contains(*name));
    recorded.append(&mut on_disk);
    recorded.sort_unstable();
    Ok(recorded
        .into_iter()
        .map(|name| comparison.describe(name))
        .collect())
}

/// Where a change to a file shows.
enum Evidence {
    None,
    OnDisk,
    /// A commit or a stash of this turn holds it.
    InGit,
}

struct Comparison<'a> {
    before: &'a Snapshot,
    now: &'a Snapshot,
    git: Git,
    history: History,
    /// What the stashes of this turn hold.
    stashed: Edits,
    touched: &'a BTreeSet<String>,
    /// The files that only the earlier snapshot, or only the later, keeps by name.
    no_longer_named: BTreeSet<String>,
    newly_named: BTreeSet<String>,
}

impl Comparison<'_> {
    fn candidates(&self) -> BTreeSet<&str> {
        let marked = self.before.marks.keys().chain(self.now.marks.keys());
        let in_git = self.history.committed.keys().chain(self.stashed.0.keys());
        let named = self.touched.iter().chain(&self.newly_named);
        let names = marked.chain(in_git).chain(named).map(String::as_str);
        names
            .filter(|name| {
                self.history.committed.contains_key(*name) || !is_not_the_projects(Path::new(name))
            })
            .collect()
    }

    fn judge(&self, name: &str) -> Evidence {
        let is_committed = self.history.committed.contains_key(name);
        let is_stashed = self.stashed.0.contains_key(name);
        let is_changed = if let Some(earlier) = self.before.marks.get(name) {
            self.differs_from(earlier, name)
        } else if self.touched.contains(name) {
            !(is_stashed && self.is_clean(name))
        } else if self.no_longer_named.contains(name) {
            false
        } else {
            is_committed || is_stashed || self.is_newly_dirty(name)
        };
        match is_changed {
            false => Evidence::None,
            true if is_committed || is_stashed => Evidence::InGit,
            true => Evidence::OnDisk,
        }
    }

    /// For a file that was already dirty.
    fn differs_from(&self, earlier: &Mark, name: &str) -> bool {
        let mut mark = self.mark(name);
        if !earlier.is_same_as(&mark) && !self.now.marks.contains_key(name) {
            mark = mark.with_digest(&self.file(name), name);
        }
        if earlier.is_same_as(&mark) {
            return false;
        }
        if !self.is_clean(name) {
            return true;
        }
        // Going back to the commit loses somebody's edit, unless that was git's own or git still
        // has it.
        let is_updated_submodule = earlier.is_repository && mark.is_repository;
        let mut stashed = self.stashed.results(name);
        !(earlier.is_merged_in
            || is_updated_submodule
            || stashed.any(|it| stash::holds(&self.git, name, it, earlier)))
    }

    /// A reset, a merge or another `.gitignore` makes git list files that nobody touched.
    fn is_newly_dirty(&self, name: &str) -> bool {
        let mark = self.mark(name);
        let has_git_moved = self.now.position.commit != self.before.position.commit
            || mark.is_merged_in && mark.is_repository;
        let is_untouched = mark
            .stamp
            .is_some_and(|stamp| !stamp.is_since(self.before.taken));
        let is_passed_over = self.newly_named.contains(name) && self.is_agents_own(name);
        !(has_git_moved && is_untouched || is_passed_over)
    }

    /// Whether the file is as a commit from before the turn has it.
    fn is_clean(&self, name: &str) -> bool {
        !(self.now.marks.contains_key(name)
            || self.newly_named.contains(name)
            || self.history.committed.contains_key(name))
            && (!self.touched.contains(name) || self.no_longer_named.contains(name))
    }

    fn is_agents_own(&self, name: &str) -> bool {
        let metadata = self.now.root.join(name).symlink_metadata();
        metadata.is_ok_and(|metadata| is_agents_own(&self.now.root, Path::new(name), &metadata))
    }

    /// A name that is not literal leads nowhere, so the path is taken from git where it can be.
    fn file(&self, name: &str) -> PathBuf {
        let committed = self.history.committed.get(name);
        self.now
            .root
            .join(committed.map_or(Path::new(name), PathBuf::as_path))
    }

    fn mark(&self, name: &str) -> Mark {
        let listed = self.now.marks.get(name).cloned();
        listed.unwrap_or_else(|| Mark::of(&self.file(name)))
    }

    fn describe(&self, name: &str) -> Change {
        let mark = self.mark(name);
        let stamp = mark.stamp.or_else(|| nearest_directory(&self.file(name)));
        let earlier = self
            .before
            .marks
            .get(name)
            .and_then(|it| it.digest_without_remotes.as_ref());
        Change {
            path: readable_part(name).to_owned(),
            at: stamp.map_or(self.now.taken, |stamp| stamp.changed),
            is_deletion: mark.stamp.is_none(),
            is_only_to_remotes: earlier.is_some()
                && earlier == mark.digest_without_remotes.as_ref(),
        }
    }
}

fn nearest_directory(file: &Path) -> Option<Stamp> {
    file.ancestors().find_map(Stamp::at)
}
