//! What git's stashes hold.

use std::io;

use scout_repo::git::{Git, GitError};

use super::edits::{Edits, Version};
use super::mark::{Mark, digest_of};

const MAX_STASHES: &str = "--max-count=10";

/// The newest stashes, newest first.
pub(super) fn list(git: &Git) -> Result<Vec<String>, GitError> {
    let ids = git.text([
        "rev-list",
        "--walk-reflogs",
        "--ignore-missing",
        MAX_STASHES,
        "refs/stash",
        "--",
    ]);
    Ok(ids?.lines().map(str::to_owned).collect())
}

/// The edits in these stashes, to tracked and untracked files. One that git no longer has is left
/// out.
pub(super) fn edits_in(git: &Git, stashes: &[&str]) -> io::Result<Edits> {
    if stashes.is_empty() {
        return Ok(Edits::default());
    }
    let command = ["rev-list", "--ignore-missing", "--no-walk", "--parents"];
    let lines = git
        .text(command.iter().chain(stashes))
        .map_err(io::Error::other)?;
    let mut pairs = String::new();
    for line in lines.lines() {
        if let [stash, base, _index, untracked @ ..] = &line.split(' ').collect::<Vec<_>>()[..] {
            pairs += &format!("{stash} {base}\n");
            pairs.extend(untracked.iter().map(|commit| format!("{commit}\n")));
        }
    }
    Edits::of(git, &pairs)
}

/// Whether a stashed version is the file as it was marked. Without a digest, only its presence is
/// compared.
pub(super) fn holds(git: &Git, name: &str, stashed: &Version, mark: &Mark) -> bool {
    let (Some(blob), Some(digest)) = (stashed, &mark.digest) else {
        return stashed.is_some() == mark.stamp.is_some();
    };
    let matches = |command: &[&str]| {
        git.run(command)
            .is_ok_and(|bytes| digest_of(name, &bytes) == *digest)
    };
    matches(&["cat-file", "blob", &blob.id])
        || matches(&["cat-file", "--filters", &format!("--path={name}"), &blob.id])
}
