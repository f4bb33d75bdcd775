//! Picks this branch's records out of the local journal.

use std::io;

use jiff::{SignedDuration, Timestamp};
use scout_receipts::{Kind, Receipt, Store};
use scout_redact::redact;

use super::BranchReceipts;

/// A commit is dated by the clock of whoever made it.
const CLOCK_ERROR: SignedDuration = SignedDuration::from_hours(1);
/// How the first entry of a branch's reflog begins, until git expires it.
const BEGINNINGS: [&str; 3] = ["branch: Created", "clone:", "commit (initial)"];

/// Visits, newest first, each call made on this branch or on a commit from the merge base to
/// `HEAD`.
pub(super) fn visit<'a>(
    claims: &mut BranchReceipts<'a>,
    mut visit: impl FnMut(&mut BranchReceipts<'a>, Receipt),
) -> io::Result<()> {
    let checkout = &claims.branch.checkout;
    let branch = checkout.head().branch;
    let store = Store::open(&checkout.main_root)?;
    let since = if store.has_rotated()? {
        earliest_call(claims, branch.as_deref())
    } else {
        None
    };
    let branch = branch.map(|name| redact(&name).into_owned());
    for entry in store.journal_since(since)? {
        let Some(receipt) =
            entry?.filter(|it| it.kind == Kind::AgentAction && it.decision.is_some())
        else {
            continue;
        };
        let on_our_commit = |commit| {
            claims.history().own.contains(commit) || claims.history().forks.contains(commit)
        };
        if branch.is_some() && receipt.git_branch == branch
            || receipt.git_commit.as_ref().is_some_and(on_our_commit)
        {
            visit(claims, receipt);
        }
    }
    Ok(())
}

/// A time before the branch and all of its commits existed, if git still knows one.
fn earliest_call(claims: &BranchReceipts, branch: Option<&str>) -> Option<Timestamp> {
    let git = &claims.branch.git;
    let history = claims.history();
    let commits: String = history
        .own
        .iter()
        .chain(&history.forks)
        .map(|id| format!("{id}\n"))
        .collect();
    let dated = git.run_with_input(
        ["rev-list", "--no-walk", "--timestamp", "--stdin"],
        commits.as_bytes(),
    );
    let dated = String::from_utf8(dated.ok()?).ok()?;
    let mut seconds: Vec<_> = dated
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();

    // After a rebase, the branch is older than its commits.
    let reflog;
    if let Some(branch) = branch {
        let name = format!("refs/heads/{branch}");
        reflog = git
            .text([
                "log",
                "--walk-reflogs",
                "--date=unix",
                "--format=%gd %gs",
                &name,
                "--",
            ])
            .ok()?;
        let (selector, message) = reflog.lines().last()?.split_once("} ")?;
        if !BEGINNINGS
            .iter()
            .any(|beginning| message.starts_with(beginning))
        {
            return None;
        }
        seconds.push(selector.rsplit('{').next()?);
    }
    let earliest = seconds.iter().map(|it| it.parse::<i64>().ok()).min()??;
    Timestamp::from_second(earliest)
        .ok()?
        .checked_sub(CLOCK_ERROR)
        .ok()
}
