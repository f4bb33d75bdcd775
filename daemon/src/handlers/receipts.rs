//! Starting and storing the receipt of an event.

use std::path::Path;

use scout_engine::{judged_arguments, without_file_contents};
use scout_proto::call::Call;
use scout_proto::environment::MIRROR_VARIABLE;
use scout_receipts::{AppendError, Kind, Receipt};
use scout_repo::Identity;

use super::EventContext;
use crate::session::KnownIdentity;

/// A receipt that says who, where and under which policy.
pub(super) fn new(cx: &EventContext, kind: Kind) -> Receipt {
    let user = cx.environment.get("USER").and_then(|user| user.to_str());
    let mut receipt = Receipt::new(
        kind,
        &cx.worktree.root,
        cx.worktree.head_for_receipts(),
        user,
    );
    receipt.note_event(cx.event);
    receipt.note_identity(identity(cx));
    if let Some(effective) = cx.guard().effective() {
        receipt.policy_hash = effective.hash().map(str::to_owned);
        receipt.required_checks = effective.policy().required_checks.clone();
    }
    receipt.warnings.extend(cx.guard().drift.clone());
    receipt.mode = cx.guard().mode();
    receipt
}

/// A receipt that also says what a call acts on. It names the branch of the directory that the call
/// `works_in`, which may be another working tree of the repository.
pub(super) fn of_call(cx: &EventContext, call: &Call, works_in: Option<&Path>) -> Receipt {
    let mut receipt = new(cx, Kind::AgentAction);
    let other = works_in.map(|directory| cx.worktree.worktree_holding(directory));
    if let Some(other) = other.filter(|other| *other != cx.worktree) {
        let head = other.head_for_receipts();
        (receipt.git_branch, receipt.git_commit) = (head.branch, head.commit);
    }
    note_call(&mut receipt, call);
    receipt
}

/// The line by which the call's receipt names it, safe to store and to show.
pub(super) fn summary(call: &Call) -> String {
    let mut receipt = Receipt::default();
    note_call(&mut receipt, call);
    scout_redact::shown(receipt.scrubbed().task_summary)
}

fn note_call(receipt: &mut Receipt, call: &Call) {
    receipt.note_call(call, |command, dialect| {
        without_file_contents(command, dialect).into()
    });
    receipt.note_arguments(judged_arguments(call));
}

/// Fails when the journal does not have the receipt.
pub(super) fn store(cx: &EventContext, mut receipt: Receipt) -> Result<(), AppendError> {
    if cx.link.is_abandoned() {
        return Ok(());
    }
    let guard = cx.guard();
    if let Some(effective) = guard.effective() {
        receipt.class_files(effective.scope());
    }
    let mirror = cx.environment.path(MIRROR_VARIABLE);
    let stored = cx.state.journals.append(guard, receipt, mirror);
    match stored.inspect_err(|error| cx.user.tell_once(error)) {
        Err(AppendError::Mirror { .. }) => Ok(()),
        stored => stored,
    }
}

/// For an event that goes ahead with or without its receipt.
pub(super) fn store_or_tell(cx: &EventContext, receipt: Receipt) {
    store(cx, receipt).ok();
}

/// Asks git once for each session, and again when the repository's configuration has changed.
fn identity(cx: &EventContext) -> Result<Identity, String> {
    let checkout = &cx.guard().checkout;
    let stored = cx.session.as_ref().and_then(|session| session.identity());
    if let Some(known) = stored.filter(|known| known.holds_for(checkout)) {
        return Ok(known.identity);
    }
    let known = KnownIdentity::ask_git(checkout)?;
    // A session that no policy has guarded must leave no files.
    if let Some(session) = cx.session.as_ref().filter(|_| cx.guard().rules.is_ok()) {
        session.note_identity(&known);
    }
    Ok(known.identity)
}
