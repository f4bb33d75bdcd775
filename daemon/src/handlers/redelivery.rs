//! One answer, one prompt and one receipt for an event that reaches us more than once.

use scout_agents::Delivery;

use super::{EventContext, Handled};
use crate::session::Answered;

/// Awaits `handle` only if no earlier delivery of the event has had an answer.
pub(super) async fn handle_once(
    cx: &EventContext<'_>,
    handle: impl Future<Output = Handled>,
) -> Handled {
    let Some(session) = &cx.session else {
        return handle.await;
    };
    let mut notes = session.adapter_notes();
    let delivery = cx.adapter().receive(cx.event, cx.environment, &mut notes);
    cx.remember(|session| session.note_for_adapter(&notes));
    match delivery {
        Delivery::Single => handle.await,
        Delivery::Postponed { follow_up_key } => {
            // An earlier call with the same input must not answer for this one.
            cx.remember(|session| session.calls().note_answer(&follow_up_key, None));
            Handled::default()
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
                return earlier.repeat().into();
            }
            let handled = handle.await;
            let answered = Answered::new(&handled.response, route, repeats_ask);
            for key in std::iter::once(key).chain(follow_up_key) {
                cx.remember(|session| session.calls().note_answer(&key, Some(answered.clone())));
            }
            handled
        }
    }
}
