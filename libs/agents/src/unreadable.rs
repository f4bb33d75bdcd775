//! Events that cannot be read, or that we have not heard of.

use scout_proto::Agent;
use scout_proto::event::{Event, EventKind};
use serde::Deserialize;

/// The event for input that does not parse. It is taken for a call unless `is_harmless` knows its
/// name.
pub(crate) fn unreadable(
    agent: Agent,
    input: &[u8],
    fault: String,
    is_harmless: fn(&str) -> bool,
) -> Event {
    #[derive(Deserialize)]
    struct Named {
        hook_event_name: String,
    }
    let named = serde_json::from_slice::<Named>(input).ok();
    let name = named.map(|named| named.hook_event_name);
    let kind = if name.as_deref().is_some_and(is_harmless) {
        EventKind::Other
    } else {
        EventKind::UnreadableCall(fault)
    };
    Event {
        agent,
        kind,
        name,
        ..Event::default()
    }
}

/// What to make of an event whose name is missing or new. One that names a tool may be a call.
pub(crate) fn unknown(name: Option<&str>, names_a_tool: bool) -> EventKind {
    if name.is_none() || names_a_tool {
        EventKind::UnreadableCall("it is of a kind that this release does not know".to_owned())
    } else {
        EventKind::Other
    }
}
