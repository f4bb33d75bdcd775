//! A session's baseline, on disk so that a restart of the daemon loses nothing.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use scout_policy::EndOfTurn;
use scout_repo::files;
use scout_repo::files::{MAX_STATE_BYTES, read_limited};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::snapshot::Snapshot;
use crate::log::state_directory;

/// The directory of these files, among the user's state.
pub(crate) const TURNS_DIR: &str = "turns";

/// The state of the working trees when a turn began.
#[derive(Serialize, Deserialize)]
pub(super) struct Turn {
    pub(super) snapshots: Vec<Snapshot>,
    /// The setting when the turn began, so that a script cannot escape by changing it.
    pub(super) level: EndOfTurn,
    /// The agent may have worked since the snapshots, so a new prompt must not replace them.
    pub(super) is_open: bool,
    /// The paths for which the agent was last held.
    pub(super) reported: BTreeSet<String>,
}

impl Turn {
    pub(super) fn snapshot_of(&self, root: &Path) -> Option<&Snapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.root == root)
    }
}

/// One session's file, held against any other thread or process that handles the same session.
pub(super) struct TurnFile {
    path: PathBuf,
    _lock: File,
}

impl TurnFile {
    pub(super) fn lock(root: &Path, session: &str) -> io::Result<Self> {
        let name = Sha256::new_with_prefix(root.as_os_str().as_encoded_bytes())
            .chain_update([0])
            .chain_update(session);
        let path = state_directory(TURNS_DIR)?.join(format!("{:.32x}.json", name.finalize()));
        let lock = File::create(path.with_extension("lock"))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    /// None if there is no file, or it is torn.
    pub(super) fn load(&self) -> Option<Turn> {
        serde_json::from_slice(&read_limited(&self.path, MAX_STATE_BYTES).ok()?).ok()
    }

    pub(super) fn save(&self, turn: &Turn) -> io::Result<()> {
        files::write_atomic(&self.path, serde_json::to_vec(turn)?)
    }

    /// Writes the next baseline beside the one in force.
    pub(super) fn draft(self, turn: &Turn) -> io::Result<Draft> {
        let path = self.path.with_extension("next");
        files::write_atomic(&path, serde_json::to_vec(turn)?)?;
        Ok(Draft { path, file: self })
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        if self.exists() {
            fs::remove_file(&self.path)
        } else {
            Ok(())
        }
    }
}

/// A baseline that is written but not yet in force.
pub(crate) struct Draft {
    path: PathBuf,
    file: TurnFile,
}

impl Draft {
    pub(crate) fn put_in_force(self) -> io::Result<()> {
        fs::rename(self.path, &self.file.path)
    }
}
