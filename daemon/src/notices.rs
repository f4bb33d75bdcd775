//! The lines of a reply that only the user sees.

use std::cell::RefCell;
use std::fmt::Display;
use std::hash::Hash;

use crate::log;
use crate::recent::Recent;

/// Gathers those lines for one event.
pub(crate) struct Notices<'a> {
    done_once: &'a RefCell<Recent>,
    session_id: Option<&'a str>,
    lines: RefCell<Vec<String>>,
}

impl<'a> Notices<'a> {
    pub(crate) fn new(done_once: &'a RefCell<Recent>, session_id: Option<&'a str>) -> Self {
        Self {
            done_once,
            session_id,
            lines: RefCell::default(),
        }
    }

    /// Adds a line, redacted and made printable.
    pub(crate) fn tell(&self, line: &str) {
        self.lines.borrow_mut().push(scout_redact::shown(line));
    }

    /// Tells and logs a fault of ours, unless this session has heard of it.
    pub(crate) fn tell_once(&self, trouble: &impl Display) {
        let line = format!("Frontier Scout: {trouble}");
        if self.is_first(&line) {
            log::note(trouble);
            self.tell(&line);
        }
    }

    /// True the first time that this session meets `occasion`, as far as this process remembers.
    pub(crate) fn is_first(&self, occasion: impl Hash) -> bool {
        let key = Recent::key((self.session_id, occasion));
        self.done_once.borrow_mut().insert(key)
    }

    /// The lines so far.
    pub(crate) fn take(&self) -> Vec<String> {
        self.lines.take()
    }
}
