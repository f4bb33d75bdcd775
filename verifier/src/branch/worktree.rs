//! The working tree as the tree that `git add --all` would make of it, built without touching the
//! repository.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use scout_repo::Checkout;
use scout_repo::files::read_limited;
use scout_repo::git::{Git, GitError};
use tempfile::TempDir;

use super::base::commit_of;

const MAX_MERGE_HEAD_BYTES: u64 = 4096;

pub(super) struct Snapshot {
    /// Sees the snapshot's objects besides the repository's.
    pub(super) git: Git,
    pub(super) tree: String,
    /// Holds those objects, and an index.
    pub(super) scratch: TempDir,
}

pub(super) fn snapshot(git: &Git, checkout: &Checkout) -> Result<Snapshot, GitError> {
    let scratch = TempDir::new()?;
    let (index, objects) = (scratch.path().join("index"), scratch.path().join("objects"));
    fs::create_dir_all(objects.join("info"))?;
    fs::write(
        objects.join("info/alternates"),
        checkout
            .common_dir
            .join("objects")
            .as_os_str()
            .as_encoded_bytes(),
    )?;
    copy_index(&checkout.git_dir.join("index"), &index)?;
    let git = git
        .clone()
        .without_filters()?
        .with_env("GIT_INDEX_FILE", index)
        .with_env("GIT_OBJECT_DIRECTORY", objects);

    let settings = [
        "-c",
        "core.splitIndex=false",
        "-c",
        "core.safecrlf=false",
        "-c",
        "core.looseCompression=0",
    ];
    let mut add: Vec<OsString> = settings
        .into_iter()
        .chain(["add", "--all", "--", "."])
        .map(Into::into)
        .collect();
    // Claude Code keeps linked worktrees inside the checkout, and they are no change to it.
    for nested in checkout
        .linked_worktrees()
        .iter()
        .filter_map(|root| root.strip_prefix(&checkout.root).ok())
    {
        let is_ignored = || {
            git.run(["check-ignore".as_ref(), "--".as_ref(), nested.as_os_str()])
                .is_ok()
        };
        if !nested.as_os_str().is_empty() && !is_ignored() {
            add.push(
                [":(exclude,literal)".as_ref(), nested.as_os_str()]
                    .into_iter()
                    .collect(),
            );
        }
    }
    git.run(add)?;
    Ok(Snapshot {
        tree: git.text(settings.into_iter().chain(["write-tree"]))?,
        git,
        scratch,
    })
}

/// The commits that an unfinished merge is taking in.
pub(super) fn incoming_commits(git: &Git, checkout: &Checkout) -> Result<Vec<String>, GitError> {
    let listed = match read_limited(&checkout.git_dir.join("MERGE_HEAD"), MAX_MERGE_HEAD_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listed => listed?,
    };
    let mut commits = Vec::new();
    for id in String::from_utf8_lossy(&listed).lines() {
        commits.extend(commit_of(git, id)?);
    }
    Ok(commits)
}

/// Git compares each file's time with the index's own to catch an edit made in the same instant, so
/// that is kept.
fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(mut original) = File::open(from) else {
        return Ok(());
    };
    let mut copy = File::create(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}
