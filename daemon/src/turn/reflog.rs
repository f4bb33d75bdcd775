//! Reads the steps that `HEAD` has taken.

use scout_repo::git::{Git, GitError};
use sha2::{Digest, Sha256};

const MOVES: [&str; 6] = ["Branch", "checkout", "clone", "merge", "pull", "rebase"];

/// One line of the reflog.
pub(super) struct Step {
    pub(super) id: String,
    pub(super) commit: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Commit,
    /// The commit that finishes a merge which had stopped.
    MergeCommit,
    /// The commit with which a rebase that had stopped goes on.
    RebaseCommit,
    RebaseStart,
    RebaseEnd,
    Reset,
    /// Git alone decided what the files hold.
    Move,
}

impl Kind {
    /// `action` is the part of a line's message before the colon, such as `pull --rebase (start)`.
    fn of(action: &str) -> Self {
        let is_move = MOVES.iter().any(|name| action.starts_with(name));
        match action.rsplit(' ').next().unwrap_or_default() {
            "(merge)" if !is_move => Self::MergeCommit,
            "(continue)" => Self::RebaseCommit,
            "(start)" => Self::RebaseStart,
            "(finish)" | "(abort)" => Self::RebaseEnd,
            "reset" if !is_move => Self::Reset,
            _ if is_move => Self::Move,
            _ => Self::Commit,
        }
    }

    /// Whether the step commits what was staged, by whatever program.
    pub(super) fn makes_a_commit(self) -> bool {
        matches!(self, Self::Commit | Self::MergeCommit | Self::RebaseCommit)
    }
}

/// Newest first. Empty before the first commit, and where git keeps no reflog.
pub(super) fn read(git: &Git, count: usize) -> Result<Vec<Step>, GitError> {
    let count = format!("--max-count={count}");
    let lines = git.text([
        "log",
        "--walk-reflogs",
        &count,
        "--date=raw",
        "--format=%H\t%gd\t%gs",
        "HEAD",
        "--",
    ]);
    let step = |line: &str| {
        let mut fields = line.splitn(3, '\t');
        let commit = fields.next()?.to_owned();
        let message = fields.nth(1).unwrap_or_default();
        Some(Step {
            id: format!("{:x}", Sha256::digest(line)),
            commit,
            kind: Kind::of(message.split(':').next().unwrap_or_default()),
        })
    };
    Ok(lines?.lines().filter_map(step).collect())
}

/// The old tip and the new base of a rebase that these steps leave unfinished.
pub(super) fn unfinished_rebase(steps: &[Step]) -> Option<(&str, &str)> {
    let latest = steps
        .iter()
        .position(|step| matches!(step.kind, Kind::RebaseStart | Kind::RebaseEnd))?;
    let (start, before_it) = (steps.get(latest)?, steps.get(latest + 1)?);
    (start.kind == Kind::RebaseStart).then_some((&before_it.commit, &start.commit))
}
