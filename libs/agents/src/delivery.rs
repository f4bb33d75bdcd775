//! Events that reach us more than once: through several hook entries, or because the agent
//! announces a call a second time. Each gets one answer, one prompt and one receipt.

use std::collections::BTreeSet;

use scout_proto::event::Event;

/// What an adapter wants kept from one event of a session to the next. Only it reads the words.
pub type SessionNotes = BTreeSet<String>;

/// How an event relates to the session's other deliveries.
#[derive(Debug, Clone)]
pub enum Delivery {
    /// It comes once.
    Single,
    /// It may come again, and then gets the first answer.
    Repeatable {
        /// The same for every delivery of the event.
        key: String,
        /// The key of a later event that is to get this answer too.
        follow_up_key: Option<String>,
        /// The hook entry that delivered it, where two calls can share a key. No entry delivers an
        /// event twice, so the same key by the same route is another call.
        route: Option<String>,
        /// Whether an ask is said again. It must not be where each would show a prompt.
        repeats_ask: bool,
    },
    /// A later event tells more of this call, which is judged there.
    Postponed {
        /// The key that it will have.
        follow_up_key: String,
    },
}

impl Delivery {
    /// The delivery of an event for an agent that announces each call once.
    pub(crate) fn by_key(event: &Event, route: Option<String>) -> Self {
        match event.delivery_key.clone() {
            Some(key) => Self::Repeatable {
                key,
                follow_up_key: None,
                route,
                repeats_ask: false,
            },
            None => Self::Single,
        }
    }
}
