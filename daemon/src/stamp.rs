//! Telling from `stat` alone that a file has not changed.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// File times come from a clock that moves in steps of at most this.
pub(crate) const CLOCK_STEP: Duration = Duration::from_millis(11);
/// The step of a file system that keeps whole seconds.
const COARSE_CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    inode: u64,
    pub(crate) size: u64,
    pub(crate) mode: u32,
    /// Unlike the time of modification, a program cannot set this back.
    pub(crate) changed: Timestamp,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let changed = Timestamp::new(
            metadata.ctime(),
            i32::try_from(metadata.ctime_nsec()).unwrap_or_default(),
        );
        Self {
            inode: metadata.ino(),
            size: metadata.len(),
            mode: metadata.mode(),
            changed: changed.unwrap_or_default(),
        }
    }

    /// The stamp of the file that a path leads to, if there is one.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    /// Whether the file may have been written after `time`, given that nothing wrote within a clock
    /// step of that.
    pub(crate) fn is_since(&self, time: Timestamp) -> bool {
        is_since(self.changed, time)
    }

    /// Whether any write after `taken` must give another stamp. Two writes within one step of the
    /// clock may not.
    pub(crate) fn was_settled_at(&self, taken: Timestamp) -> bool {
        let step = if self.changed.subsec_nanosecond() == 0 {
            COARSE_CLOCK_STEP
        } else {
            CLOCK_STEP
        };
        self.changed
            .checked_add(step)
            .is_ok_and(|settled| settled < taken)
    }
}

/// Whether a file's time of change is no earlier than `time`, as exactly as its file system can
/// tell.
pub(crate) fn is_since(changed: Timestamp, time: Timestamp) -> bool {
    if changed.subsec_nanosecond() == 0 {
        changed.as_second() >= time.as_second()
    } else {
        changed >= time
    }
}
