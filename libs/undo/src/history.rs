//! The log in memory, with each path's sightings in order. Only new lines are read each time.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use scout_repo::losses::Fate;
use scout_sys::files::FileId;

use crate::log::{Call, Ending, Line, Version};

#[derive(Default)]
pub(crate) struct History {
    pub calls: Vec<Call>,
    /// By the call's id.
    pub endings: HashMap<String, Ending>,
    /// For each session, how many calls there were when its last turn ended.
    pub turns: HashMap<String, usize>,
    /// The listing of each working tree that is slow to list, until the turn ends.
    pub slow_listings: HashMap<PathBuf, Vec<PathBuf>>,
    /// For each path, the place of each of its sightings: in `calls`, and in that call.
    places: HashMap<OsString, Vec<(usize, usize)>>,
    /// The log that was read. It is kept open, so that no new log can get its id.
    file: Option<File>,
    read_bytes: u64,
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
    /// Reads what was added to the log, or all of it if it was replaced.
    pub(crate) fn catch_up(&mut self, log: &Path) -> io::Result<()> {
        let mut file = match File::open(log) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.forget_log();
                return Ok(());
            }
            opened => opened?,
        };
        if self.file.as_ref().map(FileId::of).transpose()? != Some(FileId::of(&file)?) {
            self.forget_log();
        }
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(self.read_bytes))?;
        file.read_to_end(&mut bytes)?;
        self.file = Some(file);
        let lines = bytes.split_inclusive(|byte| *byte == b'\n');
        for line in lines.filter(|line| line.ends_with(b"\n")) {
            self.read_bytes += line.len() as u64;
            if let Ok(line) = serde_json::from_slice(line) {
                self.add(line);
            }
        }
        Ok(())
    }

    fn forget_log(&mut self) {
        *self = Self {
            slow_listings: std::mem::take(&mut self.slow_listings),
            ..Self::default()
        };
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
