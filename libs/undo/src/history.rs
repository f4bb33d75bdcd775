//! The whole log, with each path's sightings in order. It is read when work may have been lost.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use scout_repo::losses::Fate;

use crate::log::{Call, Ending, Line, Version};

#[derive(Default)]
pub(crate) struct History {
    pub calls: Vec<Call>,
    /// By the call's id.
    pub endings: HashMap<String, Ending>,
    /// For each session, how many calls there were when its last turn ended.
    pub turns: HashMap<String, usize>,
    /// For each path, the place of each of its sightings: in `calls`, and in that call.
    places: HashMap<OsString, Vec<(usize, usize)>>,
}

/// One sighting of a path.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'h> {
    /// The call's place in the history.
    pub index: usize,
    pub call: &'h Call,
    pub fate: Option<Fate>,
    pub version: Option<&'h Version>,
}

impl History {
    pub(crate) fn of_lines(lines: impl Iterator<Item = Line>) -> Self {
        let mut history = Self::default();
        lines.for_each(|line| history.add(line));
        history
    }

    fn add(&mut self, line: Line) {
        match line {
            Line::Call(call) => {
                for (place, sighting) in call.sightings.iter().enumerate() {
                    let places = self.places.entry(sighting.path.clone().into());
                    places.or_default().push((self.calls.len(), place));
                }
                self.calls.push(call);
            }
            Line::Ended(id, ending) => _ = self.endings.insert(id, ending),
            Line::TurnEnded(session) => _ = self.turns.insert(session, self.calls.len()),
        }
    }

    /// Every path that was ever sighted, with its latest sighting.
    pub(crate) fn latest(&self) -> impl Iterator<Item = (&Path, Seen<'_>)> {
        (self.places.iter())
            .filter_map(|(path, places)| Some((Path::new(path), self.seen(*places.last()?)?)))
    }

    /// The sightings of one path, oldest first.
    pub(crate) fn of(&self, path: &Path) -> impl DoubleEndedIterator<Item = Seen<'_>> {
        let places = self.places.get(path.as_os_str()).into_iter().flatten();
        places.filter_map(|place| self.seen(*place))
    }

    fn seen(&self, (index, place): (usize, usize)) -> Option<Seen<'_>> {
        let call = self.calls.get(index)?;
        let sighting = call.sightings.get(place)?;
        Some(Seen {
            index,
            call,
            fate: sighting.fate,
            version: sighting.version.as_ref(),
        })
    }
}
