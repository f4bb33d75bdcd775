//! Streams the calls on record in transcripts and receipts, each of them once.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use scout_agents::setup::history::{self, LineFault, Origin, RecordedCall, TranscriptReader};
use scout_proto::layout::JOURNAL_DIR;
use scout_receipts::bounded::Recent;
use scout_receipts::{Line, Lines, Receipt};
use scout_repo::{Checkout, FileError, files};
use serde::Serialize;
use walkdir::WalkDir;

use super::past_call::{Contexts, PastCall, Place};

const MAX_LINE_BYTES: usize = 16 << 20;

/// The transcripts and receipts that hold a repository's past calls.
pub struct History {
    checkout: Checkout,
    /// Transcripts come first: they hold a call whole, where its receipt may not.
    files: Vec<PathBuf>,
    /// The user named the files, so all of their calls count, and one that cannot be read is an
    /// error.
    is_named: bool,
}

/// What was passed over, in lines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// Records of a form that we do not know.
    pub unknown: usize,
    /// Lines that were cut short.
    pub torn: usize,
    /// Lines past the limit on size.
    pub huge: usize,
    /// Receipts that hold too little of their call.
    pub incomplete: usize,
}

impl History {
    /// This repository's calls, in the user's transcripts and in the journal.
    pub fn of(checkout: &Checkout) -> Self {
        let environment = scout_agents::own_environment();
        let transcripts = scout_agents::adapters()
            .flat_map(|adapter| adapter.transcript_directories(&environment))
            .flat_map(|directory| files_under(&directory, &["jsonl"]));
        let files = transcripts
            .chain(files_under(
                &checkout.main_root.join(JOURNAL_DIR),
                &["jsonl", "json"],
            ))
            .flatten();
        Self {
            checkout: checkout.clone(),
            files: files.collect(),
            is_named: false,
        }
    }

    /// Every call in these files and directories, wherever it was made.
    pub fn named(checkout: &Checkout, paths: &[PathBuf]) -> Result<Self, FileError> {
        let mut files = Vec::new();
        for path in paths {
            let found = if path.is_dir() {
                files_under(path, &["jsonl", "json"]).collect()
            } else {
                Ok(vec![path.clone()])
            };
            files.extend(found.map_err(|cause: io::Error| FileError::Unreadable {
                path: path.clone(),
                cause,
            })?);
        }
        files.sort_by_key(|file| {
            file.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"receipts"))
        });
        Ok(Self {
            checkout: checkout.clone(),
            files,
            is_named: true,
        })
    }

    /// The size of all the files, for showing progress.
    pub fn bytes(&self) -> u64 {
        self.files
            .iter()
            .filter_map(|file| fs::metadata(file).ok())
            .map(|found| found.len())
            .sum()
    }

    pub(super) fn read(
        &self,
        mut progress: impl FnMut(u64),
        found: impl FnMut(PastCall),
    ) -> Result<Skipped, FileError> {
        let mut reader = Reader {
            contexts: Contexts::new(&self.checkout, self.is_named),
            found,
            transcript: None,
            hasher: RandomState::new(),
            seen: Recent::default(),
            has_transcripts: false,
            is_ours: false,
            skipped: Skipped::default(),
        };
        let journal = self.checkout.main_root.join(JOURNAL_DIR);
        for path in &self.files {
            let before = reader.skipped;
            reader.is_ours = self.is_named || path.starts_with(&journal);
            match reader.file(path, &mut progress) {
                Err(cause) if self.is_named => {
                    return Err(FileError::Unreadable {
                        path: path.clone(),
                        cause,
                    });
                }
                // What is amiss in another project's transcript says nothing about this one.
                _ if !reader.is_ours => reader.skipped = before,
                _ => {}
            }
        }
        Ok(reader.skipped)
    }
}

fn files_under(
    directory: &Path,
    extensions: &'static [&str],
) -> impl Iterator<Item = io::Result<PathBuf>> + use<> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry
            .path()
            .extension()
            .is_some_and(|it| extensions.iter().any(|wanted| it == *wanted))
            && entry.path().is_file()
    };
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter();
    entries
        .filter(move |entry| entry.as_ref().map_or(true, is_wanted))
        .map(|entry| Ok(entry?.into_path()))
}

