//! What a session remembers for events that are delivered more than once.

use scout_proto::Decision;
use scout_proto::reply::Response;
use serde::{Deserialize, Serialize};

/// The answer to an event, as far as a later delivery of it needs it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Answered {
    /// The hook entry that got the answer, for an agent whose entries must be told apart.
    pub(crate) route: Option<String>,
    to_repeat: Option<(Decision, String)>,
}

impl Answered {
    /// An allow or a deny is said again, and an ask only with `repeats_ask`.
    pub(crate) fn new(response: &Response, route: Option<String>, repeats_ask: bool) -> Self {
        let to_repeat = match response {
            Response::Decide { decision, reason } if repeats_ask || *decision != Decision::Ask => {
                Some((*decision, reason.clone()))
            }
            _ => None,
        };
        Self { route, to_repeat }
    }

    /// The answer for a later delivery.
    pub(crate) fn repeat(self) -> Response {
        match self.to_repeat {
            Some((decision, reason)) => Response::Decide { decision, reason },
            None => Response::Silence,
        }
    }
}
