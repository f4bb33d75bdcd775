//! What a call could destroy. The engine describes it, and the saved copies answer with what only
//! git and the session's history can tell.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The names of what a tool fills and refills by itself, and in which nobody keeps work.
const TOOL_CACHES: [&str; 13] = [
    ".eslintcache",
    ".mypy_cache",
    ".nox",
    ".nyc_output",
    ".parcel-cache",
    ".pytest_cache",
    ".pytype",
    ".ruff_cache",
    ".sass-cache",
    ".stylelintcache",
    ".tox",
    ".turbo",
    "__pycache__",
];

/// The name as text, if it is that of a tool's cache.
pub fn tool_cache<'a>(name: &OsStr) -> Option<&'a str> {
    TOOL_CACHES.into_iter().find(|cache| name == *cache)
}

/// All that one call could destroy.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Losses {
    /// The files and directories that it is seen to write, by their real paths.
    pub files: BTreeMap<PathBuf, Fate>,
    /// Its commands whose purpose is to throw uncommitted work away.
    pub discards: Vec<Discard>,
    /// The revisions that git may write over ignored files, each with the directory that git runs
    /// in.
    pub incoming: Vec<(PathBuf, String)>,
    /// What it can reach beyond those.
    pub unseen: Unseen,
    /// Who made what it writes.
    pub authorship: Authorship,
}

impl Losses {
    /// Whether the call changes no file worth a record.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.only_creates()
    }

    /// Whether the call harms nothing that exists now.
    pub fn only_creates(&self) -> bool {
        self.unseen == Unseen::Nothing
            && self.discards.is_empty()
            && self.incoming.is_empty()
            && self.files.values().all(|fate| *fate == Fate::Created)
    }
}

/// What a call does to a file that it names, from the mildest to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// Nothing is there yet.
    Created,
    /// It is edited, added to or moved, so its contents mostly live on.
    Edited,
    /// It is deleted or written over.
    Replaced,
}

/// The files that a call can change without naming them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unseen {
    /// None.
    #[default]
    Nothing,
    /// It runs code that we cannot see into.
    Code,
    /// It is unlisted or unproved, or its files cannot be worked out, so ignored ones are as
    /// likely as any.
    IgnoredToo,
}

/// Which of the changes that a call makes are the agent's own work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Authorship {
    /// Those to the files that it names.
    #[default]
    NamedFiles,
    /// All of them: it only runs formatters.
    AllChanges,
    /// None: it brings in work that may be anyone's, as `git stash pop` and `mv` do.
    Nothing,
}

/// A git command whose purpose is to throw uncommitted work away.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Discard {
    /// Where git runs.
    pub directory: PathBuf,
    /// The files, as git is given them. With none, it is the whole working tree.
    pub pathspecs: Vec<String>,
    /// Which changes to those files go.
    pub extent: Extent,
}

/// The changes that a [`Discard`] throws away.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Those that are not staged: `git restore`.
    Unstaged,
    /// All changes to tracked files: `git reset --hard`.
    Uncommitted,
    /// Whatever is at those paths, tracked or not: `git checkout OTHER -- FILE`.
    Anything,
    /// What is staged or in conflict: `git merge --abort`.
    Merge,
    /// All changes to tracked files, git's own conflict markers among them: `git rebase --skip`.
    Rebase,
    /// Untracked files: `git clean`.
    Untracked,
    /// Untracked and ignored files: `git clean -x`.
    UntrackedAndIgnored,
}

/// What was found out about a call's [`Losses`]. Until then, any discard may take a person's work.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Findings {
    /// Each discard that could be looked into, with the changed files that it reaches.
    pub discards: Vec<(Discard, Vec<Discarded>)>,
    /// What the call deletes or replaces, that git does not hold, and of which there is no copy.
    pub uncopied: Vec<(PathBuf, Uncopied)>,
}

impl Findings {
    /// Whether the call's first judgement stands.
    pub fn is_empty(&self) -> bool {
        self.discards.is_empty() && self.uncopied.is_empty()
    }
}

/// A changed file that a [`Discard`] reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Discarded {
    /// Its absolute path.
    pub path: PathBuf,
    /// Whether all that it would lose is the agent's own work of this session.
    pub is_agents_own: bool,
}

/// Why a file has no copy.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Uncopied {
    /// The policy turns copies off.
    #[error("the policy turns `undo` off")]
    TurnedOff,
    /// It is past the limit that this phrase states.
    #[error("it is over the limit of {0}")]
    PastLimit(&'static str),
    /// The system's error, such as a full disk.
    #[error("the copy failed: {0}")]
    Failed(String),
}
