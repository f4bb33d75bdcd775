//! The end-of-turn check: a hook sees commands, not what a listed script then writes, so compare
//! the working tree.

mod changes;
mod commands;
mod crowd;
mod edits;
mod history;
mod job;
mod ledger;
mod listing;
mod mark;
mod merging;
mod name;
mod reflog;
mod report;
mod restored;
mod snapshot;
mod stash;
mod store;
mod survey;

use std::io;

use scout_policy::EndOfTurn;
use scout_proto::event::{EventKind, TurnEnd};
use scout_proto::reply::Response;

use self::job::Job;
use self::report::Outcome;
use self::snapshot::Snapshot;
use self::store::{Slot, Turn};
use crate::hook::Hook;

/// Notes the state of the working tree, unless the last turn's check never completed.
pub(crate) async fn begin(hook: &Hook<'_>) {
    let is_prompt = matches!(hook.event.kind, EventKind::TurnStart);
    in_background(hook, move |job, slot| {
        if !is_prompt {
            store::prune();
        }
        match slot.load() {
            Some(turn) if turn.is_open => Ok(()),
            _ if job.level == EndOfTurn::Off => slot.clear(),
            earlier => slot.save(&Turn {
                is_open: is_prompt,
                ..job.look(earlier.as_ref())?
            }),
        }
    })
    .await;
}

/// Adds a linked worktree to what the turn covers, before the first call that is made in it.
pub(crate) async fn follow_into_worktree(hook: &Hook<'_>) {
    let root = &hook.worktree().root;
    if *root == hook.guard.checkout.root || !hook.is_first(root) {
        return;
    }
    in_background(hook, |job, slot| {
        let Some(mut turn) = slot
            .load()
            .filter(|turn| turn.snapshot_of(&job.worktree.root).is_none())
        else {
            return Ok(());
        };
        turn.snapshots
            .push(Snapshot::take(&job.worktree, job.policy.scope(), None)?);
        slot.save(&turn)
    })
    .await;
}

/// Reports what the turn changed, and only then moves the baseline.
pub(crate) async fn end(hook: &Hook<'_>, end: TurnEnd) -> Response {
    let was_held = end.was_held;
    let work_goes_on = end.has_background_tasks;
    let checked = in_background(hook, move |job, slot| {
        let before = slot.load();
        if job.level == EndOfTurn::Off && before.as_ref().is_none_or(|turn| !turn.is_open) {
            return Ok(None);
        }
        let (mut now, mut outcome) = match &before {
            Some(before) => job.check(before)?,
            None => (job.look(None)?, Outcome::default()),
        };
        if let Some(before) = &before {
            // Undoing what was just reported is a change too, but no news.
            let is_old = |path: &String| was_held && before.reported.contains(path);
            outcome.findings.retain(|finding| !is_old(&finding.path));
            let holds = before.level.max(job.level) == EndOfTurn::Block;
            outcome.holds_agent = holds && !was_held && !outcome.findings.is_empty();
        }
        now.is_open = work_goes_on || outcome.holds_agent;
        if outcome.holds_agent {
            now.reported = outcome.findings.iter().map(|it| it.path.clone()).collect();
        }
        Ok(Some((slot.draft(&now)?, slot, outcome)))
    });
    let Some((draft, _slot, outcome)) = checked.await.flatten() else {
        return Response::Silence;
    };
    let reply = report::deliver(hook, &outcome);
    // After an interrupt nobody hears the reply, so the next check must find the same again.
    if !hook.link.is_abandoned()
        && let Err(error) = draft.put_in_force()
    {
        tell_of_failure(hook, &error);
    }
    reply
}

/// A failure is told to the user and blocks nothing.
async fn in_background<T: Send + 'static>(
    hook: &Hook<'_>,
    work: impl FnOnce(&Job, Slot) -> io::Result<T> + Send + 'static,
) -> Option<T> {
    let job = Job::of(hook).filter(|job| job.project.git_dir.exists())?;
    let locked_work = move || {
        let done = work(&job, Slot::lock(&job.project.root, &job.session)?);
        scout_sys::process::release_free_memory();
        done
    };
    let done = tokio::task::spawn_blocking(locked_work).await;
    done.unwrap_or_else(|error| Err(error.into()))
        .inspect_err(|error| tell_of_failure(hook, error))
        .ok()
}

fn tell_of_failure(hook: &Hook, error: &io::Error) {
    hook.tell_once(&format_args!(
        "could not check what this turn changes: {error}"
    ));
}
