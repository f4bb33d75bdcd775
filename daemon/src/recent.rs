//! A memory of the last few things seen, which never grows.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) const CAPACITY: usize = 128;

#[derive(Default)]
pub(crate) struct Recent(VecDeque<u64>);

impl Recent {
    pub(crate) fn key(thing: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        thing.hash(&mut hasher);
        hasher.finish()
    }

    pub(crate) fn contains(&self, key: u64) -> bool {
        self.0.contains(&key)
    }

    /// Says whether the key is new.
    pub(crate) fn insert(&mut self, key: u64) -> bool {
        let is_new = !self.contains(key);
        if is_new {
            self.0.truncate(CAPACITY - 1);
            self.0.push_front(key);
        }
        is_new
    }
}
