//! What a merge, a squash or a rebase brings in, finished or not.

use std::io;

use scout_repo::git::Git;
use scout_repo::{Checkout, files};

use super::edits::Edits;

/// How many of the newest branches are tried as the source of a squash that was committed.
const MAX_BRANCHES: &str = "--count=20";
const MAX_MESSAGE_BYTES: u64 = 16 << 20;

/// Whether a command of git's has stopped halfway, with files that it staged or left in conflict.
pub(super) fn is_unfinished(checkout: &Checkout) -> bool {
    const SIGNS: [&str; 6] = [
        "MERGE_HEAD",
        "SQUASH_MSG",
        "rebase-merge",
        "rebase-apply",
        "CHERRY_PICK_HEAD",
        "REVERT_HEAD",
    ];
    SIGNS
        .iter()
        .any(|name| checkout.git_dir.join(name).exists())
}

/// The edits that an unfinished merge, squash or rebase is bringing in. None without one.
pub(super) fn being_brought_in(checkout: &Checkout) -> io::Result<Option<Edits>> {
    let git = Git::new(&checkout.root);
    let commit = |name: &str| git.resolve(name).map_err(io::Error::other);
    if let Some(theirs) = commit("MERGE_HEAD")?.or_else(|| being_squashed(checkout)) {
        return Edits::since_parting(&git, "HEAD", &theirs).map(Some);
    }
    let picked = commit("REBASE_HEAD")?;
    picked
        .map(|picked| Edits::of(&git, &format!("{picked}\n")))
        .transpose()
}

/// The only record of a squash's source is the message that git drafts, which lists the newest
/// commit first.
fn being_squashed(checkout: &Checkout) -> Option<String> {
    let message =
        files::read_limited(&checkout.git_dir.join("SQUASH_MSG"), MAX_MESSAGE_BYTES).ok()?;
    let message = String::from_utf8_lossy(&message);
    let id = message
        .lines()
        .find_map(|line| line.strip_prefix("commit "))?;
    id.bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then(|| id.to_owned())
}

/// The edits that a rebase of `tip` onto `onto` replays.
pub(super) fn replayed(git: &Git, tip: &str, onto: &str) -> io::Result<Edits> {
    let commits = git
        .run(["rev-list", tip, "--not", onto, "--"])
        .map_err(io::Error::other)?;
    Edits::of(git, &String::from_utf8_lossy(&commits))
}

/// The edits of the branch that was squashed onto `parent`, if `made` touches every file that the
/// branch did. Once a squash is committed, git keeps no record of its source.
pub(super) fn squashed(
    git: &Git,
    parent: &str,
    made: &Edits,
    own_commits: &[&str],
) -> io::Result<Edits> {
    let command = [
        "for-each-ref",
        "--format=%(objectname)",
        "--sort=-committerdate",
        MAX_BRANCHES,
        "--no-merged",
        parent,
        "refs/heads",
        "refs/remotes",
    ];
    let tips = git.text(command).map_err(io::Error::other)?;
    for tip in tips.lines() {
        let commits = git
            .text(["rev-list", tip, "--not", parent, "--"])
            .map_err(io::Error::other)?;
        if commits.lines().any(|commit| own_commits.contains(&commit)) {
            continue;
        }
        let theirs = Edits::since_parting(git, parent, tip)?;
        if !theirs.0.is_empty() && theirs.0.keys().all(|name| made.0.contains_key(name)) {
            return Ok(theirs);
        }
    }
    Ok(Edits::default())
}
