//! Appends receipts. An ordinary append is one `lstat` and one `write`; no lock is taken, so a
//! frozen process holds up no other.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use scout_proto::layout::JOURNAL_DIR;
use scout_proto::{Decision, RuleId};
use scout_sys::files::{self, FileId};

use crate::directory::{CURRENT_FILE, Directory};
use crate::spare::Spare;
use crate::{Receipt, mirror};

pub(crate) const ROTATE_AT_BYTES: u64 = 16 << 20;
/// Ample for another process to finish a write that we saw the first part of.
const WRITE_IN_FLIGHT: Duration = Duration::from_millis(5);

/// Where a receipt could not be stored, and why.
#[derive(Debug, thiserror::Error)]
pub enum AppendError {
    /// The receipt is lost.
    #[error("no receipt can be written to {}: {cause}", path.display())]
    #[expect(missing_docs, reason = "the comment above covers the fields")]
    Journal { path: PathBuf, cause: io::Error },
    /// The journal itself has the receipt.
    #[error("receipts cannot be copied to {}: {cause}", path.display())]
    #[expect(missing_docs, reason = "the comment above covers the fields")]
    Mirror { path: PathBuf, cause: io::Error },
}

/// A repository's journal, open for appending.
pub struct Journal {
    main_root: PathBuf,
    own: Appender,
    mirror: Option<Appender>,
}

impl Journal {
    /// Touches nothing until the first append.
    pub fn open(main_root: &Path) -> Self {
        Self {
            main_root: main_root.to_owned(),
            own: Appender::within(&main_root.join(JOURNAL_DIR)),
            mirror: None,
        }
    }

    /// Makes sure that the journal can be opened for appending, and adds no receipt.
    pub fn probe(&mut self) -> Result<(), AppendError> {
        self.append_own(b"")
    }

    /// Redacts the receipt and stores it, with a copy in the `mirror` directory.
    pub fn append(&mut self, receipt: Receipt, mirror: Option<&Path>) -> Result<(), AppendError> {
        let mut receipt = receipt.scrubbed();
        let mut line = line_of(&receipt);
        let stored = self.append_own(&line);
        let Some(mirror) = mirror.filter(|mirror| !self.own.is_within(mirror)) else {
            return stored;
        };
        if let Err(error) = &stored
            && receipt.is_gate()
            && receipt.decision == Some(Decision::Allow)
        {
            // The copy must say what the agent is about to be told.
            receipt.decide(Decision::Ask, RuleId::ReceiptUnwritable, error.to_string());
            line = line_of(&receipt.scrubbed());
        }
        let kept = self
            .mirror
            .take()
            .filter(|appender| appender.is_within(mirror));
        let appender = self
            .mirror
            .insert(kept.unwrap_or_else(|| Appender::within(mirror)));
        let copied = appender.append(&line, || {
            let (path, file) = mirror::open(mirror)?;
            OpenFile::new(path, file)
        });
        stored.and(copied.map_err(|cause| AppendError::Mirror {
            path: mirror.to_owned(),
            cause,
        }))
    }

    fn append_own(&mut self, line: &[u8]) -> Result<(), AppendError> {
        let appended = self
            .own
            .append(line, || OpenFile::of_checkout(&self.main_root));
        appended.map_err(|cause| AppendError::Journal {
            path: self.own.directory.join(CURRENT_FILE),
            cause,
        })
    }
}

fn line_of(receipt: &Receipt) -> Vec<u8> {
    let mut line = Vec::with_capacity(2048);
    // Writing plain data to memory cannot fail.
    _ = serde_json::to_writer(&mut line, receipt);
    line.push(b'\n');
    line
}

struct Appender {
    directory: PathBuf,
    open: Option<OpenFile>,
}

struct OpenFile {
    path: PathBuf,
    file: File,
    identity: FileId,
    /// A length at which the file is known to end in a whole line.
    whole_at: u64,
}

impl Appender {
    fn within(directory: &Path) -> Self {
        Self {
            directory: directory.to_owned(),
            open: None,
        }
    }

    fn is_within(&self, directory: &Path) -> bool {
        self.directory == directory
    }

    /// Any failure closes the file, so that the next append starts afresh.
    fn append(
        &mut self,
        line: &[u8],
        open_anew: impl FnOnce() -> io::Result<(OpenFile, u64)>,
    ) -> io::Result<()> {
        let still_current = self.open.take().and_then(|open| {
            let (identity, length) = FileId::with_length_at(&open.path).ok()?;
            (identity == open.identity && length < ROTATE_AT_BYTES).then_some((open, length))
        });
        let (mut open, length) = still_current.map_or_else(open_anew, Ok)?;
        let after_tear;
        let line = if length != open.whole_at && open.is_torn(length)? {
            after_tear = [b"\n", line].concat();
            &after_tear
        } else {
            line
        };
        // The rest of a short write could land in the middle of another process's line.
        if open.file.write(line)? < line.len() {
            return Err(io::Error::new(
                io::ErrorKind::StorageFull,
                "the disk is full",
            ));
        }
        open.whole_at = length + line.len() as u64;
        self.open = Some(open);
        Ok(())
    }
}

impl OpenFile {
    /// Trouble with the spare is no reason to lose a receipt.
    fn of_checkout(main_root: &Path) -> io::Result<(Self, u64)> {
        let directory = Directory::create(main_root)?;
        let spare = Spare::create(main_root).filter(|spare| spare.restore(&directory).is_ok());
        let opened = Self::new(
            main_root.join(JOURNAL_DIR).join(CURRENT_FILE),
            directory.current_file()?,
        )?;
        if let Some(spare) = spare {
            _ = spare.follow(&directory);
        }
        Ok(opened)
    }

    /// The open file, and its length.
    fn new(path: PathBuf, file: File) -> io::Result<(Self, u64)> {
        let (identity, length) = (FileId::of(&file)?, file.metadata()?.len());
        Ok((
            Self {
                path,
                file,
                identity,
                whole_at: 0,
            },
            length,
        ))
    }

    fn is_torn(&self, length: u64) -> io::Result<bool> {
        if self.ends_a_line(length)? {
            return Ok(false);
        }
        std::thread::sleep(WRITE_IN_FLIGHT);
        Ok(!self.ends_a_line(self.file.metadata()?.len())?)
    }

    fn ends_a_line(&self, length: u64) -> io::Result<bool> {
        let mut last = [b'\n'];
        if let Some(at) = length.checked_sub(1) {
            files::read_at(&self.file, &mut last, at)?;
        }
        Ok(last == [b'\n'])
    }
}
