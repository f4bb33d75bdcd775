//! Passes over the lines that a filter could never admit, without the cost of parsing them.

use jiff::Timestamp;
use memchr::memmem::Finder;

use crate::Filter;
use crate::age::MOST_DISORDER;

/// How many lines in a row must be too old before the rest of a journal is taken to be. One
/// machine appends in order of time, so this only has to outlast a short step of its clock.
const OLD_LINES_IN_A_ROW: usize = 10_000;

/// Who appended to a file, which says whether its lines are in order of time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// One machine.
    ByTime,
    /// Perhaps a collector, to which a machine may deliver days late.
    Unknown,
}

/// What to do with one line of a file that is read from its end.
pub(crate) enum Sifted {
    Parse,
    Skip,
    /// No earlier line is wanted either.
    Stop,
}

/// The part of a filter that can be tried on a line's bytes. The default one lets all through.
#[derive(Clone, Default)]
pub(crate) struct Sieve {
    since: Option<(Timestamp, Finder<'static>)>,
    session: Option<Finder<'static>>,
    stops_early: bool,
    old_in_a_row: usize,
}

impl Sieve {
    pub(crate) fn new(filter: &Filter, order: Order) -> Self {
        // Any other character could be stored with an escape.
        let is_plain = |id: &&String| {
            id.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let session = filter.session_id.as_ref().filter(is_plain);
        Self {
            since: filter
                .since
                .map(|since| (since, Finder::new(br#""timestamp":""#))),
            session: session.map(|id| Finder::new(id).into_owned()),
            stops_early: order == Order::ByTime,
            old_in_a_row: 0,
        }
    }

    /// The time from which receipts are wanted.
    pub(crate) fn since(&self) -> Option<Timestamp> {
        self.since.as_ref().map(|(since, _)| *since)
    }

    pub(crate) fn sift(&mut self, line: &[u8]) -> Sifted {
        if self.is_too_old(line) {
            self.old_in_a_row += 1;
            let has_ended = self.stops_early && self.old_in_a_row > OLD_LINES_IN_A_ROW;
            return if has_ended {
                Sifted::Stop
            } else {
                Sifted::Skip
            };
        }
        self.old_in_a_row = 0;
        match &self.session {
            Some(session) if session.find(line).is_none() => Sifted::Skip,
            _ => Sifted::Parse,
        }
    }

    fn is_too_old(&self, line: &[u8]) -> bool {
        let Some((since, key)) = &self.since else {
            return false;
        };
        // A whole receipt can follow a torn one on the same line, so the last time counts.
        let time = key.find_iter(line).last().and_then(|at| {
            let value = line.get(at + key.needle().len()..)?;
            let text = str::from_utf8(value.get(..memchr::memchr(b'"', value)?)?).ok()?;
            text.parse::<Timestamp>().ok()
        });
        time.is_some_and(|time| since.duration_since(time) > MOST_DISORDER)
    }
}
