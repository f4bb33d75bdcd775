//! Passes for one call. Where an agent cannot ask, the call is refused with an id; a person runs
//! `frontier-scout allow --once ID`, and the same call then passes once.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::state::{self, SessionsDirectory};

const ID_DIGITS: usize = 10;
/// How long a pass waits for its call.
pub const PASS_LIFETIME: Duration = Duration::from_secs(60 * 60);

/// A call that waits for a person's approval. Its text is safe to show.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WaitingCall {
    /// The SHA-256, in hex, of all that makes it this call and no other.
    pub fingerprint: String,
    pub summary: String,
    pub reason: String,
}

impl WaitingCall {
    /// What a person types to approve the call.
    pub fn id(&self) -> &str {
        self.fingerprint.get(..ID_DIGITS).unwrap_or_default()
    }
}

/// The waiting calls and the passes of one repository.
pub struct Passes(PathBuf);

impl Passes {
    /// None when the user has no home.
    pub fn of(main_root: &Path) -> Option<Self> {
        Some(Self(SessionsDirectory::of(main_root)?.passes()))
    }

    /// Whether any call has waited here. If none has, there is no pass either.
    pub fn are_in_use(&self) -> bool {
        self.0.exists()
    }

    /// Records a refused call, so that a person can approve it.
    pub fn note_waiting(&self, call: &WaitingCall) -> io::Result<()> {
        let file = self.file(call.id(), "waiting");
        // Another call with the same id must not take the place of the one that a person was shown.
        if file.exists() {
            return Ok(());
        }
        state::create_private(&self.0)?;
        fs::write(file, serde_json::to_vec(call)?)
    }

    /// Gives a pass to the call that waits under this id. None when no call does.
    pub fn approve(&self, id: &str) -> io::Result<Option<WaitingCall>> {
        let is_an_id = id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let waiting = self.file(id, "waiting");
        if !is_an_id || !waiting.exists() {
            return Ok(None);
        }
        let call: WaitingCall = serde_json::from_slice(&fs::read(&waiting)?)?;
        fs::write(self.file(&call.fingerprint, "pass"), "")?;
        fs::remove_file(waiting)?;
        Ok(Some(call))
    }

    /// Uses up the call's pass, and says whether it had one. Of two processes, only one can.
    pub fn take(&self, call: &WaitingCall) -> bool {
        let pass = self.file(&call.fingerprint, "pass");
        let Ok(given) = pass.metadata().and_then(|metadata| metadata.modified()) else {
            return false;
        };
        let has_expired = given.elapsed().is_ok_and(|age| age > PASS_LIFETIME);
        fs::remove_file(pass).is_ok() && !has_expired
    }

    fn file(&self, name: &str, extension: &str) -> PathBuf {
        self.0.join(format!("{name}.{extension}"))
    }
}
