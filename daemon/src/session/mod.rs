//! What is remembered of one agent session. It is on disk, so that any process decides the same.
//!
//! A session's directory holds its grants, a log (`calls`) with a `record` of each call and the
//! `answers` to repeat, and a small file of facts that seldom change. With those facts, `policy`
//! and `task` keep the agent from shedding its rules by a switch of branches.
//!
//! State that cannot be read or stored stops nothing and loosens nothing, and the user is told.

mod answers;
mod calls;
mod identity;
mod policy;
mod record;
mod start;
mod task;

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_agents::SessionNotes;
use scout_engine::Grant;
use scout_proto::state::{self, GRANTS_FILE, SessionsDirectory};
use scout_repo::Checkout;
use scout_repo::files::{MAX_STATE_BYTES, read_limited};
use serde::{Deserialize, Serialize};

pub(crate) use self::answers::Answered;
pub(crate) use self::calls::CallLog;
pub(crate) use self::identity::KnownIdentity;
pub(crate) use self::policy::{Moment, SessionGuard};
pub(crate) use self::record::{CallEnd, CallKey, CallRecord, FileTimes, Reach, worktree_id};
use self::task::KeptTask;

const FACTS_FILE: &str = "session.json";
/// Past this, the oldest grants ask again.
const MAX_GRANTS: usize = 1000;
/// Past this, the oldest approved files are no longer watched.
const MAX_APPROVED_FILES: usize = 200;

/// The facts about a session that seldom change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Facts {
    started_at: Option<Timestamp>,
    /// The hash of the last policy that came from a person.
    trusted_policy: Option<String>,
    /// That policy has left the checkout, and no call of the agent's was running.
    person_removed_policy: bool,
    /// Whether the user knows that the checkout's policy is not the only one that applies.
    user_was_told: bool,
    /// When a command began that can change any file, and was left running.
    background_since: Option<Timestamp>,
    /// The session was guarded by a baseline, in a repository with no policy.
    had_only_a_baseline: bool,
    kept_task: Option<KeptTask>,
    /// The files that a person has let the agent write in this turn.
    approved_files: Vec<String>,
    git_identity: Option<KnownIdentity>,
    adapter_notes: SessionNotes,
}

/// One session in one checkout, for the length of one event.
pub(crate) struct Session {
    all: SessionsDirectory,
    directory: PathBuf,
    facts: RefCell<Facts>,
    /// Its directory is there, and cannot be looked into.
    is_unreadable: bool,
    /// What has gone wrong with its files, for the user.
    troubles: RefCell<Vec<String>>,
}

impl Session {
    /// None when the event names no session, or the user has no home to keep one in.
    pub(crate) fn open(checkout: &Checkout, id: Option<&str>) -> Option<Self> {
        let all = SessionsDirectory::of(&checkout.root)?;
        let mut session = Self::within(&all, all.session(id?));
        let mut facts = session.stored_facts();
        // A session with no facts here is new, or its checkout has been moved.
        if facts.as_ref().is_ok_and(|it| *it == Facts::default()) {
            SessionsDirectory::following_moves(&checkout.root, &checkout.git_dir);
            facts = session.stored_facts();
        }
        match facts {
            Ok(facts) => session.facts = facts.into(),
            Err(error) if session.directory.is_dir() => session.recover(checkout, &error),
            Err(_) => {}
        }
        Some(session)
    }

    fn within(all: &SessionsDirectory, directory: PathBuf) -> Self {
        Self {
            all: all.clone(),
            directory,
            facts: RefCell::default(),
            is_unreadable: false,
            troubles: RefCell::default(),
        }
    }

    /// Goes on from the strictest facts that the lost ones may have been: the agent may have left
    /// the last policy and the last scope behind.
    fn recover(&mut self, checkout: &Checkout, error: &io::Error) {
        self.troubles.get_mut().push(format!(
            "cannot read this session's state ({error}). The last policy and scope that it may \
            have had still apply."
        ));
        self.is_unreadable = fs::read_dir(&self.directory).is_err();
        let (trusted_policy, made) = self.newest_copy().unzip();
        let facts = Facts {
            trusted_policy,
            background_since: Some(made.and_then(|it| it.try_into().ok()).unwrap_or_default()),
            kept_task: KeptTask::newest(checkout),
            ..Facts::default()
        };
        self.update(|lost| lost.clone_from(&facts));
    }

