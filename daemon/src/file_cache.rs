//! Keeps what was read from some files until one of them changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::stamp::Stamp;

const MAX_ENTRIES: usize = 64;

/// Values, by the files that each was read from. A value should be cheap to clone.
pub(crate) struct FileCache<T>(RefCell<HashMap<Vec<PathBuf>, Entry<T>>>);

struct Entry<T> {
    value: T,
    /// One for each file, and none for a file that was not there.
    stamps: Vec<Option<Stamp>>,
}

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> FileCache<T> {
    /// What `read` makes of these files. It costs one `stat` for each unless one has changed.
    pub(crate) fn get(&self, files: &[PathBuf], read: impl FnOnce() -> T) -> T {
        let now = Timestamp::now();
        let stamps: Vec<_> = files.iter().map(|file| Stamp::at(file)).collect();
        let mut entries = self.0.borrow_mut();
        if let Some(entry) = entries.get(files).filter(|entry| entry.stamps == stamps) {
            return entry.value.clone();
        }
        let value = read();
        let is_settled = |stamp: &Stamp| stamp.was_settled_at(now);
        if stamps.iter().flatten().all(is_settled) {
            if entries.len() >= MAX_ENTRIES {
                entries.clear();
            }
            let value = value.clone();
            entries.insert(files.to_vec(), Entry { value, stamps });
        }
        value
    }
}
