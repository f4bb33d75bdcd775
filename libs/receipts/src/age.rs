//! Tells how recent a file of receipts is, without reading all of it.

use std::fs::File;
use std::io;

use jiff::{SignedDuration, Timestamp};

use crate::directory::rotation_time;
use crate::sieve::Sieve;
use crate::store::entries_backwards;

/// A receipt is dated before its call is judged, so a slow one can be written after later ones.
pub(crate) const MOST_DISORDER: SignedDuration = SignedDuration::from_mins(2);
/// How many unreadable lines at a file's end are passed over in search of its last receipt.
const LINES_TRIED: usize = 16;

/// The time of the file's last receipt.
pub(crate) fn last_time(file: &File) -> io::Result<Option<Timestamp>> {
    for entry in entries_backwards(file.try_clone(), Sieve::default()).take(LINES_TRIED) {
        if let Some(receipt) = entry? {
            return Ok(receipt.time());
        }
    }
    Ok(None)
}

/// Whether the file holds nothing from `time` on: both its last write and its last receipt are from
/// before then.
pub(crate) fn ends_before(time: Timestamp, name: &str, file: &File) -> io::Result<bool> {
    // The name outlives a copy, which the time of modification may not.
    let last_write = match rotation_time(name) {
        Some(rotated) => rotated,
        None => Timestamp::try_from(file.metadata()?.modified()?).unwrap_or(Timestamp::MAX),
    };
    let is_earlier = |other: Timestamp| time.duration_since(other) > MOST_DISORDER;
    Ok(is_earlier(last_write) && last_time(file)?.is_some_and(is_earlier))
}
