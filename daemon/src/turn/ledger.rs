//! What the call records establish about a turn: which writes a person approved, and which checks
//! passed.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use scout_decide::Answer;
use scout_engine::GitPart;
use scout_proto::Approval;
use scout_proto::state::SessionsDirectory;
use scout_redact::{redact, shown};
use scout_repo::Checkout;

use super::changes::Change;
use super::mark::GIT_CONFIG;
use crate::session::{CallEnd, CallLog, CallRecord, Reach, worktree_id};
use crate::stamp::CLOCK_STEP;

/// Another agent's call may have been asked about this long before the turn began, and approved
/// during it.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(1);

/// One call that may have run.
struct Call {
    record: CallRecord,
    /// None if it is still running, or never ran.
    end: Option<CallEnd>,
    /// It is of the session whose turn is being checked.
    is_own: bool,
    /// It was made in the working tree that is being checked.
    is_here: bool,
}

/// The calls of every session in a checkout, since what one agent was let do is no finding against
/// another.
pub(super) struct Ledger {
    calls: Vec<Call>,
}

impl Ledger {
    /// The calls since `start` that bear on the working tree at `root`, for this session of
    /// `project`.
    pub(super) fn since(start: Timestamp, session: &str, project: &Checkout, root: &Path) -> Self {
        let earliest = start.checked_sub(LONGEST_WAIT).unwrap_or(start);
        let own = SessionsDirectory::of(&project.root).map(|all| all.session(session));
        let places = BTreeSet::from([&project.root, &project.main_root, root]);
        let checkouts = places.into_iter().filter_map(SessionsDirectory::of);
        let (here, mut calls) = (worktree_id(root), Vec::new());
        for directory in checkouts.flat_map(|all| all.sessions()) {
            let is_own = Some(&directory) == own.as_ref();
            for (record, end) in CallLog::within(&directory).calls_since(earliest) {
                let is_of_this_turn = match &end {
                    Some(end) => end.at >= start,
                    None => record.at >= if is_own { start } else { earliest },
                };
                if is_of_this_turn && (record.answer != Answer::Deny || end.is_some()) {
                    let is_here = record.worktree == here;
                    calls.push(Call {
                        record,
                        end,
                        is_own,
                        is_here,
                    });
                }
            }
        }
        Self { calls }
    }

    /// A file that changed again after the approved call ended is not covered by it, unless it was
    /// only tidied.
    pub(super) fn accounts_for(&self, change: &Change) -> bool {
        let mut covering = self
            .calls
            .iter()
            .filter(|call| call.end.is_some() && call.covers(change));
        let still_holds = |call: &Call| {
            self.was_only_tidied_after(call, &change.path)
                && if change.is_deletion {
                    self.explains_absence(call, &change.path)
                } else {
                    change.at <= self.reach_of(call)
                        || self.was_tidied_at(change.at, Timestamp::MAX)
                }
        };
        covering.any(still_holds) || self.is_anothers(change)
    }

    /// A file's time tells only of its last write. So each tidying call notes what it found.
    fn was_only_tidied_after(&self, approved: &Call, path: &str) -> bool {
        self.after(approved)
            .all(|later| match later.record.files_before.get(path) {
                Some(Some(written)) => {
                    *written <= self.reach_of(approved)
                        || self.was_tidied_at(*written, later.record.at)
                }
                _ => true,
            })
    }

    /// Whether the approved call removed the file, or a later one put it away.
    fn explains_absence(&self, approved: &Call, path: &str) -> bool {
        let Some(left) = approved.left(path) else {
            // It named a directory, or is still running in the background.
            return true;
        };
        let mut tidying: Vec<_> = self
            .after(approved)
            .filter(|it| it.left(path).is_some())
            .collect();
        tidying.sort_by_key(|call| call.record.at);
        let found_it = |call: &&Call| matches!(call.record.files_before.get(path), Some(Some(_)));
        match tidying
            .into_iter()
            .rfind(|call| found_it(call) || call.left(path) != Some(None))
        {
            Some(last) => last.left(path) == Some(None),
            None => left.is_none(),
        }
    }

    /// The calls that began after this one had ended, and only tidy.
    fn after<'a>(&'a self, call: &'a Call) -> impl Iterator<Item = &'a Call> {
        let is_later =
            |later: &&Call| later.record.only_tidies && later.record.at > call.ran_until();
        self.calls.iter().filter(is_later)
    }

