//! What we remember of one file, to tell later whether it changed.

use std::fs::{self, Metadata};
use std::path::Path;

use scout_agents::adapters;
use scout_engine::{Stake, stake_of_listing};
use scout_repo::git::Git;
use scout_repo::{Checkout, files};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::stamp::Stamp;

/// A larger file counts as changed whenever it was written, even with the same bytes.
const MAX_HASHED_BYTES: u64 = 1 << 20;
pub(super) const GIT_CONFIG: &str = ".git/config";
/// Git notes a branch's upstream in its config on an ordinary switch or push.
const ROUTINE_SECTIONS: [&str; 1] = ["branch"];
const SECTIONS_ON_REMOTES: [&str; 3] = ["branch", "remote", "submodule"];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Mark {
    /// None for a file that was deleted.
    pub(super) stamp: Option<Stamp>,
    pub(super) digest: Option<String>,
    /// Of git's config only: the digest of all that is not about other repositories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) digest_without_remotes: Option<String>,
    /// It was staged or in conflict in an unfinished merge.
    pub(super) is_merged_in: bool,
    /// It stands for a nested repository, and its digest is that one's commit.
    pub(super) is_repository: bool,
}

impl Mark {
    pub(super) fn of(file: &Path) -> Self {
        let stamp = Stamp::of_entry(file);
        let is_directory = stamp.is_some_and(|stamp| stamp.is_directory());
        if let Some(nested) = is_directory.then(|| repository_at(file)).flatten() {
            return Self::of_repository(&nested);
        }
        Self {
            stamp,
            // Git writes in its own directory all the time, so only that it is there counts.
            digest: (is_directory && file.ends_with(".git")).then(String::new),
            ..Self::default()
        }
    }

    fn of_repository(nested: &Checkout) -> Self {
        let moved_with_head = ["HEAD", "logs/HEAD", "reftable/tables.list"]
            .iter()
            .filter_map(|name| Stamp::at(&nested.git_dir.join(name)));
        let commit = Git::new(&nested.root).text(["rev-parse", "--quiet", "--verify", "HEAD"]);
        Self {
            stamp: moved_with_head.max_by_key(|stamp| stamp.changed),
            digest: Some(commit.unwrap_or_default()),
            is_repository: true,
            ..Self::default()
        }
    }

    pub(super) fn with_digest(mut self, file: &Path, name: &str) -> Self {
        if self.digest.is_some() {
            return self;
        }
        let link = fs::read_link(file).map(|target| target.into_os_string().into_encoded_bytes());
        if let Ok(contents) = link.or_else(|_| files::read_limited(file, MAX_HASHED_BYTES)) {
            self.digest = Some(digest_of(name, &contents));
            self.digest_without_remotes = (name == GIT_CONFIG)
                .then(|| hash(&without_sections(&contents, &SECTIONS_ON_REMOTES)));
        }
        self
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        if self.is_repository || other.is_repository {
            return self.digest == other.digest;
        }
        // Of the mode, git keeps the type of file and whether it can be run.
        let contents = |mark: &Self| Some((mark.digest.clone()?, mark.stamp?.mode & 0o170_100));
        self.stamp == other.stamp
            || contents(self).is_some_and(|ours| Some(ours) == contents(other))
    }
}

/// The digest of what matters in a file with these contents.
pub(super) fn digest_of(name: &str, contents: &[u8]) -> String {
    if name == GIT_CONFIG {
        return hash(&without_sections(contents, &ROUTINE_SECTIONS));
    }
    let path = Path::new(name);
    if let Some(rest) =
        adapters().find_map(|agent| agent.without_saved_answers(path, contents, runs_anything))
    {
        return hash(rest.as_bytes());
    }
    hash(contents)
}

/// Whether an untracked file holds nothing but what the agent's own program puts there, and so
/// counts as absent.
pub(super) fn is_agents_own(root: &Path, path: &Path, metadata: &Metadata) -> bool {
    adapters().any(|agent| agent.is_own_file(root, path, metadata, runs_anything))
}

fn runs_anything(words: &str) -> bool {
    matches!(
        stake_of_listing(words),
        Stake::RunsAnything | Stake::RaisesPrivilege
    )
}

/// The repository whose root is `directory`.
pub(super) fn repository_at(directory: &Path) -> Option<Checkout> {
    directory.join(".git").symlink_metadata().ok()?;
    Checkout::discover(directory)
        .ok()
        .filter(|checkout| checkout.root == directory)
}

fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Git's config without its `[KIND "name"]` sections of these kinds.
fn without_sections(config: &[u8], kinds: &[&str]) -> Vec<u8> {
    let (mut kept, mut is_dropping) = (Vec::new(), false);
    for line in config.split_inclusive(|byte| *byte == b'\n') {
        if let Some(header) = line.trim_ascii().strip_prefix(b"[") {
            let is_of_kind = |kind: &&str| header.starts_with(format!("{kind} \"").as_bytes());
            // Another section may begin on the same line.
            let is_alone =
                header.iter().position(|byte| *byte == b']') == header.len().checked_sub(1);
            is_dropping = is_alone && kinds.iter().any(is_of_kind);
        }
        if !is_dropping {
            kept.extend(line);
        }
    }
    kept
}
