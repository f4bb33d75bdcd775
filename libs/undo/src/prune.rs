//! Keeps the stores within their limits of age and size. No call waits for this to finish.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};

use jiff::Timestamp;
use scout_proto::state::{self, UNDO_DIRECTORY};
use scout_sys::files;

use crate::limits::{LOG_AGE, RENEWAL, STORE_BYTES};
use crate::log::Line;
use crate::store::{Draft, Store};

/// Prunes every repository's store, since a checkout that is gone has no daemon to do it.
pub fn prune_all() -> io::Result<()> {
    let stores = state::directory().and_then(|it| fs::read_dir(it.join(UNDO_DIRECTORY)).ok());
    let prune = |entry: fs::DirEntry| Store::at(entry.path()).prune(Timestamp::now(), STORE_BYTES);
    let results: Vec<_> = stores.into_iter().flatten().flatten().map(prune).collect();
    results.into_iter().collect()
}

impl Store {
    /// Drops old calls, and then copies until they take no more than `max_bytes`. Those go first
    /// whose size times age is greatest, so that big files never push out a small one of the same
    /// day.
    pub(crate) fn prune(&self, now: Timestamp, max_bytes: u64) -> io::Result<()> {
        let is_old = |at: Timestamp| now.duration_since(at) > LOG_AGE;
        let oldest = self.lines()?.find_map(|line| match line {
            Line::Call(call) => Some(call.at),
            _ => None,
        });
        // The log is rewritten at most once a day for its age.
        let is_due = oldest.is_some_and(|at| is_old(at + RENEWAL));
        if !is_due && self.sizes()?.values().sum::<u64>() <= max_bytes {
            return Ok(());
        }
        let lock = self.lock_file()?;
        lock.lock()?;
        let lines = self.lines()?;
        let is_young_call = |line: &Line| matches!(line, Line::Call(call) if !is_old(call.at));
        let mut lines: Vec<_> = lines.skip_while(|line| !is_young_call(line)).collect();
        let sizes = self.sizes()?;
        let kept = worth_keeping(&lines, &sizes, now, max_bytes);
        for line in &mut lines {
            let Line::Call(call) = line else { continue };
            for version in call
                .sightings
                .iter_mut()
                .filter_map(|it| it.version.as_mut())
            {
                version.copy.take_if(|name| !kept.contains(name));
            }
        }
        // The copies go first, since the disk may be too full for a new log.
        for name in sizes.keys().filter(|name| !kept.contains(*name)) {
            fs::remove_file(self.copies().join(name))?;
        }
        let draft = Draft::within(&self.copies());
        let mut log = io::BufWriter::new(files::create_private_file(&draft.0)?);
        for line in &lines {
            writeln!(log, "{}", serde_json::to_string(line)?)?;
        }
        log.into_inner()?.sync_all()?;
        fs::rename(&draft.0, self.log_file())
    }

    /// The size of each file among the copies, the drafts that a crash left included.
    fn sizes(&self) -> io::Result<HashMap<String, u64>> {
        let size = |entry: fs::DirEntry| {
            Some((
                entry.file_name().into_string().ok()?,
                entry.metadata().ok()?.len(),
            ))
        };
        Ok(fs::read_dir(self.copies())?
            .flatten()
            .filter_map(size)
            .collect())
    }
}

fn worth_keeping(
    lines: &[Line],
    sizes: &HashMap<String, u64>,
    now: Timestamp,
    max_bytes: u64,
) -> HashSet<String> {
    let mut last_used = HashMap::new();
    for line in lines {
        let Line::Call(call) = line else { continue };
        let names = call
            .sightings
            .iter()
            .filter_map(|it| it.version.as_ref()?.copy.as_ref());
        last_used.extend(names.map(|name| (name, call.at)));
    }
    let weigh = |(name, at): (&String, Timestamp)| {
        let (size, age) = (
            *sizes.get(name)?,
            now.duration_since(at).as_secs().unsigned_abs(),
        );
        Some((size.saturating_mul(age + 1), size, name.clone()))
    };
    let mut copies: Vec<_> = last_used.into_iter().filter_map(weigh).collect();
    copies.sort();
    let mut total = 0;
    let fitting = copies.into_iter().take_while(|(_, size, _)| {
        total += size;
        total <= max_bytes
    });
    fitting.map(|(_, _, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;
    use scout_repo::Checkout;

    use super::*;
    use crate::{Caller, Wanted};

    /// A store that holds copies of a small and a big file, both since deleted.
    fn store_with_losses(scratch: &std::path::Path) -> (Store, [std::path::PathBuf; 2]) {
        let checkout = Checkout::discover(scratch).unwrap();
        let store = Store::at(checkout.root.join("store"));
        let paths = [("small", 10), ("big", 5000)].map(|(name, size)| {
            let path = checkout.root.join(name);
            fs::write(&path, vec![b'x'; size]).unwrap();
            let caller = Caller::new(checkout.clone(), None, String::new());
            store.save_file(&caller, &path).unwrap();
            fs::remove_file(&path).unwrap();
            path
        });
        (store, paths)
    }

    fn can_restore(store: &Store, path: &std::path::Path) -> bool {
        !store.restorations(Wanted::Path(path)).unwrap().is_empty()
    }

    #[test]
    fn a_full_store_gives_up_its_big_copies_first() {
        let scratch = tempfile::tempdir().unwrap();
        let (store, [small, big]) = store_with_losses(scratch.path());
        assert!(can_restore(&store, &big));
        store.prune(Timestamp::now(), 1000).unwrap();
        assert!(can_restore(&store, &small) && !can_restore(&store, &big));
        assert_eq!(Vec::from_iter(store.sizes().unwrap().into_values()), [10]);
    }

    #[test]
    fn copies_go_only_when_they_are_old() {
        let scratch = tempfile::tempdir().unwrap();
        let (store, [small, _]) = store_with_losses(scratch.path());
        let in_days = |days: i64| Timestamp::now() + SignedDuration::from_hours(24 * days);
        store.prune(in_days(crate::KEPT_DAYS), STORE_BYTES).unwrap();
        assert!(can_restore(&store, &small));
        store
            .prune(in_days(crate::KEPT_DAYS + 3), STORE_BYTES)
            .unwrap();
        assert!(!can_restore(&store, &small));
        assert!(store.sizes().unwrap().is_empty());
    }
}
