//! What a session remembers for events that are delivered more than once.

use std::io;

use scout_proto::Decision;
use scout_proto::reply::Response;
use serde::{Deserialize, Serialize};

use super::Session;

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

/// What the agent's own hook entry has told us of a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OwnEntry {
    /// It may not be loaded, or the session runs in the cloud.
    Unheard,
    /// It has announced the session, but no prompt. A headless run announces none.
    Started,
    /// It has also announced a prompt, so a person is there.
    Attended,
}

impl Session<'_> {
    pub(crate) fn own_entry(&self) -> OwnEntry {
        let memory = self.memory();
        match (memory.started_at_own_entry, memory.prompted_at_own_entry) {
            (false, _) => OwnEntry::Unheard,
            (true, false) => OwnEntry::Started,
            (true, true) => OwnEntry::Attended,
        }
    }

    pub(crate) fn note_start_at_own_entry(&self) -> io::Result<()> {
        self.update(|memory| memory.started_at_own_entry = true)
    }

    pub(crate) fn note_prompt_at_own_entry(&self) -> io::Result<()> {
        self.update(|memory| memory.prompted_at_own_entry = true)
    }
}
