//! Telling from `stat` alone that a file has not changed.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::system::stamp as system;

/// File times come from a clock that moves in steps of at most this.
pub const CLOCK_STEP: Duration = system::CLOCK_STEP;
/// The step of a file system that keeps whole seconds.
const COARSE_CLOCK_STEP: Duration = Duration::from_secs(2);

/// What `stat` says of a file. A file that was written or replaced has another stamp.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Tells the file from others on its file system.
    pub inode: u64,
    /// Its length in bytes.
    pub size: u64,
    /// Its type and permission bits, as git and Unix number them.
    pub mode: u32,
    /// When it last changed. Unlike the time of modification, a program cannot set this back.
    pub changed: Timestamp,
}

impl Stamp {
    /// The stamp of the file that a path leads to, if there is one.
    pub fn at(path: &Path) -> Option<Self> {
        system::of_target(path)
    }

    /// Like [`at`](Self::at), but a symlink gives its own stamp.
    pub fn of_entry(path: &Path) -> Option<Self> {
        system::of_entry(path)
    }

    /// Whether this is the stamp of a directory.
    pub fn is_directory(&self) -> bool {
        self.mode & 0o170_000 == 0o040_000
    }

    /// Whether the file may have been written after `time`, given that nothing wrote within a clock
    /// step of that.
    pub fn is_since(&self, time: Timestamp) -> bool {
        if self.changed.subsec_nanosecond() == 0 {
            self.changed.as_second() >= time.as_second()
        } else {
            self.changed >= time
        }
    }

    /// Whether any write after `taken` must give another stamp. Two writes within one step of the
    /// clock may not.
    pub fn was_settled_at(&self, taken: Timestamp) -> bool {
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
