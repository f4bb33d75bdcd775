//! Picks this branch's records out of the local journal.

use std::io;

use scout_receipts::{Kind, Receipt, Store};
use scout_redact::redact;

use super::Claims;

/// Visits, newest first, each call made on this branch or on a commit from the merge base to `HEAD`.
pub(super) fn visit<'a>(
    claims: &mut Claims<'a>,
    mut visit: impl FnMut(&mut Claims<'a>, Receipt),
) -> io::Result<()> {
    let checkout = &claims.branch.checkout;
    let branch = checkout
        .head()
        .branch
        .map(|name| redact(&name).into_owned());
    for entry in Store::open(&checkout.main_root)?.journal()? {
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
