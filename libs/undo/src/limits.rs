//! How much is copied, and for how long it is kept. `docs/reference/undo.md` states the same figures.

use std::time::Duration;

use jiff::SignedDuration;
use scout_repo::losses::Uncopied;

pub(crate) const FILE_BYTES: u64 = 100_000_000;
pub(crate) const CALL_BYTES: u64 = 500_000_000;
pub(crate) const CALL_FILES: usize = 10_000;
pub(crate) const STORE_BYTES: u64 = 2_000_000_000;
/// Where nothing points to a loss, only small files and small directories are copied.
pub(crate) const SMALL_FILE_BYTES: u64 = 10_000_000;
pub(crate) const SMALL_DIRECTORY_ENTRIES: usize = 100;

pub(crate) const PAST_FILE_LIMIT: Uncopied = Uncopied::PastLimit("100 MB for one file");
pub(crate) const PAST_CALL_LIMIT: Uncopied =
    Uncopied::PastLimit("500 MB or 10,000 files for one call");

/// A copy is kept for this many days after the last call that could have destroyed its file.
pub const KEPT_DAYS: i64 = 14;
/// A file that has not changed is entered in the log again after this long, to keep its copy.
pub(crate) const RENEWAL: SignedDuration = SignedDuration::from_hours(24);
pub(crate) const LOG_AGE: SignedDuration = SignedDuration::from_hours((KEPT_DAYS + 1) * 24);

/// A working tree that takes longer than this to list is listed once in a turn.
pub(crate) const SLOW_LISTING: Duration = Duration::from_millis(200);
/// The time that git gets while a call waits.
pub(crate) const GIT_TIMEOUT: Duration = Duration::from_secs(10);

/// What one call may still copy.
pub(crate) struct Budget {
    bytes: u64,
    files: usize,
}

impl Budget {
    pub(crate) const FULL: Self = Self {
        bytes: CALL_BYTES,
        files: CALL_FILES,
    };

    /// Takes one file of this size out of the budget, if it fits.
    pub(crate) fn spend(&mut self, size: u64) -> Result<(), Uncopied> {
        if size > FILE_BYTES {
            return Err(PAST_FILE_LIMIT);
        }
        let left = self.bytes.checked_sub(size).zip(self.files.checked_sub(1));
        (self.bytes, self.files) = left.ok_or(PAST_CALL_LIMIT)?;
        Ok(())
    }
}
