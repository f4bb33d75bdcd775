//! Looks up a recent line of a transcript, which may be very long.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// What is wanted is mostly near the end. The further lengths allow for much output since.
const TAIL_BYTES: [u64; 3] = [64 << 10, 1 << 20, 16 << 20];

/// What `read` makes of the last line that it accepts, among those that hold `text`.
pub(super) fn find_last<T>(
    transcript: &Path,
    text: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    TAIL_BYTES.into_iter().find_map(|length| {
        let tail = tail(transcript, length)?;
        let tail = String::from_utf8_lossy(&tail);
        tail.lines()
            .rev()
            .filter(|line| line.contains(text))
            .find_map(&read)
    })
}

fn tail(path: &Path, length: u64) -> Option<Vec<u8>> {
    // Opening anything but a regular file could block.
    let size = path.metadata().ok().filter(|it| it.is_file())?.len();
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(size.saturating_sub(length)))
        .ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
