//! The little of the log that a daemon keeps in memory: enough to tell which files need a new copy.
//! It grows with the uncommitted files, and not with the calls. Only new lines are read each time.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_sys::files::FileId;

use crate::log::{Call, Line, Version};

#[derive(Default)]
pub(crate) struct Latest {
    /// Each file that had contents at its last sighting.
    pub files: HashMap<OsString, LastSeen>,
    /// The sessions that have made a call since their last turn ended.
    pub open_turns: HashSet<String>,
    /// For each working tree that is slow to list: this turn's listing, and the files that calls
    /// have named since.
    pub slow_listings: HashMap<PathBuf, Vec<PathBuf>>,
    /// The log that was read. It is kept open, so that no new log can get its id.
    log: Option<File>,
    read_bytes: u64,
}

/// A file's last sighting.
pub(crate) struct LastSeen {
    pub version: Version,
    /// The working tree of the call that made it, and when.
    pub root: PathBuf,
    pub at: Timestamp,
}

impl Latest {
    /// Reads what was added to the log, or all of it if it was replaced.
    pub(crate) fn catch_up(&mut self, log: &Path) -> io::Result<()> {
        let file = match File::open(log) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.forget_log();
                return Ok(());
            }
            opened => opened?,
        };
        if self.log.as_ref().map(FileId::of).transpose()? != Some(FileId::of(&file)?) {
            self.forget_log();
        }
        let (mut reader, mut line) = (BufReader::new(file), Vec::new());
        reader.seek(SeekFrom::Start(self.read_bytes))?;
        // A line with no end may still be being written.
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            self.read_bytes += line.len() as u64;
            match serde_json::from_slice(&line) {
                Ok(Line::Call(call)) => self.add(call),
                Ok(Line::TurnEnded(session)) => _ = self.open_turns.remove(&session),
                Ok(Line::Ended(..)) | Err(_) => {}
            }
            line.clear();
        }
        self.log = Some(reader.into_inner());
        Ok(())
    }

    fn forget_log(&mut self) {
        *self = Self {
            slow_listings: std::mem::take(&mut self.slow_listings),
            ..Self::default()
        };
    }

    fn add(&mut self, call: Call) {
        self.open_turns.extend(call.session);
        if let Some(listed) = self.slow_listings.get_mut(&call.root) {
            let named = call.sightings.iter().filter(|it| it.fate.is_some());
            let inside = named.filter(|it| it.path.starts_with(&call.root));
            // These come first, since a listing that is too long is cut at its end.
            listed.splice(..0, inside.map(|it| it.path.clone()));
        }
        for sighting in call.sightings {
            let (path, root, at) = (sighting.path.into(), call.root.clone(), call.at);
            match sighting.version {
                Some(version) => self.files.insert(path, LastSeen { version, root, at }),
                None => self.files.remove(&path),
            };
        }
    }
}
