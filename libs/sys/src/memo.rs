//! Keeps what was read from a file until the file changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use crate::stamp::Stamp;

/// When a memo has this many files, it starts afresh.
const MAX_FILES: usize = 8192;

/// Values, by the file that each was made from. They depend on the disk alone, so one memo serves
/// a whole process.
pub struct Memo<T>(Mutex<BTreeMap<PathBuf, (Stamp, Arc<T>)>>);

impl<T> Memo<T> {
    /// One that knows no file yet.
    #[expect(clippy::new_without_default, reason = "a memo is always a static")]
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// What `read` makes of the file, at the cost of one `stat` unless it has changed. None if there
    /// is no such file.
    pub fn get(&self, file: &Path, read: impl FnOnce() -> T) -> Option<Arc<T>> {
        let now = Timestamp::now();
        let stamp = Stamp::at(file)?;
        if let Some((_, value)) = locked(&self.0).get(file).filter(|kept| kept.0 == stamp) {
            return Some(Arc::clone(value));
        }
        let value = Arc::new(read());
        if stamp.was_settled_at(now) {
            let mut kept = locked(&self.0);
            if kept.len() >= MAX_FILES {
                kept.clear();
            }
            kept.insert(file.to_owned(), (stamp, Arc::clone(&value)));
        }
        Some(value)
    }

    /// The last value for this file, however old.
    pub fn last(&self, file: &Path) -> Option<Arc<T>> {
        locked(&self.0).get(file).map(|kept| Arc::clone(&kept.1))
    }
}

/// What is kept is checked against the disk before use, so another thread's panic does no harm.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
