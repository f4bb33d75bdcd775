//! Collections that stay small however long the history that streams through them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

const RECENT_KEYS: usize = 100_000;
const TALLIED_KEYS: usize = 4096;

/// Remembers a value for each of at least the last 100,000 keys.
pub struct Recent<V> {
    hasher: RandomState,
    newer: HashMap<u64, V>,
    older: HashMap<u64, V>,
}

impl<V> Default for Recent<V> {
    fn default() -> Self {
        Self {
            hasher: RandomState::new(),
            newer: HashMap::new(),
            older: HashMap::new(),
        }
    }
}

impl<V> Recent<V> {
    /// Gives the value that the key had.
    pub fn insert(&mut self, key: impl Hash, value: V) -> Option<V> {
        if self.newer.len() >= RECENT_KEYS {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        let key = self.hasher.hash_one(key);
        self.newer
            .insert(key, value)
            .or_else(|| self.older.remove(&key))
    }

    /// Takes out the value of this key, if it is still remembered.
    pub fn remove(&mut self, key: impl Hash) -> Option<V> {
        let key = self.hasher.hash_one(key);
        self.newer.remove(&key).or_else(|| self.older.remove(&key))
    }
}

/// Counts keys, with a value for each. Past 4,096 keys it forgets the rarer half, so counts may
/// then be too low.
pub struct Tally<K, V>(HashMap<K, (usize, V)>);

impl<K, V> Default for Tally<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Hash + Ord, V> Tally<K, V> {
    /// Adds to the key's count, and gives its value, which `first` makes for a new key.
    pub fn add(&mut self, key: K, times: usize, first: impl FnOnce() -> V) -> &mut V {
        if self.0.len() >= TALLIED_KEYS && !self.0.contains_key(&key) {
            let kept = std::mem::take(self).ranked().take(TALLIED_KEYS / 2);
            self.0
                .extend(kept.map(|(key, count, value)| (key, (count, value))));
        }
        let (count, value) = self.0.entry(key).or_insert_with(|| (0, first()));
        *count += times;
        value
    }

    /// The most frequent first.
    pub fn ranked(self) -> impl Iterator<Item = (K, usize, V)> {
        let mut rows: Vec<_> = self
            .0
            .into_iter()
            .map(|(key, (count, value))| (key, count, value))
            .collect();
        rows.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        rows.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frequent_key_keeps_its_exact_count_among_countless_rare_ones() {
        let mut tally = Tally::default();
        for rare in 1..=5 * TALLIED_KEYS {
            tally.add(rare, 1, || ());
            tally.add(0, 1, || ());
        }
        assert!(tally.0.len() <= TALLIED_KEYS);
        assert_eq!(tally.ranked().next(), Some((0, 5 * TALLIED_KEYS, ())));
    }

    #[test]
    fn only_old_keys_are_forgotten() {
        let mut recent = Recent::default();
        (0..=2 * RECENT_KEYS).for_each(|key| assert_eq!(recent.insert(key, key), None));
        assert_eq!(recent.remove(0_usize), None);
        assert_eq!(recent.remove(RECENT_KEYS), Some(RECENT_KEYS));
    }
}
