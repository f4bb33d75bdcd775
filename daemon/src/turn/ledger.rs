//! What the journal establishes about a turn: which writes the user approved, and which checks
//! passed.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use scout_proto::Decision;
use scout_receipts::{ActionKind, Kind, Receipt, Status, Store};
use scout_redact::redact;
use scout_redact::shown;

use super::changes::Change;
use super::commands::{self, GitPart};
use super::mark::GIT_CONFIG;
use crate::stamp::CLOCK_STEP;

/// Another agent's call may have been asked about this long before the turn began, and approved
/// during it.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(1);

/// One call that was not denied.
struct Call {
    is_own: bool,
    /// It was made in the working tree that is being checked.
    is_here: bool,
    was_asked: bool,
    began: Timestamp,
    /// None if it is still running, or never ran.
    end: Option<End>,
    action: Option<ActionKind>,
    /// The files and directories that it was seen to write.
    named: Vec<String>,
    git_parts: Vec<GitPart>,
    only_tidies: bool,
}

struct End {
    at: Timestamp,
    is_backgrounded: bool,
    /// The required checks that passed, or that ran with their status hidden.
    checks_run: Vec<String>,
}

/// The calls of every agent in one repository, since what one of them was let do is no finding
/// against another.
pub(super) struct Ledger {
    /// Newest first.
    calls: Vec<Call>,
}

impl Ledger {
    pub(super) fn since(
        start: Timestamp,
        session: &str,
        main_root: &Path,
        root: &Path,
    ) -> io::Result<Self> {
        let (store, mut calls, mut ends) = (Store::open(main_root)?, Vec::new(), HashMap::new());
        let earliest = start.checked_sub(LONGEST_WAIT).unwrap_or(start);
        let (session, root) = (
            redact(session).into_owned(),
            redact(&root.to_string_lossy()).into_owned(),
        );
        for entry in store.journal()? {
            let Some((time, receipt)) = entry?.and_then(|receipt| Some((receipt.time()?, receipt)))
            else {
                continue;
            };
            if time < earliest {
                break;
            }
            // Where an agent gives no id, the call's input stands in.
            let call_id = receipt
                .tool_use_id
                .clone()
                .or(receipt.tool_input_hash.clone());
            let id = (receipt.session_id.clone(), call_id);
            if let Some(realized) = receipt.realized {
                let end = End {
                    at: time,
                    is_backgrounded: realized.status == Some(Status::Backgrounded),
                    checks_run: [realized.checks_passed, realized.checks_with_hidden_status]
                        .concat(),
                };
                ends.insert(id, end);
            } else if receipt.kind == Kind::AgentAction && receipt.decision != Some(Decision::Deny)
            {
                let end = ends.remove(&id);
                let is_own = receipt.session_id.as_deref().unwrap_or_default() == session;
                let is_of_this_turn = end
                    .as_ref()
                    .map_or(time >= start || !is_own, |end| end.at >= start);
                if is_of_this_turn {
                    calls.push(Call::new(&receipt, time, end, is_own, receipt.repo == root));
                }
            }
        }
        Ok(Self { calls })
    }

    /// A file that changed again after the approved call ended is not covered by it, unless it was
    /// only tidied.
    pub(super) fn accounts_for(&self, change: &Change) -> bool {
        let mut approved = self
            .calls
            .iter()
            .filter(|call| call.is_approved() && call.covers(change));
        let is_approved = approved.any(|call| {
            change.is_deletion || change.at <= self.reach_of(call) || self.was_tidied_at(change.at)
        });
        is_approved || self.is_anothers(change)
    }

    /// The latest time that an approval covers. After an edit, the user's own hooks may format the
    /// file.
    fn reach_of(&self, call: &Call) -> Timestamp {
        if call.action != Some(ActionKind::Write) {
            return call.ran_until();
        }
        let programs = self
            .calls
            .iter()
            .filter(|other| other.may_run_a_program() && other.ran_until() > call.ran_until());
        let next = programs.map(Call::earliest_write).min();
        next.unwrap_or(Timestamp::MAX).max(call.ran_until())
    }

    fn was_tidied_at(&self, time: Timestamp) -> bool {
        let mut running = self
            .calls
            .iter()
            .filter(|call| call.may_run_a_program() && call.was_running_at(time))
            .peekable();
        running.peek().is_some() && running.all(|call| call.only_tidies)
    }

    /// What changes while only another agent's approved call runs is for that agent's own check to
    /// judge.
    fn is_anothers(&self, change: &Change) -> bool {
        let mut running = self
            .calls
            .iter()
            .filter(|call| call.was_running_at(change.at));
        // Until a call ends we do not know that it was approved, so it must name the file.
        let is_the_cause = |call: &Call| {
            !call.is_own
                && call.is_here
                && call.was_asked
                && (call.covers(change) || call.may_run_a_program())
        };
        running.clone().any(is_the_cause)
            && !running.any(|call| call.is_own && call.may_run_a_program())
    }

    /// Whether the check ran after these changes, and was not seen to fail.
    /// A call that also edited one of the files may have done so after the check.
    pub(super) fn ran_after(&self, check: &str, changes: &[Change]) -> bool {
        let check = redact(check);
        self.calls.iter().any(|call| {
            let Some(end) = call.end.as_ref().filter(|_| call.is_here) else {
                return false;
            };
            let came_before =
                |change: &Change| change.at <= end.at && !call.named.contains(&change.path);
            end.checks_run.iter().any(|run| *run == check) && changes.iter().all(came_before)
        })
    }
}

impl Call {
    fn new(
        receipt: &Receipt,
        began: Timestamp,
        end: Option<End>,
        is_own: bool,
        is_here: bool,
    ) -> Self {
        let command = receipt.command.as_deref();
        Self {
            is_own,
            is_here,
            was_asked: receipt.needed_approval(),
            began,
            end,
            action: receipt.action,
            named: receipt.files_considered.iter().map(shown).collect(),
            git_parts: command
                .map(commands::git_parts_written_by)
                .unwrap_or_default(),
            only_tidies: !receipt.truncated && command.is_some_and(commands::only_tidies),
        }
    }

    fn is_approved(&self) -> bool {
        self.was_asked && self.end.is_some()
    }

    /// A call that was asked about and has not ended may have been declined.
    fn may_run_a_program(&self) -> bool {
        let can = matches!(
            self.action,
            Some(ActionKind::Shell | ActionKind::Mcp | ActionKind::Other)
        );
        can && (self.end.is_some() || !self.was_asked)
    }

    /// Files bear the time of a clock that lags by up to one step.
    fn earliest_write(&self) -> Timestamp {
        self.began.checked_sub(CLOCK_STEP).unwrap_or(self.began)
    }

    fn ran_until(&self) -> Timestamp {
        let end = self.end.as_ref().filter(|end| !end.is_backgrounded);
        end.map_or(Timestamp::MAX, |end| end.at)
    }

    fn was_running_at(&self, time: Timestamp) -> bool {
        (self.earliest_write()..=self.ran_until()).contains(&time)
    }

    fn covers(&self, change: &Change) -> bool {
        let path = Path::new(&change.path);
        let is_named =
            |place: &String| place == "." || !place.is_empty() && path.starts_with(place);
        let is_part = |part: &GitPart| match part {
            GitPart::Remotes => change.is_only_to_remotes || change.path == ".gitmodules",
            GitPart::Config => change.path == GIT_CONFIG,
            GitPart::Hooks => path.starts_with(".git/hooks"),
        };
        self.named.iter().any(is_named) || self.git_parts.iter().any(is_part)
    }
}
