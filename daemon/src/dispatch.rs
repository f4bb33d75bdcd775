//! Hands each event to its handler, and has the agent's adapter put the reply into words.

use std::io;

use scout_proto::event::EventKind;
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::{Request, ToShim};

use crate::handlers::{call_end, call_start, session_start, settings_change};
use crate::hook::{Hook, State};
use crate::redelivery::respond_once;
use crate::server::Link;
use crate::session::{self, Session};
use crate::turn;

/// Answers one event.
pub(crate) async fn answer(state: &State, link: &Link, request: &Request<'_>) -> io::Result<()> {
    let event = scout_agents::decode(request.agent, request.event);
    let work = async {
        let hook = Hook::new(state, link, request, &event).await?;
        let response = respond_once(&hook, respond(&hook)).await;
        io::Result::Ok((hook, response))
    };
    let (hook, response) = tokio::select! {
        biased;
        done = work => done?,
        never = link.keep_alive() => match never {},
    };
    let reply = Reply {
        response,
        for_user: hook.lines_for_user(),
    };
    let sent = link
        .send(&ToShim::Answer(hook.adapter().encode(&event, reply)))
        .await;
    // The call need not wait for this: no other event is handled before it is done.
    if let Some(call) = hook.starting.take() {
        hook.remember(|session| session.calls().note_start(&call));
    }
    sent
}

async fn respond(hook: &Hook<'_>) -> Response {
    match &hook.event.kind {
        EventKind::CallStart(tool_use) => {
            hook.mention_drift();
            turn::follow_into_worktree(hook).await;
            call_start::decide(hook, tool_use).await
        }
        EventKind::UnreadableCall(fault) => call_start::refuse_unread(hook, fault),
        EventKind::CallEnd(tool_use, ending) => {
            call_end::record(hook, tool_use, *ending).await;
            Response::Silence
        }
        EventKind::SessionStart => {
            hook.mention_drift();
            turn::begin(hook).await;
            session::prune();
            session_start::record(hook);
            session_start::brief(hook)
        }
        EventKind::TurnStart => {
            hook.remember(|session| session.calls().note_turn_boundary());
            turn::begin(hook).await;
            Response::Silence
        }
        EventKind::TurnEnd(end) => {
            if !end.has_background_tasks {
                hook.remember(|session| session.calls().note_turn_boundary());
                hook.remember(Session::note_idle);
            }
            turn::end(hook, *end).await
        }
        EventKind::SettingsChange(change) => settings_change::judge(hook, change),
        EventKind::Other => Response::Silence,
    }
}
