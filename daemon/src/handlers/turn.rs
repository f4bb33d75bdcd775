//! The start and the end of a turn. The work is done on a helper thread, so that git never delays
//! another call.

use std::io;

use scout_policy::{Effective, EndOfTurn, LoadedPolicy, Mode};
use scout_proto::event::{EventKind, TurnEnd};
use scout_proto::reply::Response;

use super::{EventContext, turn_report};
use crate::turn::{Baseline, TurnCheck};

const BASELINE_WAS_LOST: &str = "Frontier Scout has lost its snapshot of the working tree, so its \
    check of what the agent changed may be incomplete. Look at `git status` and `git log`.";

/// Notes the state of the working tree, at a prompt or at a session's start.
pub(super) async fn begin(cx: &EventContext<'_>) {
    let is_prompt = matches!(cx.event.kind, EventKind::TurnStart);
    if in_background(cx, move |check| check.begin(is_prompt)).await == Some(Baseline::Lost) {
        cx.user.tell(BASELINE_WAS_LOST);
    }
}

/// Adds a linked worktree to what the turn covers, before the first call that is made in it.
pub(super) async fn follow_into_worktree(cx: &EventContext<'_>) {
    let root = &cx.worktree.root;
    if *root != cx.guard().checkout.root && cx.user.is_first(root) {
        in_background(cx, TurnCheck::add_worktree).await;
    }
}

/// Reports what the turn changed, and only then moves the baseline.
pub(super) async fn end(cx: &EventContext<'_>, end: TurnEnd) -> Response {
    let checked = in_background(cx, move |check| check.end(end)).await;
    let Some((findings, next_baseline)) = checked.flatten() else {
        return Response::Silence;
    };
    if findings.baseline == Baseline::Lost {
        cx.user.tell(BASELINE_WAS_LOST);
    }
    let response = turn_report::deliver(cx, &findings);
    // After an interrupt nobody hears the reply, so the next check must find the same again.
    if !cx.link.is_abandoned()
        && let Err(error) = next_baseline.put_in_force()
    {
        tell_of_failure(cx, &error);
    }
    response
}

/// A failure is told to the user and blocks nothing.
async fn in_background<T: Send + 'static>(
    cx: &EventContext<'_>,
    work: impl FnOnce(&TurnCheck) -> io::Result<T> + Send + 'static,
) -> Option<T> {
    let check = check_for(cx).filter(|check| check.project.git_dir.exists())?;
    let done = tokio::task::spawn_blocking(move || {
        let done = work(&check);
        scout_sys::process::release_free_memory();
        done
    });
    done.await
        .unwrap_or_else(|error| Err(error.into()))
        .inspect_err(|error| tell_of_failure(cx, error))
        .ok()
}

fn check_for(cx: &EventContext) -> Option<TurnCheck> {
    // Breaking the policy must not hide that it was broken. Its file is protected under any policy.
    let anything = || {
        let policy = LoadedPolicy::parse(br#"{"allowed_file_globs": ["**"]}"#);
        policy.ok().map(Effective::of)
    };
    let policy = cx.guard().effective().cloned().or_else(anything)?;
    let most = match cx.guard().mode() {
        Mode::Observe => EndOfTurn::Warn,
        Mode::Enforce => EndOfTurn::Block,
    };
    Some(TurnCheck {
        began: cx.session.as_ref().and_then(|it| it.calls().turn_began()),
        session: cx.event.session_id.clone().unwrap_or_default(),
        project: cx.guard().checkout.clone(),
        worktree: cx.worktree.clone(),
        level: policy.policy().end_of_turn.min(most),
        policy,
    })
}

fn tell_of_failure(cx: &EventContext, error: &io::Error) {
    let trouble = format!("could not check what this turn changes: {error}");
    cx.user.tell_once(&trouble);
}
