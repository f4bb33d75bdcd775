//! Reads the lines of a file of any size, forwards or backwards, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

const BLOCK_BYTES: usize = 256 << 10;

/// One line of a file.
#[derive(Debug, PartialEq, Eq)]
pub enum Line<'a> {
    /// With its newline, unless it is the last and has none.
    Text(&'a [u8]),
    /// A line past the limit, which was skipped.
    TooLong,
}

/// The lines of a stream, first to last.
pub struct Lines<R> {
    source: BufReader<R>,
    max_bytes: usize,
    line: Vec<u8>,
}

impl<R: Read> Lines<R> {
    /// A line of over `max_bytes` is skipped, and reported as too long.
    pub fn new(source: R, max_bytes: usize) -> Self {
        Self {
            source: BufReader::with_capacity(BLOCK_BYTES, source),
            max_bytes,
            line: Vec::new(),
        }
    }

    /// The next line, or None at the end.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        self.line.clear();
        self.source
            .by_ref()
            .take(self.max_bytes as u64 + 1)
            .read_until(b'\n', &mut self.line)?;
        if self.line.len() <= self.max_bytes || self.line.ends_with(b"\n") {
            return Ok((!self.line.is_empty()).then_some(Line::Text(&self.line)));
        }
        self.source.skip_until(b'\n')?;
        Ok(Some(Line::TooLong))
    }
}

/// The lines that a file had when it was opened, last first.
pub(crate) struct LinesBackwards {
    file: File,
    max_bytes: usize,
    /// The bytes before this offset have not been read.
    unread: u64,
    /// The bytes from `unread` on, of which the first `pending` have not been handed out.
    block: Vec<u8>,
    pending: usize,
}

impl LinesBackwards {
    pub(crate) fn new(file: File, max_bytes: usize) -> io::Result<Self> {
        Ok(Self {
            unread: file.metadata()?.len(),
            file,
            max_bytes,
            block: Vec::new(),
            pending: 0,
        })
    }

    pub(crate) fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut is_too_long = false;
        let start = loop {
            let before_own_newline = self
                .block
                .get(..self.pending.saturating_sub(1))
                .unwrap_or_default();
            match memchr::memrchr(b'\n', before_own_newline) {
                Some(newline) => break newline + 1,
                None if self.unread == 0 => break 0,
                None if self.pending > self.max_bytes => (is_too_long, self.pending) = (true, 1),
                None => self.read_block()?,
            }
        };
        let line = self
            .block
            .get(start..std::mem::replace(&mut self.pending, start))
            .unwrap_or_default();
        let is_too_long = is_too_long || line.len() > self.max_bytes + 1;
        Ok((!line.is_empty()).then_some(if is_too_long {
            Line::TooLong
        } else {
            Line::Text(line)
        }))
    }

    /// Where the line last handed out begins.
    pub(crate) fn position(&self) -> u64 {
        self.unread + self.pending as u64
    }

    /// Reads at least as much as is pending, so that a long line is copied only a few times.
    fn read_block(&mut self) -> io::Result<()> {
        let length = BLOCK_BYTES
            .max(self.pending)
            .min(usize::try_from(self.unread).unwrap_or(usize::MAX));
        self.unread -= length as u64;
        self.block.resize(length + self.pending, 0);
        self.block.copy_within(..self.pending, length);
        self.pending += length;
        scout_sys::files::read_exact_at(
            &self.file,
            self.block.get_mut(..length).unwrap_or_default(),
            self.unread,
        )
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use proptest::prelude::*;

    use super::*;

    fn owned(line: Line) -> Option<Vec<u8>> {
        match line {
            Line::Text(text) => Some(text.to_vec()),
            Line::TooLong => None,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]
        #[test]
        fn both_directions_give_the_same_lines(
            lengths in prop::collection::vec(prop_oneof![0..3usize, BLOCK_BYTES - 2..BLOCK_BYTES + 2, Just(4 * BLOCK_BYTES)], 0..6),
            ending in "x?",
        ) {
            let limit = 2 * BLOCK_BYTES;
            let text = lengths.iter().map(|length| "x".repeat(*length) + "\n").collect::<String>() + &ending;
            let expected: Vec<_> = text.split_inclusive('\n').map(|it| (it.len() < limit).then(|| it.as_bytes().to_vec())).collect();
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file.rewind().unwrap();

            let mut forwards = Lines::new(&file, limit);
            prop_assert!(std::iter::from_fn(|| forwards.next_line().unwrap().map(owned)).eq(expected.clone()));
            let mut backwards = LinesBackwards::new(file, limit).unwrap();
            prop_assert!(std::iter::from_fn(|| backwards.next_line().unwrap().map(owned)).eq(expected.into_iter().rev()));
        }
    }
}
