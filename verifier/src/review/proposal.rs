//! Ties the reviewed commit to the checked one, which in CI is usually a merge that GitHub made
//! from it.

use std::collections::HashMap;
use std::fs;

use scout_repo::git::{Git, GitError};
use tempfile::TempDir;

use crate::branch::base::commit_of;
use crate::branch::{Branch, Change};

const MAX_MERGED_FILE_BYTES: u64 = 64 << 20;

/// Whether `HEAD` is the pull request's head, or a merge of it into the base.
pub(super) fn is_checked_out(branch: &Branch, head: &str) -> Result<bool, GitError> {
    if branch.head == head {
        return Ok(true);
    }
    let parents = branch
        .git
        .text(["rev-parse", &format!("{}^@", branch.head)])?;
    let parents: Vec<_> = parents.lines().collect();
    let &[first, second] = parents.as_slice() else {
        return Ok(false);
    };
    let is_on_base = ["merge-base", "--is-ancestor", first, &branch.base];
    Ok(second == head && branch.git.run(is_on_base).is_ok())
}

/// The changes that a reviewer is shown: those from where the pull request left the base, to its
/// head.
pub(super) struct Proposal<'a> {
    git: &'a Git,
    changes: HashMap<Vec<u8>, Change>,
}

impl<'a> Proposal<'a> {
    /// None if the clone lacks the head, or its history.
    pub(super) fn of(branch: &'a Branch, head: &str) -> Result<Option<Self>, GitError> {
        let git = &branch.git;
        let changes = if branch.tree == head {
            branch.changes.clone()
        } else if commit_of(git, head)?.is_none() {
            return Ok(None);
        } else {
            match git.text(["merge-base", &branch.base, head]) {
                Err(GitError::Failed { code: Some(1), .. }) => return Ok(None),
                fork => git.diff_trees(&fork?, head)?,
            }
        };
        let by_path = |change: Change| (change.path.clone(), change);
        let changes = changes.into_iter().map(by_path).collect();
        Ok(Some(Self { git, changes }))
    }

    /// Whether this change is the proposed one, or just what merging that into the base gives.
    pub(super) fn includes(&self, checked: &Change) -> Result<bool, GitError> {
        match self.changes.get(&checked.path) {
            None => Ok(false),
            Some(proposed) if proposed == checked => Ok(true),
            Some(proposed) => self.merges_into(proposed, checked),
        }
    }

    /// Repeats the merge of a file that the base has edited too.
    fn merges_into(&self, proposed: &Change, checked: &Change) -> Result<bool, GitError> {
        let (Some(base), Some(fork), Some(head), Some(result)) =
            (&checked.old, &proposed.old, &proposed.new, &checked.new)
        else {
            return Ok(false);
        };
        let entries = [base, fork, head, result];
        let merged_mode = if head.mode == fork.mode {
            &base.mode
        } else {
            &head.mode
        };
        if !entries.iter().all(|entry| entry.is_file()) || result.mode != *merged_mode {
            return Ok(false);
        }
        let ids = entries.map(|entry| entry.id.as_str());
        let mut blobs = self.git.blobs(&ids, MAX_MERGED_FILE_BYTES)?.into_iter();
        let mut next_contents = || blobs.next()?.bytes();

        let scratch = TempDir::new()?;
        let sides = ["base", "fork", "head"];
        for side in sides {
            let Some(contents) = next_contents() else {
                return Ok(false);
            };
            fs::write(scratch.path().join(side), contents)?;
        }
        let merge = ["merge-file", "--stdout", "--quiet"]
            .into_iter()
            .chain(sides);
        match Git::new(scratch.path()).run(merge) {
            Ok(merged) => Ok(Some(merged) == next_contents()),
            // A conflict, or a binary file.
            Err(GitError::Failed { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }
}
