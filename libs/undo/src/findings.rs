//! What the engine must know of a call's losses: whose work each discard takes, and what would be
//! lost for good.

use std::path::{Path, PathBuf};

use scout_policy::Effective;
use scout_repo::Checkout;
use scout_repo::losses::{Discard, Discarded, Extent, Fate, Findings, Losses, Uncopied};

use crate::authors::Author;
use crate::committed::{Committed, INDEX};
use crate::history::{History, Seen};
use crate::listing::{Listed, clean_files};
use crate::log::{Version, stamp_of_file};
use crate::plan::Plan;
use crate::store::Store;

/// The findings for a call in a new session, with nothing copied. `obstacle` is why no copy could
/// be made, if the caller knows of a reason besides the policy.
pub fn foresee(
    losses: &Losses,
    checkout: &Checkout,
    policy: &Effective,
    obstacle: Option<Uncopied>,
) -> Findings {
    let mut plan = Plan::of(losses, &checkout.root, policy);
    let turned_off = (!policy.policy().undo).then_some(Uncopied::TurnedOff);
    if let Some(why) = turned_off.or(obstacle) {
        plan.refuse_all(&why);
    }
    of(&plan, None)
}

/// `own` is the store and the session, if the plan's copies are in that store's log.
pub(crate) fn of(plan: &Plan, own: Option<(&Store, &str)>) -> Findings {
    let own = own.filter(|_| !plan.discards.is_empty());
    let history = own.and_then(|(store, session)| Some((store, store.history().ok()?, session)));
    let discards = plan.discards.iter().map(|(discard, checkout, listed)| {
        let owned = match &history {
            Some((store, history, session)) => {
                agents_own(store, history, session, discard, &checkout.root, listed)
            }
            None => listed.iter().map(|it| loses_nothing(it, discard)).collect(),
        };
        let files = listed
            .iter()
            .zip(owned)
            .map(|(it, is_agents_own)| Discarded {
                path: it.path.clone(),
                is_agents_own,
            });
        ((*discard).clone(), files.collect())
    });
    Findings {
        discards: discards.collect(),
        uncopied: lost_for_good(plan),
    }
}

/// Bringing a deleted file back destroys nothing.
fn loses_nothing(listed: &Listed, discard: &Discard) -> bool {
    listed.path.symlink_metadata().is_err() && !loses_staged_contents(listed, discard)
}

fn loses_staged_contents(listed: &Listed, discard: &Discard) -> bool {
    listed.has_staged_contents() && discard.extent != Extent::Unstaged
}

/// For each listed file, whether all that the discard takes from it is this session's work.
fn agents_own(
    store: &Store,
    history: &History,
    session: &str,
    discard: &Discard,
    root: &Path,
    listed: &[Listed],
) -> Vec<bool> {
    let lineages: Vec<_> = (listed.iter())
        .map(|it| history.lineage(&it.path, usize::MAX))
        .collect();
    let wanted = listed.iter().zip(&lineages).flat_map(|(it, lineage)| {
        let heads = lineage.iter().filter_map(|seen| seen.call.head.as_deref());
        heads
            .chain(["HEAD", INDEX])
            .map(|at| (at, it.path.as_path()))
    });
    let committed = Committed::fetch(root, wanted);
    // Git's own conflict markers are among what it discards when it gives up.
    let least_sure = match discard.extent {
        Extent::Merge | Extent::Rebase => Author::Unsure,
        _ => Author::Agent,
    };
    let is_own = |(it, lineage): (&Listed, &Vec<Seen>)| {
        let is_at = |at: &str, version: &Version| {
            let contents = store.contents(version);
            contents.is_ok_and(|contents| committed.holds(at, &it.path, &contents))
        };
        let is_kept = |seen: &Seen, version: &Version| {
            is_at("HEAD", version)
                || seen
                    .call
                    .head
                    .as_ref()
                    .is_some_and(|head| is_at(head, version))
                || (discard.extent == Extent::Unstaged && is_at(INDEX, version))
        };
        let owner_of = |lineage| history.owner(&it.path, lineage, Some(session), is_kept);
        // What is staged is judged as the version that it once was in the working tree.
        let staged = || {
            let is_staged = |seen: &Seen| seen.version.is_some_and(|it| is_at(INDEX, it));
            let start = lineage.iter().position(is_staged)?;
            lineage.get(start..)
        };
        let is_seen = !lineage.is_empty() || it.path.symlink_metadata().is_err();
        is_seen
            && owner_of(lineage) <= least_sure
            && (!loses_staged_contents(it, discard)
                || staged().is_some_and(|lineage| owner_of(lineage) <= least_sure))
    };
    listed.iter().zip(&lineages).map(is_own).collect()
}

/// The files with no copy that the call deletes or replaces, and that git does not hold.
fn lost_for_good(plan: &Plan) -> Vec<(PathBuf, Uncopied)> {
    let is_replaced = |path: &Path| plan.files.get(path).is_none_or(|it| it.0 == Fate::Replaced);
    let mut lost: Vec<_> = (plan.refused.iter())
        .filter(|(path, _)| is_replaced(path))
        .map(|(path, why)| (path.clone(), why.clone()))
        .collect();
    if !lost.is_empty() {
        let root = plan.worthless.root;
        let clean = clean_files(root);
        let is_clean = |path: &Path| path.strip_prefix(root).is_ok_and(|it| clean.contains(it));
        let is_empty = |path: &Path| stamp_of_file(path).is_some_and(|stamp| stamp.size == 0);
        lost.retain(|(path, _)| !is_clean(path) && !is_empty(path));
    }
    lost
}
