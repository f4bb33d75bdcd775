//! One answer, one prompt and one receipt for an event that reaches us more than once.
//!
//! Several hook entries may deliver the same event, and an agent may announce a call a second time
//! by a follow-up.

use scout_proto::event::EventKind;
use scout_proto::reply::Response;

use crate::hook::Hook;
use crate::session::{Answered, OwnEntry};

/// The answer to the event. `respond` is awaited only if no earlier delivery has had one.
pub(crate) async fn respond_once(
    hook: &Hook<'_>,
    respond: impl Future<Output = Response>,
) -> Response {
    let has_follow_ups = hook.adapter().has_follow_ups();
    if has_follow_ups {
        note_own_entry(hook);
    }
    let (Some(key), Some(session)) = (&hook.event.delivery_key, hook.session()) else {
        return respond.await;
    };
    let follow_up = hook.event.follow_up.as_ref();
    if let Some(follow_up) = follow_up.filter(|it| it.tells_more)
        && session.own_entry() != OwnEntry::Unheard
    {
        // An earlier call with the same input must not answer for this one.
        hook.remember(|session| session.calls().forget_answer(&follow_up.delivery_key));
        return Response::Silence;
    }

    let route = hook.adapter().route(hook.event, hook.environment);
    if let Some(earlier) = session.calls().earlier_answer(key)
        // No entry delivers an event twice, so this is another call that looks the same.
        && (route.is_none() || earlier.route != route)
    {
        return earlier.repeat();
    }
    let response = respond.await;
    // An agent with follow-ups shows one prompt however many entries ask. Others show one for each.
    let answered = Answered::new(&response, route, has_follow_ups);
    let keys = std::iter::once(key).chain(follow_up.map(|it| &it.delivery_key));
    for key in keys {
        hook.remember(|session| session.calls().note_answer(key, answered.clone()));
    }
    response
}

/// Only the agent's own entry gets follow-ups, so we must know whether it runs in this session.
fn note_own_entry(hook: &Hook) {
    if hook.event.entry != hook.event.agent {
        return;
    }
    match hook.event.kind {
        EventKind::SessionStart => hook.remember(|session| session.note_start_at_own_entry()),
        EventKind::TurnStart => hook.remember(|session| session.note_prompt_at_own_entry()),
        _ => {}
    }
}
