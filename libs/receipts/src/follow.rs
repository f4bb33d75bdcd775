//! Follows the journal as it grows, is rotated, pruned or deleted.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::directory::CURRENT_FILE;
use crate::lines::{Line, Lines, LinesBackwards};
use crate::store::{MAX_RECORD_BYTES, identity};
use crate::{Filter, Receipt, Store};

/// Hands out a journal's receipts as they are appended.
pub struct Follower {
    main_root: PathBuf,
    current: Option<Source>,
    /// Read once more after a rotation, for a write that was under way.
    previous: Option<Source>,
    /// Rotated files up to this name are behind us.
    rotated_to: String,
    /// Pruning copies lines to a new file, in which we go on after this one.
    last_line: Vec<u8>,
}

/// An open file, and how far it has been read.
pub(crate) struct Source {
    pub(crate) file: File,
    pub(crate) offset: u64,
}

impl Follower {
    /// Starts before the last `backlog` receipts of the current file that the filter admits.
    pub fn new(main_root: &Path, filter: &Filter, mut backlog: usize) -> io::Result<Self> {
        let store = Store::open(main_root)?;
        let mut follower = Self {
            main_root: main_root.to_owned(),
            current: None,
            previous: None,
            rotated_to: store.rotated_names()?.pop().unwrap_or_default(),
            last_line: Vec::new(),
        };
        let Some(file) = store.open_if_there(CURRENT_FILE)? else {
            return Ok(follower);
        };
        let mut lines = LinesBackwards::new(file.try_clone()?, MAX_RECORD_BYTES)?;
        let mut offset = lines.position();
        while let Some(Line::Text(text)) = lines.next_line()? {
            if text.ends_with(b"\n") && backlog == 0 {
                text.clone_into(&mut follower.last_line);
                break;
            }
            backlog = backlog.saturating_sub(
                Receipt::parse(text)
                    .is_some_and(|it| filter.admits(&it))
                    .into(),
            );
            offset = lines.position();
        }
        follower.current = Some(Source { file, offset });
        Ok(follower)
    }

    /// Hands over each receipt that has been added since the last call, oldest first.
    pub fn poll(&mut self, mut found: impl FnMut(Receipt) -> io::Result<()>) -> io::Result<()> {
        let store = Store::open(&self.main_root)?;
        let newest = store.open_if_there(CURRENT_FILE)?;
        for source in self.previous.take().iter_mut().chain(&mut self.current) {
            source.read_on(&mut self.last_line, &mut found)?;
        }
        let ours = self
            .current
            .as_ref()
            .map(|source| identity(&source.file))
            .transpose()?;
        let Some(newest) = newest.filter(|file| identity(file).ok() != ours) else {
            return Ok(());
        };

        let known = [ours, Some(identity(&newest)?)];
        for name in store.rotated_names()? {
            if name <= self.rotated_to {
                continue;
            }
            if let Some(file) = store
                .open_if_there(&name)?
                .filter(|file| !known.contains(&identity(file).ok()))
            {
                Source::after(&self.last_line, file)?.read_on(&mut self.last_line, &mut found)?;
            }
            self.rotated_to = name;
        }
        let mut source = Source::after(&self.last_line, newest)?;
        source.read_on(&mut self.last_line, &mut found)?;
        self.previous = self.current.replace(source);
        Ok(())
    }
}

impl Source {
    /// From the start, unless the file holds this line.
    fn after(line: &[u8], file: File) -> io::Result<Self> {
        let mut lines = LinesBackwards::new(file.try_clone()?, MAX_RECORD_BYTES)?;
        let mut offset = lines.position();
        while lines
            .next_line()?
            .is_some_and(|found| found != Line::Text(line))
        {
            offset = lines.position();
        }
        Ok(Self { file, offset })
    }

    /// After the file's last whole line.
    pub(crate) fn at_last_line_end(file: File) -> io::Result<Self> {
        let mut lines = LinesBackwards::new(file.try_clone()?, MAX_RECORD_BYTES)?;
        let mut offset = lines.position();
        if matches!(lines.next_line()?, Some(Line::Text(text)) if !text.ends_with(b"\n")) {
            offset = lines.position();
        }
        Ok(Self { file, offset })
    }

    pub(crate) fn read_on(
        &mut self,
        last_line: &mut Vec<u8>,
        found: &mut impl FnMut(Receipt) -> io::Result<()>,
    ) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        if length == self.offset {
            return Ok(());
        }
        // A file that shrank was emptied in place, as logrotate's `copytruncate` does.
        self.file.seek(SeekFrom::Start(if length < self.offset {
            0
        } else {
            self.offset
        }))?;
        let mut lines = Lines::new(&self.file, MAX_RECORD_BYTES);
        let unfinished = loop {
            match lines.next_line()? {
                Some(Line::Text(text)) if text.ends_with(b"\n") => {
                    text.clone_into(last_line);
                    Receipt::parse(text).map_or(Ok(()), &mut *found)?;
                }
                Some(Line::Text(text)) => break text.len(),
                Some(Line::TooLong) => {}
                None => break 0,
            }
        };
        self.offset = self
            .file
            .stream_position()?
            .saturating_sub(unfinished as u64);
        Ok(())
    }
}
