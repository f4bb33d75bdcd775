//! A session's log of calls: an append-only file, with a line for each thing that happens.
//!
//! A full file is set aside, so that looking up a recent call reads two small files at most. Only
//! the end-of-turn check reads further back.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use scout_proto::event::Ending;
use scout_proto::socket::short_name;
use scout_proto::state::create_private;
use scout_repo::files::{MAX_STATE_BYTES, read_limited};
use serde::{Deserialize, Serialize};

use super::{Answered, CallEnd, CallKey, CallRecord, FileTimes, Reach};
use crate::stamp::Stamp;

const CURRENT_FILE: &str = "calls.jsonl";
const OLDER_FILE: &str = "calls.older.jsonl";
/// The directory of the files before those two, each named for the time at which it went there.
const ARCHIVE: &str = "calls";
/// Each file holds a few hundred calls.
const ROTATE_AT_BYTES: u64 = 256 << 10;
/// Longer than any turn.
const KEEP_ARCHIVED: SignedDuration = SignedDuration::from_hours(72);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line<Record = Box<CallRecord>> {
    Started(Record),
    Ended(CallEnd),
    /// The agent has waited for the user, so a call with no end was refused or interrupted. It has
    /// a time if a prompt then began a turn.
    Boundary(Option<Timestamp>),
    /// An event was answered or, with no answer, is to be judged anew.
    Answered {
        delivery: String,
        answer: Option<Answered>,
    },
}

/// The log in one session's directory.
pub(crate) struct CallLog<'a> {
    directory: &'a Path,
}

impl<'a> CallLog<'a> {
    pub(crate) fn within(directory: &'a Path) -> Self {
        Self { directory }
    }

    pub(crate) fn note_start(&self, call: &CallRecord) -> io::Result<()> {
        // The repair of a broken policy may be all that a session has to keep so far.
        if call.approval.is_established() {
            create_private(self.directory)?;
        }
        self.append(&Line::Started(call))
    }

    pub(crate) fn note_end(
        &self,
        call: &CallRecord,
        ending: Ending,
        files_after: FileTimes,
    ) -> io::Result<()> {
        self.append(&Line::Ended(CallEnd {
            key: call.key.clone(),
            at: Timestamp::now(),
            is_backgrounded: ending == Ending::Backgrounded,
            files_after,
            checks_run: match ending {
                Ending::Succeeded => [&call.checks[..], &call.hidden_checks].concat(),
                Ending::Failed | Ending::Backgrounded => Vec::new(),
            },
        }))
    }

    pub(crate) fn note_turn_boundary(&self, prompt: Option<Timestamp>) -> io::Result<()> {
        self.append(&Line::Boundary(prompt))
    }

    /// Fails if nothing can be added to the log.
    pub(super) fn probe(&self) -> io::Result<()> {
        self.note_answer("", None)
    }

    /// When the user's latest prompt came.
    pub(crate) fn turn_began(&self) -> Option<Timestamp> {
        self.latest("boundary", |line| match line {
            Line::Boundary(prompt) => prompt,
            _ => None,
        })
    }

    pub(super) fn was_written_since(&self, time: Timestamp) -> bool {
        let stamp = self.recent_files().iter().find_map(|file| Stamp::at(file));
        stamp.is_some_and(|stamp| stamp.is_since(time))
    }

    /// Notes the answer for later deliveries of an event, or that there is none.
    pub(crate) fn note_answer(&self, key: &str, answer: Option<Answered>) -> io::Result<()> {
        let delivery = short_name(key.as_bytes());
        self.append(&Line::Answered { delivery, answer })
    }

    /// The answer for an event that was delivered before.
    pub(crate) fn earlier_answer(&self, key: &str) -> Option<Answered> {
        let wanted = short_name(key.as_bytes());
        self.latest(&wanted, |line| match line {
            Line::Answered { delivery, answer } if delivery == wanted => Some(answer),
            _ => None,
        })?
    }

    /// The latest call that started under this key.
    pub(crate) fn find(&self, key: &CallKey) -> Option<CallRecord> {
        self.latest(&key.0, |line| match line {
            Line::Started(call) if call.key == *key => Some(*call),
            _ => None,
        })
    }