    /// The latest time that an approval covers. After an edit, the user's own hooks may format the
    /// file.
    fn reach_of(&self, call: &Call) -> Timestamp {
        if !call.record.is_edit {
            return call.ran_until();
        }
        let programs = self
            .calls
            .iter()
            .filter(|other| other.may_run_a_program() && other.ran_until() > call.ran_until());
        let next = programs.map(Call::earliest_write).min();
        next.unwrap_or(Timestamp::MAX).max(call.ran_until())
    }

    /// Whether all that ran at `time` only tidies, of the calls that began before `limit`.
    fn was_tidied_at(&self, time: Timestamp, limit: Timestamp) -> bool {
        let mut running = self
            .calls
            .iter()
            .filter(|call| call.record.at < limit)
            .filter(|call| call.may_run_a_program() && call.was_running_at(time))
            .peekable();
        running.peek().is_some() && running.all(|call| call.record.only_tidies)
    }

    /// What changes while only another agent's approved call runs is for that agent's own check to
    /// judge.
    fn is_anothers(&self, change: &Change) -> bool {
        let mut running = self
            .calls
            .iter()
            .filter(|call| call.was_running_at(change.at));
        let is_the_cause = |call: &Call| {
            let could_be = match (&call.end, call.record.approval) {
                (Some(_), _) => {
                    call.covers(change) || call.was_vetted() && call.may_run_a_program()
                }
                (None, Approval::Granted | Approval::Passed) => call.covers(change),
                // It may have been declined.
                (None, Approval::Prompted | Approval::NotEstablished) => false,
            };
            !call.is_own && call.is_here && could_be
        };
        running.clone().any(is_the_cause)
            && !running.any(|call| call.is_own && call.may_run_a_program())
    }

    /// Whether the check ran after these changes, and was not seen to fail.
    pub(super) fn ran_after(&self, check: &str, changes: &[Change]) -> bool {
        let check = redact(check);
        self.calls.iter().any(|call| {
            let Some(end) = call.end.as_ref().filter(|_| call.is_here) else {
                return false;
            };
            let came_before = |change: &Change| {
                let is_calls_own = || call.named().any(|path| path == change.path);
                change.at <= end.at && (call.record.checks_come_last || !is_calls_own())
            };
            end.checks_run.iter().any(|run| *run == check) && changes.iter().all(came_before)
        })
    }
}

impl Call {
    /// Whether, if it ran, a person approved it or the policy left that to the agent.
    fn was_vetted(&self) -> bool {
        self.record.approval.is_established() || self.record.answer == Answer::LeaveToAgent
    }

    /// A call that was asked about and has not ended may have been declined.
    fn may_run_a_program(&self) -> bool {
        let can = self.record.reach != Reach::NoFile && !self.record.is_edit;
        can && (self.end.is_some() || self.record.answer != Answer::Ask)
    }

    /// Files bear the time of a clock that lags by up to one step.
    fn earliest_write(&self) -> Timestamp {
        let began = self.record.at;
        began.checked_sub(CLOCK_STEP).unwrap_or(began)
    }

    fn ran_until(&self) -> Timestamp {
        let end = self.end.as_ref().filter(|end| !end.is_backgrounded);
        end.map_or(Timestamp::MAX, |end| end.at)
    }

    fn was_running_at(&self, time: Timestamp) -> bool {
        (self.earliest_write()..=self.ran_until()).contains(&time)
    }

    /// The file's time of change when the call ended, if that was noted.
    fn left(&self, path: &str) -> Option<Option<Timestamp>> {
        let end = self.end.as_ref().filter(|end| !end.is_backgrounded)?;
        end.files_after.get(path).copied()
    }

    /// The files and directories that it was seen to write, spelt as a change's path is.
    fn named(&self) -> impl Iterator<Item = String> {
        self.record.writes.iter().map(shown)
    }

    /// Whether it was let make this change.
    fn covers(&self, change: &Change) -> bool {
        let path = Path::new(&change.path);
        let is_named = |place: String| place == "." || !place.is_empty() && path.starts_with(place);
        let is_part = |part: &GitPart| match part {
            GitPart::Remotes => change.is_only_to_remotes || change.path == ".gitmodules",
            GitPart::Config => change.path == GIT_CONFIG,
            GitPart::Hooks => path.starts_with(".git/hooks"),
        };
        self.was_vetted()
            && (self.record.git_parts.iter().any(is_part) || self.named().any(is_named))
    }
}