    /// The checkout's other sessions in which something has happened since `time`.
    fn others_active_since(&self, time: Timestamp) -> impl Iterator<Item = Self> {
        let others = self.all.sessions().filter(|it| *it != self.directory);
        let active = others.filter(move |it| CallLog::within(it).was_written_since(time));
        active.filter_map(|directory| {
            let other = Self::within(&self.all, directory);
            other.facts.replace(other.stored_facts().ok()?);
            Some(other)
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
        keep_last(&mut grants, new, MAX_GRANTS);
        self.replace(
            &self.directory.join(GRANTS_FILE),
            &serde_json::to_string(&grants)?,
        )
    }

    /// The files that a person has let the agent write in this turn.
    pub(crate) fn approved_files(&self) -> Vec<String> {
        self.facts.borrow().approved_files.clone()
    }

    pub(crate) fn note_approved_files(&self, files: &[String]) {
        self.update(|facts| keep_last(&mut facts.approved_files, files, MAX_APPROVED_FILES));
    }

    /// Notes that a command which can change any file goes on after its call has ended.
    pub(crate) fn note_background_call(&self, began: Timestamp) {
        self.update(|facts| _ = facts.background_since.get_or_insert(began));
    }

    /// Notes that a turn has ended, and that nothing which the agent started still runs.
    pub(crate) fn note_idle(&self) -> io::Result<()> {
        self.update(|facts| (facts.background_since, facts.approved_files) = (None, Vec::new()));
        self.calls().note_turn_boundary(None)
    }

    /// The remote and git user, as they were last looked up for this session.
    pub(crate) fn identity(&self) -> Option<KnownIdentity> {
        self.facts.borrow().git_identity.clone()
    }

    pub(crate) fn note_identity(&self, identity: &KnownIdentity) {
        self.update(|facts| facts.git_identity = Some(identity.clone()));
    }

    /// What the agent's adapter has asked us to keep.
    pub(crate) fn adapter_notes(&self) -> SessionNotes {
        self.facts.borrow().adapter_notes.clone()
    }

    pub(crate) fn note_for_adapter(&self, notes: &SessionNotes) {
        self.update(|facts| facts.adapter_notes.extend(notes.iter().cloned()));
    }

    /// Keeps a failure to store something for the user, and says whether all went well.
    pub(crate) fn note_failure(&self, stored: io::Result<()>) -> bool {
        match stored {
            // With a broken policy from its start, a session has no directory and nothing to keep.
            Err(error) if error.kind() != ErrorKind::NotFound => {
                self.troubles.borrow_mut().push(format!(
                    "cannot store this session's state ({}), so approvals are forgotten and a \
                    branch switch may end its guard. Run `frontier-scout doctor`.",
                    error.kind()
                ));
                false
            }
            _ => true,
        }
    }

    /// What has gone wrong with the session's files during this event.
    pub(crate) fn troubles(&self) -> Vec<String> {
        self.troubles.take()
    }

    fn facts(&self) -> Facts {
        self.facts.borrow().clone()
    }

    fn stored_facts(&self) -> io::Result<Facts> {
        match read_limited(&self.directory.join(FACTS_FILE), MAX_STATE_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Facts::default()),
            bytes => Ok(serde_json::from_slice(&bytes?)?),
        }
    }

    /// Changes the facts under a lock, since another process may serve the same session.
    fn update(&self, change: impl Fn(&mut Facts)) {
        let before = self.facts();
        change(&mut self.facts.borrow_mut());
        if *self.facts.borrow() != before {
            self.note_failure(self.lock().and_then(|_lock| {
                let mut stored = self.stored_facts().unwrap_or(before);
                change(&mut stored);
                self.replace(
                    &self.directory.join(FACTS_FILE),
                    &serde_json::to_string(&stored)?,
                )
            }));
        }
    }

    /// Keeps out any other process that serves the same session.
    fn lock(&self) -> io::Result<File> {
        state::create_private(&self.directory)?;
        let directory = scout_sys::files::open_to_lock(&self.directory)?;
        directory.lock()?;
        Ok(directory)
    }

    /// Writes one of the session's files in one step. It is not synced: a call must not wait for
    /// the disk.
    fn replace(&self, file: &Path, contents: &str) -> io::Result<()> {
        state::create_private(&self.directory)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.directory)?;
        draft.write_all(contents.as_bytes())?;
        draft.persist(file)?;
        Ok(())
    }
}

/// Puts `new` at the end of a list with no repeats, which keeps its last `most` items.
fn keep_last<T: Clone + PartialEq>(list: &mut Vec<T>, new: &[T], most: usize) {
    list.retain(|item| !new.contains(item));
    list.extend_from_slice(new);
    list.drain(..list.len().saturating_sub(most));
}