struct Reader<F> {
    contexts: Contexts,
    found: F,
    /// The agent's reader for the file at hand, once its first line is known.
    transcript: Option<Box<dyn TranscriptReader>>,
    hasher: RandomState,
    /// For each call's id, a hash of the call. A resumed session repeats its past, and receipts
    /// repeat transcripts.
    seen: Recent<u64>,
    has_transcripts: bool,
    /// Whether the file at hand is about this repository.
    is_ours: bool,
    skipped: Skipped,
}

impl<F: FnMut(PastCall)> Reader<F> {
    fn file(&mut self, path: &Path, progress: &mut impl FnMut(u64)) -> io::Result<()> {
        let is_one_receipt = path
            .extension()
            .is_some_and(|extension| extension == "json");
        let json = is_one_receipt
            .then(|| files::read_limited(path, MAX_LINE_BYTES as u64).ok())
            .flatten();
        if let Some(receipt) = json.as_deref().and_then(Receipt::parse) {
            self.receipt(receipt);
            return Ok(());
        }
        self.transcript = None;
        let mut lines = Lines::new(File::open(path)?, MAX_LINE_BYTES);
        while let Some(line) = lines.next_line()? {
            match line {
                Line::Text(text) => {
                    progress(text.len() as u64);
                    self.line(path, text);
                }
                Line::TooLong => self.skipped.huge += 1,
            }
        }
        Ok(())
    }

    fn line(&mut self, path: &Path, bytes: &[u8]) {
        let read = match str::from_utf8(bytes).map(files::without_bom) {
            Ok(text) if text.trim().is_empty() => return,
            Ok(text) => self.calls_in(path, text),
            Err(_) => Err(LineFault::Torn),
        };
        match read {
            Ok(calls) => calls.into_iter().for_each(|call| self.recorded(call)),
            Err(fault) => match (Receipt::parse(bytes), fault) {
                (Some(receipt), _) => self.receipt(receipt),
                (None, LineFault::Torn) => self.skipped.torn += 1,
                (None, LineFault::Unknown) => self.skipped.unknown += 1,
            },
        }
    }

    fn calls_in(&mut self, path: &Path, line: &str) -> Result<Vec<RecordedCall>, LineFault> {
        if self.transcript.is_none() {
            self.transcript = history::reader_for(path, line);
        }
        let transcript = self.transcript.as_mut().ok_or(LineFault::Unknown)?;
        transcript.read_line(line)
    }

    fn recorded(&mut self, RecordedCall { id, call, origin }: RecordedCall) {
        let Some(context) = self.contexts.of(&Place { origin, repo: None }) else {
            return;
        };
        self.is_ours = true;
        self.has_transcripts = true;
        let past = PastCall { call, context };
        let hash = self.hasher.hash_one((&past.call.tool, past.subject()));
        if id.is_none_or(|id| self.seen.insert(id, hash) != Some(hash)) {
            (self.found)(past);
        }
    }

    fn receipt(&mut self, receipt: Receipt) {
        let is_new = |reader: &mut Self| match &receipt.tool_use_id {
            Some(id) => reader.seen.insert(id, 0).is_none(),
            // frontier-scout 2.2.0 kept no id, so its receipts serve only where there is nothing
            // better.
            None => !reader.has_transcripts,
        };
        if !receipt.is_gate() || !is_new(self) {
            return;
        }
        let Some(call) = receipt.call() else {
            return self.skipped.incomplete += 1;
        };
        let origin = Origin {
            cwd: receipt.cwd,
            checks_calls_itself: receipt.permission_mode.is_some_and(|mode| mode == "auto"),
            ..Origin::default()
        };
        let repo = Some(receipt.repo).filter(|repo| std::path::Path::new(repo).has_root());
        if let Some(context) = self.contexts.of(&Place { origin, repo }) {
            (self.found)(PastCall { call, context });
        }
    }
}