    /// What `pick` makes of the latest line that it accepts. Only lines that hold `name` are parsed.
    fn latest<T>(&self, name: &str, pick: impl Fn(Line) -> Option<T>) -> Option<T> {
        self.recent_files()
            .into_iter()
            .map(text_of)
            .find_map(|text| {
                let lines = text.lines().rev().filter(|line| line.contains(name));
                lines.filter_map(parse).find_map(&pick)
            })
    }

    /// When the oldest call started that is still running and can change any file.
    pub(super) fn running_since(&self) -> Option<Timestamp> {
        let (mut ended, mut since) = (HashSet::new(), None);
        for line in self.recent_files().into_iter().flat_map(lines_backwards) {
            match line {
                Line::Boundary(_) => break,
                Line::Ended(end) => _ = ended.insert(end.key),
                Line::Started(call) if call.reach == Reach::AnyFile => {
                    if call.starts_unprompted() && !ended.contains(&call.key) {
                        since = Some(call.at);
                    }
                }
                Line::Started(_) | Line::Answered { .. } => {}
            }
        }
        since
    }

    /// The calls in the files that were written since `time`, newest first, each with its end.
    pub(crate) fn calls_since(&self, time: Timestamp) -> Vec<(CallRecord, Option<CallEnd>)> {
        let is_recent = |file: &PathBuf| Stamp::at(file).is_some_and(|it| it.is_since(time));
        if !self.was_written_since(time) {
            return Vec::new();
        }
        let files = self.recent_files().into_iter().chain(self.archived_files());
        let (mut ends, mut seen, mut calls) = (HashMap::new(), HashSet::new(), Vec::new());
        for line in files.filter(is_recent).flat_map(lines_backwards) {
            match line {
                Line::Ended(end) => _ = ends.insert(end.key.clone(), end),
                Line::Started(call) if call.bears_on_files() => {
                    let end = ends.remove(&call.key);
                    // A start that was made again, with no end between, is one call.
                    if seen.insert(call.key.clone()) || end.is_some() {
                        calls.push((*call, end));
                    }
                }
                Line::Started(_) | Line::Boundary(_) | Line::Answered { .. } => {}
            }
        }
        calls
    }

    /// The newer first.
    fn recent_files(&self) -> [PathBuf; 2] {
        [CURRENT_FILE, OLDER_FILE].map(|name| self.directory.join(name))
    }

    /// Newest first.
    fn archived_files(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.directory.join(ARCHIVE));
        let entries = entries.into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
        files.sort_unstable_by(|one, other| other.cmp(one));
        files
    }

    fn append(&self, line: &Line<&CallRecord>) -> io::Result<()> {
        // The line break comes first, so that a torn line spoils no other.
        let line = [&b"\n"[..], &serde_json::to_vec(line)?].concat();
        let path = self.directory.join(CURRENT_FILE);
        let mut file = File::options().create(true).append(true).open(path)?;
        file.write_all(&line)?;
        // Only the writer whose line crosses the limit rotates, so two never do.
        let end = file.stream_position()?;
        let start = end.saturating_sub(line.len() as u64);
        if start / ROTATE_AT_BYTES < end / ROTATE_AT_BYTES {
            self.rotate()?;
        }
        Ok(())
    }

    fn rotate(&self) -> io::Result<()> {
        let ([current, older], now) = (self.recent_files(), Timestamp::now());
        if older.exists() {
            let archive = self.directory.join(ARCHIVE);
            create_private(&archive)?;
            fs::rename(&older, archive.join(now.as_nanosecond().to_string()))?;
        }
        for file in self.archived_files() {
            if Stamp::at(&file).is_some_and(|it| now.duration_since(it.changed) > KEEP_ARCHIVED) {
                fs::remove_file(file)?;
            }
        }
        fs::rename(current, older)
    }
}

/// A file that is not there is empty.
fn text_of(file: PathBuf) -> String {
    let bytes = read_limited(&file, MAX_STATE_BYTES).unwrap_or_default();
    String::from_utf8(bytes).unwrap_or_else(|torn| String::from_utf8_lossy(torn.as_bytes()).into())
}

fn lines_backwards(file: PathBuf) -> Vec<Line> {
    text_of(file).lines().rev().filter_map(parse).collect()
}

fn parse(line: &str) -> Option<Line> {
    serde_json::from_str(line).ok()
}
