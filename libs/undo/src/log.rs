//! The lines of a store's log, which is only ever added to or replaced whole.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_repo::losses::{Authorship, Fate};
use scout_sys::stamp::Stamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const TYPE_BITS: u32 = 0o170_000;
const REGULAR_FILE: u32 = 0o100_000;
const SYMLINK: u32 = 0o120_000;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Line {
    /// A call is about to run.
    Call(Call),
    /// The call with this id has run.
    Ended(String, Ending),
    /// The user of this session has been told of all its losses so far.
    TurnEnded(String),
}

/// A call that could change a file, with what was there before it ran.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub id: String,
    pub at: Timestamp,
    /// None for a person's own command.
    pub session: Option<String>,
    /// Redacted.
    pub summary: String,
    /// The working tree, and the commit that was checked out in it.
    #[serde(with = "exact_path")]
    pub root: PathBuf,
    pub head: Option<String>,
    /// The call can change any file of the working tree. Its sightings then leave out the files
    /// that are as the log last saw them.
    pub reaches_all: bool,
    pub authorship: Authorship,
    pub sightings: Vec<Sighting>,
}

/// What was at one path.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    #[serde(with = "exact_path")]
    pub path: PathBuf,
    /// What the call was to do there, if it named the path.
    pub fate: Option<Fate>,
    /// None where there was no file, or nothing that git does not hold.
    pub version: Option<Version>,
}

/// A file or symlink as it was at one time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Version {
    pub stamp: Stamp,
    /// The name of the copy of its contents, or of a symlink's target.
    pub copy: Option<String>,
}

/// When a call ended, and how it left the files that it named.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub at: Timestamp,
    pub left: Vec<Stamp>,
}

impl Call {
    /// Whether this stands for the time between two turns, and for no call.
    pub(crate) fn is_pause(&self) -> bool {
        self.session.is_none() && self.reaches_all
    }
}

impl Version {
    pub(crate) fn is_symlink(&self) -> bool {
        is_symlink(&self.stamp)
    }

    /// Whether both are known to have the same contents, type and mode.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let has_same_copy = self.copy.is_some() && self.copy == other.copy;
        let is_same_file =
            self.stamp == other.stamp && (self.copy.is_none() || other.copy.is_none());
        is_same_file || (has_same_copy && self.stamp.mode == other.stamp.mode)
    }
}

pub(crate) fn is_symlink(stamp: &Stamp) -> bool {
    stamp.mode & TYPE_BITS == SYMLINK
}

/// The stamp of the file or symlink at this path. A directory, pipe or device has none.
pub(crate) fn stamp_of_file(path: &Path) -> Option<Stamp> {
    Stamp::of_entry(path).filter(|stamp| matches!(stamp.mode & TYPE_BITS, REGULAR_FILE | SYMLINK))
}

/// Stores a path as text where it is text, and keeps every byte where it is not.
mod exact_path {
    use super::*;

    pub(super) fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        match path.to_str() {
            Some(text) => text.serialize(to),
            None => path.as_os_str().serialize(to),
        }
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Text(String),
            Bytes(OsString),
        }
        Ok(match Stored::deserialize(from)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => bytes.into(),
        })
    }
}
