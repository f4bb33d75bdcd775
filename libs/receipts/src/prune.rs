//! Deletes old receipts, the only thing that ever does, while others go on appending.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;

use crate::Store;
use crate::directory::{CURRENT_FILE, Directory};
use crate::lines::{Line, Lines};
use crate::spare::Spare;
use crate::store::MAX_RECORD_BYTES;

/// Ample for an append that began before a rotation to reach the rotated file.
const APPEND_IN_FLIGHT: Duration = Duration::from_millis(100);
const DRAFT_FILE: &str = "pruning.tmp";

impl Store {
    /// Deletes the receipts made before `cutoff`, or with `dry_run` only counts them.
    pub fn prune(&self, cutoff: Timestamp, dry_run: bool) -> io::Result<usize> {
        let Some(directory) = &self.directory else {
            return Ok(0);
        };
        let _one_pruner_at_a_time = directory.lock()?;
        let mut pruned = 0;
        for name in self.names(".json")? {
            if self
                .one_file(&name)
                .and_then(|receipt| receipt.time())
                .is_some_and(|time| time < cutoff)
            {
                pruned += 1;
                if !dry_run {
                    directory.remove(&name)?;
                }
            }
        }
        let old_in = |name: &str| {
            self.open_if_there(name)?
                .map_or(Ok(0), |file| copy_newer(&file, cutoff, io::sink()))
        };
        if dry_run {
            return self
                .names(".jsonl")?
                .iter()
                .try_fold(pruned, |sum, name| Ok(sum + old_in(name)?));
        }
        // Only a file that nobody appends to can be rewritten without loss.
        let was_current = if old_in(CURRENT_FILE)? > 0 {
            directory.rotate()?
        } else {
            None
        };
        let rotated = self.rotated_names()?;
        std::thread::sleep(APPEND_IN_FLIGHT);
        for name in rotated {
            if old_in(&name)? > 0 {
                pruned += prune_rotated(directory, &name, cutoff)?;
            }
        }
        // If nothing is left of it, or an append has begun a new file, all is well as it is.
        if let Some(name) =
            was_current.filter(|name| directory.link_into(name, directory, CURRENT_FILE).is_ok())
        {
            directory.remove(&name)?;
        }
        if let Some(spare) = Spare::existing(&self.main_root) {
            spare.follow(directory)?;
        }
        Ok(pruned)
    }
}

fn prune_rotated(directory: &Directory, name: &str, cutoff: Timestamp) -> io::Result<usize> {
    // An interrupted run may have left one.
    _ = directory.remove(DRAFT_FILE);
    let draft = directory.append(DRAFT_FILE)?;
    let copied = copy_newer(&directory.read(name)?, cutoff, BufWriter::new(&draft));
    let pruned = copied.inspect_err(|_| _ = directory.remove(DRAFT_FILE))?;
    if draft.metadata()?.len() == 0 {
        directory.remove(DRAFT_FILE)?;
        directory.remove(name)?;
    } else {
        draft.sync_all()?;
        directory.rename(DRAFT_FILE, name)?;
    }
    Ok(pruned)
}

/// Gives the number of receipts left out. A torn line has no date, and shares the fate of the line
/// before it.
fn copy_newer(file: &File, cutoff: Timestamp, mut copy: impl Write) -> io::Result<usize> {
    /// No more than this, so that the lines of a later release are judged rightly too.
    #[derive(Deserialize)]
    struct Dated {
        timestamp: Timestamp,
    }
    let mut lines = Lines::new(file, MAX_RECORD_BYTES);
    let (mut old, mut is_old) = (0, false);
    while let Some(line) = lines.next_line()? {
        let Line::Text(text) = line else { continue };
        let time = serde_json::from_slice(text)
            .ok()
            .map(|Dated { timestamp }| timestamp);
        if let Some(time) = time.or_else(|| crate::Receipt::parse(text)?.time()) {
            is_old = time < cutoff;
            old += usize::from(is_old);
        }
        if !is_old {
            copy.write_all(text)?;
        }
    }
    copy.flush()?;
    Ok(old)
}
