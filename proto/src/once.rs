//! Passes for one call. Where an agent cannot ask, the call is refused with an id; a person runs
//! `frontier-scout allow --once ID`, and the same call then passes once.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::state::{self, SessionsDirectory};

const ID_DIGITS: usize = 10;
/// How long a pass waits for its call.
pub const PASS_LIFETIME: Duration = Duration::from_secs(60 * 60);

/// A call that waits for a person's approval. Its text is safe to show.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WaitingCall {
    /// What makes it this call and no other.
    pub fingerprint: Fingerprint,
    /// The tool and what it acts on.
    pub summary: String,
    /// Why it was stopped.
    pub reason: String,
}

/// The SHA-256, in hex, of all that makes a call this one and no other.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fingerprint(pub String);

impl Fingerprint {
    /// What a person types to approve the call.
    pub fn id(&self) -> &str {
        self.0.get(..ID_DIGITS).unwrap_or_default()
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
        let id = call.fingerprint.id();
        // Another call with the same id must not take the place of the one that a person was shown.
        if self.waiting(id).is_some() {
            return Ok(());
        }
        state::create_private(&self.0)?;
        let contents = serde_json::to_vec(call)?;
        state::replace_file(&self.file(id, "waiting"), &contents, SystemTime::now())
    }

    /// Gives a pass to the call that waits under this id. None when no call does.
    pub fn approve(&self, id: &str) -> io::Result<Option<WaitingCall>> {
        let is_an_id = id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Some(call) = is_an_id.then(|| self.waiting(id)).flatten() else {
            return Ok(None);
        };
        fs::write(self.file(&call.fingerprint.0, "pass"), "")?;
        fs::remove_file(self.file(id, "waiting"))?;
        Ok(Some(call))
    }

    /// Whether the call has a pass that is still good.
    pub fn has(&self, call: &Fingerprint) -> bool {
        let given = self
            .file(&call.0, "pass")
            .metadata()
            .and_then(|it| it.modified());
        given.is_ok_and(|given| !given.elapsed().is_ok_and(|age| age > PASS_LIFETIME))
    }

    /// Takes the call's pass, if it is there. Of two processes, only one can.
    pub fn take(&self, call: &Fingerprint) -> Option<TakenPass> {
        let (place, taken) = (self.file(&call.0, "pass"), self.file(&call.0, "taken"));
        fs::rename(&place, &taken).ok()?;
        Some(TakenPass { place, taken })
    }

    /// A file that is torn stands for no call.
    fn waiting(&self, id: &str) -> Option<WaitingCall> {
        serde_json::from_slice(&fs::read(self.file(id, "waiting")).ok()?).ok()
    }

    fn file(&self, name: &str, extension: &str) -> PathBuf {
        self.0.join(format!("{name}.{extension}"))
    }
}

/// A pass that no other call can use now. Dropping it gives it back.
pub struct TakenPass {
    place: PathBuf,
    taken: PathBuf,
}

impl TakenPass {
    /// Uses the pass up.
    pub fn spend(self) {
        fs::remove_file(&self.taken).ok();
    }
}

impl Drop for TakenPass {
    fn drop(&mut self) {
        fs::rename(&self.taken, &self.place).ok();
    }
}
