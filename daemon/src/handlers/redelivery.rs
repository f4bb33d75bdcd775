//! One answer, one prompt and one receipt for an event that reaches us more than once.

use scout_agents::Delivery;
use scout_proto::reply::Response;

use super::EventContext;
use crate::session::Answered;

/// Calls `handle` only if no earlier delivery of the event has had an answer.
pub(super) async fn handle_once(
    cx: &EventContext<'_>,
    handle: impl AsyncFnOnce(&EventContext) -> Response,
) -> Response {
    let Some(session) = &cx.session else {
        return handle(cx).await;
    };
    let mut notes = session.adapter_notes();
    let delivery = cx.adapter().receive(cx.event, cx.environment, &mut notes);
    session.note_for_adapter(&notes);
    match delivery {
        Delivery::Single => handle(cx).await,
        Delivery::Postponed { follow_up_key } => {
            // An earlier call with the same input must not answer for this one.
            cx.remember(|session| session.calls().note_answer(&follow_up_key, None));
            Response::Silence
        }
        Delivery::Repeatable {
            key,
            follow_up_key,
            route,
            repeats_ask,
        } => {
            if let Some(earlier) = session.calls().earlier_answer(&key)
                && (route.is_none() || earlier.route != route)
            {
                return earlier.repeat();
            }
            let response = handle(cx).await;
            let answered = Answered::new(&response, route, repeats_ask);
            for key in std::iter::once(key).chain(follow_up_key) {
                cx.remember(|session| session.calls().note_answer(&key, Some(answered.clone())));
            }
            response
        }
    }
}
