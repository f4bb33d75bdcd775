//! Finds the dirty files that hold just what git put there: from a merge, a stash, or a commit that
//! was taken back.

use std::collections::{BTreeSet, HashMap};
use std::io;

use scout_repo::Checkout;
use scout_repo::git::Git;

use super::edits::{Edits, Version, versions_in, versions_on_disk};
use super::history::History;
use super::snapshot::Snapshot;
use super::{merging, stash};

/// For each file, the versions that git itself may have given it.
#[derive(Default)]
struct Expected(HashMap<String, Vec<Version>>);

impl Expected {
    fn add_tree(&mut self, git: &Git, tree: &str, names: &[&str]) -> io::Result<()> {
        for (name, version) in versions_in(git, tree, names)? {
            self.0.entry(name).or_default().push(version);
        }
        Ok(())
    }

    fn add_edits(&mut self, edits: &Edits, names: &[&str]) {
        for name in names {
            for version in edits.results(name) {
                self.0
                    .entry((*name).to_owned())
                    .or_default()
                    .push(version.clone());
            }
        }
    }
}

pub(super) fn among(
    names: &[&str],
    before: &Snapshot,
    now: &Snapshot,
    history: &History,
) -> io::Result<BTreeSet<String>> {
    let (git, mut expected) = (Git::new(&now.root), Expected::default());
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<&str> {
        names.iter().copied().filter(|name| test(name)).collect()
    };

    let merged = those(&|name| {
        now.marks.get(name).is_some_and(|mark| mark.is_merged_in)
            && before.marks.get(name).is_none_or(|mark| mark.is_merged_in)
    });
    if !merged.is_empty()
        && let Some(incoming) = merging::being_brought_in(&Checkout::discover(&now.root)?)?
    {
        // A conflict may be settled by taking either side whole.
        expected.add_edits(&incoming, &merged);
        expected.add_tree(&git, "HEAD", &merged)?;
        // Git keeps the tree that it wrote, conflict markers and all.
        if let Ok(tree) = git.text(["rev-parse", "--quiet", "--verify", "AUTO_MERGE"]) {
            expected.add_tree(&git, &tree, &merged)?;
        }
    }

    let has_moved = now.position.commit != before.position.commit;
    if let Some(head) = &now.position.commit {
        let overlooked = those(&|name| {
            now.overlooked.contains(name) && (has_moved || !before.marks.contains_key(name))
        });
        expected.add_tree(&git, head, &overlooked)?;
    }

    let were_clean =
        those(&|name| now.marks.contains_key(name) && !before.marks.contains_key(name));
    if !were_clean.is_empty() {
        for commit in &history.taken_back {
            expected.add_tree(&git, commit, &were_clean)?;
        }
        let stashes: Vec<_> = before.position.stashes.iter().map(String::as_str).collect();
        expected.add_edits(&stash::edits_in(&git, &stashes)?, &were_clean);
    }

    let on_disk = versions_on_disk(&now.root, &those(&|name| expected.0.contains_key(name)))?;
    let is_expected = |(name, version): &(String, Version)| {
        expected.0.get(name).is_some_and(|it| it.contains(version))
    };
    Ok(on_disk
        .into_iter()
        .filter(is_expected)
        .map(|(name, _)| name)
        .collect())
}
