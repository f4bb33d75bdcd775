//! One receipt for each event, however often it is delivered and whichever process answers it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use scout_receipts::{AppendError, Journal, Receipt, Store};

use crate::guard::Guard;
use crate::recent::{self, Recent};

/// A frozen holder of the lock costs this many milliseconds, and then at worst a repeated receipt.
const LOCK_TRIES: usize = 200;

/// The journals that this process has written to, by the directory under which each lies.
#[derive(Default)]
pub(crate) struct Journals(RefCell<HashMap<PathBuf, Recorder>>);

impl Journals {
    /// Adds the receipt to the guard's journal and to the mirror, unless it repeats a recent one.
    pub(crate) fn append(
        &self,
        guard: &Guard,
        receipt: Receipt,
        mirror: Option<&Path>,
    ) -> Result<(), AppendError> {
        let (mut recorders, root) = (self.0.borrow_mut(), &guard.journal_root);
        if let Some(recorder) = recorders.get_mut(root) {
            return recorder.record(receipt, mirror);
        }
        if *root != guard.checkout.main_root {
            // If this fails, so does the append, which says why.
            scout_proto::state::create_private(root).ok();
        }
        let (recorder, recorded) = Recorder::starting_with(root, receipt, mirror);
        recorders.insert(root.clone(), recorder);
        recorded
    }
}

/// One journal, and what it was given lately.
struct Recorder {
    journal: Journal,
    recorded: Recent,
}

impl Recorder {
    /// Learns what earlier processes recorded, and appends before another one can do the same.
    fn starting_with(
        root: &Path,
        receipt: Receipt,
        mirror: Option<&Path>,
    ) -> (Self, Result<(), AppendError>) {
        let _turn = scout_sys::files::open_to_lock(root).inspect(wait_for_lock);
        let mut recorder = Self {
            journal: Journal::open(root),
            recorded: Recent::default(),
        };
        if let Ok(store) = Store::open(root)
            && let Ok(journal) = store.journal()
        {
            let earlier = journal
                .take(recent::CAPACITY)
                .map_while(Result::ok)
                .flatten();
            for key in earlier
                .filter_map(|receipt| key_of(&receipt))
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
            {
                recorder.recorded.insert(key);
            }
        }
        let appended = recorder.record(receipt, mirror);
        (recorder, appended)
    }

    fn record(&mut self, receipt: Receipt, mirror: Option<&Path>) -> Result<(), AppendError> {
        let key = key_of(&receipt);
        if key.is_some_and(|key| self.recorded.contains(key)) {
            return Ok(());
        }
        let appended = self.journal.append(receipt, mirror);
        if let Some(key) = key.filter(|_| !matches!(appended, Err(AppendError::Journal { .. }))) {
            self.recorded.insert(key);
        }
        appended
    }
}

fn wait_for_lock(directory: &File) {
    for _ in 0..LOCK_TRIES {
        if !matches!(directory.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// The same call with another answer is news, and so gets a receipt of its own.
fn key_of(receipt: &Receipt) -> Option<u64> {
    let Receipt {
        session_id,
        tool_name,
        tool_input_hash,
        policy_hash,
        decision,
        ..
    } = receipt;
    let call = (
        receipt.tool_use_id.as_ref()?,
        tool_name.as_ref()?,
        session_id,
        tool_input_hash,
    );
    Some(Recent::key((
        call,
        receipt.is_gate(),
        policy_hash,
        decision,
    )))
}
