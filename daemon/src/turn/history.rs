//! Tells the commits that were made during a turn from those that a switch, a pull or a reset only brought in.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use scout_verifier::git::Git;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::survey::name_of;

const MAX_STEPS: &str = "1000";
const MOVES: [&str; 7] = [
    "Branch:", "checkout", "clone", "merge", "pull", "rebase", "reset",
];

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Position {
    /// None before the first commit.
    pub(super) commit: Option<String>,
    /// The hash of the newest line of `HEAD`'s reflog.
    last_step: Option<String>,
}

/// One line of the reflog.
struct Step {
    id: String,
    commit: String,
    action: String,
}

impl Position {
    pub(super) fn of(root: &Path) -> Self {
        let commit = Git::new(root)
            .text(["rev-parse", "--quiet", "--verify", "HEAD"])
            .ok();
        Self {
            commit,
            last_step: reflog(root, "1").pop().map(|step| step.id),
        }
    }

    /// The names of the files that commits made since `before` have changed.
    pub(super) fn committed_since(
        &self,
        before: &Self,
        root: &Path,
    ) -> io::Result<BTreeSet<String>> {
        let Some(commit) = self.commit.as_ref().filter(|_| self != before) else {
            return Ok(BTreeSet::new());
        };
        let mut steps = reflog(root, MAX_STEPS);
        steps.truncate(
            steps
                .iter()
                .position(|step| Some(&step.id) == before.last_step.as_ref())
                .unwrap_or(steps.len()),
        );
        let git = Git::new(root);
        let listing = match &before.commit {
            None if steps.iter().all(Step::is_plain_commit) => {
                git.run(["ls-tree", "-r", "-z", "--name-only", commit])
            }
            // One comparison lets a change and its undoing cancel out. It also serves where no reflog is kept.
            Some(start) if steps.iter().all(Step::is_plain_commit) => {
                diff(&git, &format!("{commit} {start}\n"))
            }
            start => {
                let previous = steps
                    .iter()
                    .skip(1)
                    .map(|step| Some(&step.commit))
                    .chain([start.as_ref()]);
                let pairs = steps
                    .iter()
                    .zip(previous)
                    .filter(|(step, _)| !step.is_move())
                    .map(|(step, previous)| {
                        // Given alone, a merge shows only what differs from all of its parents.
                        let against = previous.filter(|_| step.is_plain_commit());
                        format!(
                            "{}{}\n",
                            step.commit,
                            against
                                .map(|commit| format!(" {commit}"))
                                .unwrap_or_default()
                        )
                    });
                diff(&git, &pairs.collect::<String>())
            }
        };
        let listing = listing.map_err(io::Error::other)?;
        Ok(listing
            .split(|byte| *byte == 0)
            .filter(|name| !name.is_empty())
            .map(name_of)
            .collect())
    }
}

impl Step {
    fn is_move(&self) -> bool {
        MOVES.iter().any(|action| self.action.starts_with(action))
    }

    fn is_plain_commit(&self) -> bool {
        !self.is_move() && !self.action.starts_with("commit (merge)")
    }
}

fn diff(git: &Git, pairs: &str) -> Result<Vec<u8>, scout_verifier::git::GitError> {
    const DIFF: &str = "diff-tree --stdin --root -c -r -z --name-only --no-commit-id --no-renames --ignore-submodules=none";
    git.run_with_input(DIFF.split(' '), pairs.as_bytes())
}

/// Newest first. Empty before the first commit, and where git keeps no reflog.
fn reflog(root: &Path, count: &str) -> Vec<Step> {
    let lines = Git::new(root).text([
        "log",
        "--walk-reflogs",
        "-n",
        count,
        "--date=raw",
        "--format=%H\t%gd\t%gs",
        "HEAD",
        "--",
    ]);
    let step = |line: &str| {
        let (commit, rest) = line.split_once('\t')?;
        let action = rest
            .split_once('\t')
            .map(|(_, action)| action)
            .unwrap_or_default();
        Some(Step {
            id: format!("{:x}", Sha256::digest(line)),
            commit: commit.to_owned(),
            action: action.to_owned(),
        })
    };
    lines.unwrap_or_default().lines().filter_map(step).collect()
}
