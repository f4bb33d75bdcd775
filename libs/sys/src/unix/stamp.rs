//! Stamps from `stat`.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;

use crate::stamp::Stamp;

pub(crate) const CLOCK_STEP: Duration = Duration::from_millis(11);

pub(crate) fn of_target(path: &Path) -> Option<Stamp> {
    rustix::fs::stat(path).ok().as_ref().map(of_stat)
}

pub(crate) fn of_entry(path: &Path) -> Option<Stamp> {
    rustix::fs::lstat(path).ok().as_ref().map(of_stat)
}

#[allow(clippy::useless_conversion, reason = "the types differ by system")]
pub(super) fn of_stat(found: &rustix::fs::Stat) -> Stamp {
    let nanoseconds = i32::try_from(found.st_ctime_nsec).unwrap_or_default();
    Stamp {
        inode: found.st_ino,
        size: u64::try_from(found.st_size).unwrap_or_default(),
        mode: found.st_mode.into(),
        changed: Timestamp::new(found.st_ctime, nanoseconds).unwrap_or_default(),
    }
}
