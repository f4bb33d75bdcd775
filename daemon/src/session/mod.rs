//! What is remembered of one agent session. It is on disk, so that any process decides the same.
//!
//! A session's directory holds its grants, a log (`calls`) with a `record` of each call and the
//! `answers` to repeat, and a small file of facts that seldom change. With those facts, `policy`
//! and `task` keep the agent from shedding its rules by a switch of branches.

mod answers;
mod calls;
mod commands;
mod identity;
mod policy;
mod record;
mod task;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use scout_agents::SessionNotes;
use scout_engine::Grant;
use scout_proto::state::{self, GRANTS_FILE, SessionsDirectory};
use scout_repo::files::{MAX_STATE_BYTES, read_limited};
use serde::{Deserialize, Serialize};

pub(crate) use self::answers::Answered;
pub(crate) use self::calls::CallLog;
pub(crate) use self::commands::GitPart;
pub(crate) use self::identity::KnownIdentity;
pub(crate) use self::policy::{Moment, SessionGuard};
pub(crate) use self::record::{CallEnd, CallKey, CallRecord, Reach, worktree_id};

const FACTS_FILE: &str = "session.json";
/// As long as an agent keeps a session to resume.
const KEEP: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Past this, the oldest grants ask again.
const MAX_GRANTS: usize = 1000;

/// The facts about a session that seldom change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Facts {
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
    git_identity: Option<KnownIdentity>,
    adapter_notes: SessionNotes,
}

/// One session in one checkout, for the length of one event.
pub(crate) struct Session {
    all: SessionsDirectory,
    directory: PathBuf,
    facts: RefCell<Facts>,
}

impl Session {
    /// None when the event names no session, or the user has no home to keep one in.
    pub(crate) fn open(root: &Path, id: Option<&str>) -> Option<Self> {
        let all = SessionsDirectory::of(root)?;
        let directory = all.session(id?);
        let facts = RefCell::new(read_facts(&directory));
        Some(Self {
            all,
            directory,
            facts,
        })
    }

    pub(crate) fn calls(&self) -> CallLog<'_> {
        CallLog::within(&self.directory)
    }

    /// What a person has approved for this session.
    pub(crate) fn grants(&self) -> Vec<Grant> {
        Grant::held_in(&self.directory)
    }

    /// Adds to what a person has approved for this session.
    pub(crate) fn grant(&self, new: &[Grant]) -> io::Result<()> {
        let _lock = self.lock()?;
        let mut grants = self.grants();
        grants.retain(|grant| !new.contains(grant));
        grants.extend_from_slice(new);
        grants.drain(..grants.len().saturating_sub(MAX_GRANTS));
        self.replace(GRANTS_FILE, &serde_json::to_vec(&grants)?)
    }

    /// Notes that a command which can change any file goes on after its call has ended.
    pub(crate) fn note_background_call(&self) -> io::Result<()> {
        self.update(|facts| facts.has_background_call = true)
    }

    /// Notes that a turn has ended, and that nothing which the agent started still runs.
    pub(crate) fn note_idle(&self) -> io::Result<()> {
        self.calls().note_turn_boundary()?;
        self.update(|facts| facts.has_background_call = false)
    }

    /// The remote and git user, as they were last looked up for this session.
    pub(crate) fn identity(&self) -> Option<KnownIdentity> {
        self.facts.borrow().git_identity.clone()
    }

    pub(crate) fn note_identity(&self, identity: &KnownIdentity) -> io::Result<()> {
        self.update(|facts| facts.git_identity = Some(identity.clone()))
    }

    /// What the agent's adapter has asked us to keep.
    pub(crate) fn adapter_notes(&self) -> SessionNotes {
        self.facts.borrow().adapter_notes.clone()
    }

    pub(crate) fn note_for_adapter(&self, notes: &SessionNotes) -> io::Result<()> {
        self.update(|facts| facts.adapter_notes.extend(notes.iter().cloned()))
    }

    fn facts(&self) -> Facts {
        self.facts.borrow().clone()
    }

    /// Changes the facts under a lock, since another process may serve the same session.
    fn update(&self, change: impl Fn(&mut Facts)) -> io::Result<()> {
        let before = self.facts();
        change(&mut self.facts.borrow_mut());
        if *self.facts.borrow() == before {
            return Ok(());
        }
        let _lock = self.lock()?;
        let mut stored = read_facts(&self.directory);
        change(&mut stored);
        self.replace(FACTS_FILE, &serde_json::to_vec(&stored)?)
    }

    /// Keeps out any other process that serves the same session.
    fn lock(&self) -> io::Result<File> {
        state::create_private(&self.directory)?;
        let directory = File::open(&self.directory)?;
        directory.lock()?;
        Ok(directory)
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

fn read_facts(directory: &Path) -> Facts {
    let bytes = read_limited(&directory.join(FACTS_FILE), MAX_STATE_BYTES).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// Removes the files of sessions that are long over.
pub(crate) fn prune() {
    state::forget_sessions_idle_since(SystemTime::now() - KEEP);
}
