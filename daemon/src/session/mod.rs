//! What is remembered of one agent session. It is on disk, so that any process decides the same.

mod answers;
mod calls;
mod policy;
mod task;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use scout_engine::Grant;
use scout_proto::state::{self, GRANTS_FILE, SessionsDirectory};
use scout_repo::files::{MAX_STATE_BYTES, read_limited};
use serde::{Deserialize, Serialize};

pub(crate) use self::answers::{Answered, OwnEntry};
pub(crate) use self::calls::{CallKey, CallLog, Checks, Reach, StartedCall};
pub(crate) use self::policy::{Moment, SessionGuard};
use crate::file_cache::FileCache;
use crate::identity::KnownIdentity;

const MEMORY_FILE: &str = "session.json";
/// As long as an agent keeps a session to resume.
const KEEP: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Past this, the oldest grants ask again.
const MAX_GRANTS: usize = 1000;

/// The facts about a session that seldom change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    /// The hash of the last policy that came from a person.
    trusted_policy: Option<String>,
    /// When one of the agent's calls replaced that policy. It is then held until `compile` runs.
    held_since: Option<Timestamp>,
    /// Whether the user knows that the checkout's policy is not the only one that applies.
    user_was_told: bool,
    /// A command that can change any file was left running.
    has_background_call: bool,
    /// The session was guarded by a baseline, in a repository with no policy.
    had_only_a_baseline: bool,
    task: Option<task::KeptTask>,
    identity: Option<KnownIdentity>,
    /// Which events have come through the agent's own hook entry: see [`OwnEntry`].
    started_at_own_entry: bool,
    prompted_at_own_entry: bool,
}

/// What this process has read of the sessions' files.
#[derive(Default)]
pub(crate) struct SessionCache {
    memories: FileCache<Rc<Memory>>,
    grants: FileCache<Rc<[Grant]>>,
}

/// One session in one checkout.
pub(crate) struct Session<'a> {
    cache: &'a SessionCache,
    all: SessionsDirectory,
    directory: PathBuf,
}

impl<'a> Session<'a> {
    /// None when the event names no session, or the user has no home to keep one in.
    pub(crate) fn open(cache: &'a SessionCache, root: &Path, id: Option<&str>) -> Option<Self> {
        let all = SessionsDirectory::of(root)?;
        let directory = all.session(id?);
        Some(Self {
            cache,
            all,
            directory,
        })
    }

    pub(crate) fn calls(&self) -> CallLog<'_> {
        CallLog::within(&self.directory)
    }

    /// What a person has approved for this session.
    pub(crate) fn grants(&self) -> Rc<[Grant]> {
        let read = || Grant::held_in(&self.directory).into();
        self.cache
            .grants
            .get(&[self.directory.join(GRANTS_FILE)], read)
    }

    /// Adds to what a person has approved for this session.
    pub(crate) fn grant(&self, new: &[Grant]) -> io::Result<()> {
        let _lock = self.lock()?;
        let mut grants = self.grants().to_vec();
        grants.retain(|grant| !new.contains(grant));
        grants.extend_from_slice(new);
        grants.drain(..grants.len().saturating_sub(MAX_GRANTS));
        self.replace(GRANTS_FILE, &serde_json::to_vec(&grants)?)
    }

    /// Keeps out any other process that serves the same session.
    fn lock(&self) -> io::Result<File> {
        state::create_private(&self.directory)?;
        let directory = File::open(&self.directory)?;
        directory.lock()?;
        Ok(directory)
    }

    /// Notes that a command which can change any file goes on after its call has ended.
    pub(crate) fn note_background_call(&self) -> io::Result<()> {
        self.update(|memory| memory.has_background_call = true)
    }

    /// Notes that nothing which the agent started still runs.
    pub(crate) fn note_idle(&self) -> io::Result<()> {
        self.update(|memory| memory.has_background_call = false)
    }

    /// The remote and git user, as they were last looked up for this session.
    pub(crate) fn identity(&self) -> Option<KnownIdentity> {
        self.memory().identity.clone()
    }

    pub(crate) fn note_identity(&self, identity: &KnownIdentity) -> io::Result<()> {
        self.update(|memory| memory.identity = Some(identity.clone()))
    }

    fn memory(&self) -> Rc<Memory> {
        let file = self.directory.join(MEMORY_FILE);
        self.cache.memories.get(std::slice::from_ref(&file), || {
            let bytes = read_limited(&file, MAX_STATE_BYTES).unwrap_or_default();
            Rc::new(serde_json::from_slice(&bytes).unwrap_or_default())
        })
    }

    /// Changes the memory under a lock, since another process may serve the same session.
    fn update(&self, change: impl Fn(&mut Memory)) -> io::Result<()> {
        let changed = || {
            let before = self.memory();
            let mut after = Memory::clone(&before);
            change(&mut after);
            (after != *before).then_some(after)
        };
        if changed().is_none() {
            return Ok(());
        }
        let _lock = self.lock()?;
        match changed() {
            Some(memory) => self.replace(MEMORY_FILE, &serde_json::to_vec(&memory)?),
            None => Ok(()),
        }
    }

    /// Writes one of the session's files in one step. It is not synced: a call must not wait for
    /// the disk.
    fn replace(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        state::create_private(&self.directory)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.directory)?;
        draft.write_all(contents)?;
        draft.persist(self.directory.join(name))?;
        Ok(())
    }
}

/// Removes the files of sessions that are long over.
pub(crate) fn prune() {
    state::forget_sessions_idle_since(SystemTime::now() - KEEP);
}
