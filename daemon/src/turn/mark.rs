//! What we remember of one file, to tell later whether it changed.

use std::fs;
use std::path::Path;

use scout_proto::files;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::stamp::Stamp;

/// A larger file counts as changed whenever it was written, even with the same bytes.
const MAX_HASHED_BYTES: u64 = 1 << 20;
const GIT_CONFIG: &str = ".git/config";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Mark {
    /// None for a file that was deleted.
    pub(super) stamp: Option<Stamp>,
    pub(super) digest: Option<String>,
    /// An unfinished merge put the file there.
    pub(super) is_merged_in: bool,
}

impl Mark {
    pub(super) fn of(file: &Path) -> Self {
        Self {
            stamp: file.symlink_metadata().ok().as_ref().map(Stamp::of),
            ..Self::default()
        }
    }

    pub(super) fn with_digest(self, file: &Path, name: &str) -> Self {
        let link = fs::read_link(file).map(|target| target.into_os_string().into_encoded_bytes());
        let contents = link
            .or_else(|_| files::read_limited(file, MAX_HASHED_BYTES))
            .ok();
        let contents = contents.map(|bytes| {
            if name == GIT_CONFIG {
                without_branch_sections(&bytes)
            } else {
                bytes
            }
        });
        Self {
            digest: contents.map(|bytes| format!("{:x}", Sha256::digest(bytes))),
            ..self
        }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let contents = |mark: &Self| Some((mark.digest.clone()?, mark.stamp?.mode));
        self.stamp == other.stamp
            || contents(self).is_some_and(|ours| Some(ours) == contents(other))
    }
}

/// Git notes a branch's upstream in its config on an ordinary switch or push.
fn without_branch_sections(config: &[u8]) -> Vec<u8> {
    let mut in_branch = false;
    let lines = config
        .split_inclusive(|byte| *byte == b'\n')
        .filter(|line| {
            let line = line.trim_ascii();
            if line.starts_with(b"[") {
                in_branch = line.starts_with(b"[branch \"")
                    && line.iter().position(|byte| *byte == b']') == Some(line.len() - 1);
            }
            !in_branch
        });
    lines.flatten().copied().collect()
}
