//! When a session began, which tells what it made in temp space from what was there before.

use std::time::SystemTime;

use jiff::Timestamp;

use super::Session;

impl Session {
    /// Notes the time, if this is the session's first event.
    pub(crate) fn note_first_event(&self) {
        if self.start().is_none() {
            let now = Timestamp::now();
            self.update(|facts| _ = facts.started_at.get_or_insert(now));
        }
    }

    /// The time of the session's first event.
    pub(crate) fn start(&self) -> Option<SystemTime> {
        self.facts.borrow().started_at.map(SystemTime::from)
    }
}
