//! The lock: the hash of the policy that was last compiled.

use std::io;
use std::path::Path;

use serde::{Deserialize, Deserializer};

use scout_proto::{Agent, VERSION};
use scout_repo::files;

use crate::{LoadedPolicy, Policy};

/// The largest lock file.
pub const MAX_LOCK_BYTES: u64 = 1_000_000;

/// Why a lock cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum LockError {
    /// The file cannot be read.
    #[error("cannot read the lock: {0}")]
    Unreadable(#[from] io::Error),
    /// It is not the JSON of a lock.
    #[error("the lock is not a JSON object with a `policy_sha256`: {0}")]
    Malformed(#[from] serde_json::Error),
    /// What it holds in place of the hash is none.
    #[error("the lock's `policy_sha256` is not 64 lower-case hex digits")]
    BadHash,
}

/// What is read back of a lock. Only the hash must be there, so that a lock from any release stays
/// valid.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Lock {
    /// The hash of the policy.
    pub policy_sha256: String,
    /// The agents that were compiled for, as far as this release knows them.
    #[serde(default, deserialize_with = "known_agents")]
    pub targets: Vec<Agent>,
}

fn known_agents<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Agent>, D::Error> {
    let targets = serde_json::Value::deserialize(deserializer)?;
    let names = targets.as_array().into_iter().flatten();
    Ok(names
        .filter_map(|name| Agent::named(name.as_str()?))
        .collect())
}

impl Lock {
    /// Reads a lock from its bytes.
    pub fn parse(bytes: &[u8]) -> Result<Self, LockError> {
        let json = String::from_utf8_lossy(bytes);
        let members: serde_json::Map<_, _> = serde_json::from_str(files::without_bom(&json))?;
        let lock = Self::deserialize(members)?;
        let hash = &lock.policy_sha256;
        let well_formed = hash.len() == 64
            && hash
                .bytes()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        if well_formed {
            Ok(lock)
        } else {
            Err(LockError::BadHash)
        }
    }

    /// Reads the lock at this path.
    pub fn read(path: &Path) -> Result<Self, LockError> {
        Self::parse(&files::read_limited(path, MAX_LOCK_BYTES)?)
    }

    /// The text of a lock for the policy with this hash, compiled now for the default agent.
    pub fn render(policy_sha256: &str) -> String {
        text(policy_sha256, &Policy::default())
    }

    /// The text of a lock for this policy, compiled now.
    pub fn render_for(policy: &LoadedPolicy) -> String {
        text(policy.hash(), policy.policy())
    }
}

fn text(policy_sha256: &str, policy: &Policy) -> String {
    let mut lock = serde_json::json!({
        "policy_sha256": policy_sha256,
        "frontier_scout_version": VERSION,
        "compiled_at": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%S%.6f+00:00").to_string(),
        "targets": policy.agents,
    });
    // A hook entry reads this line with `sed` when the hook is not installed.
    if let (Some(hint), Some(members)) = (&policy.install_hint, lock.as_object_mut()) {
        members.insert(
            "install_hint".to_owned(),
            scout_redact::printable(hint).into(),
        );
    }
    format!("{lock:#}\n")
}
