//! What the journal establishes about a turn: which writes the user approved, and which checks passed.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use scout_proto::Decision;
use scout_receipts::{Receipt, Status, Store, redact};

use super::changes::Change;
use super::survey::name_of;

/// A call that ran.
struct Ended {
    at: Timestamp,
    is_backgrounded: bool,
    checks_passed: Vec<String>,
    wrote: Vec<String>,
}

/// The calls of every agent in one working tree, since what one of them was let do is no finding against another.
#[derive(Default)]
pub(super) struct Ledger {
    /// Each file or directory that an approved call named, with the latest time that the approval covers.
    approved: HashMap<String, Timestamp>,
    passes: Vec<Ended>,
}

impl Ledger {
    pub(super) fn since(start: Timestamp, main_root: &Path, root: &Path) -> io::Result<Self> {
        let (store, mut ledger, mut ended) =
            (Store::open(main_root)?, Self::default(), HashMap::new());
        // Another agent's call may have been asked about before this turn began, and approved during it.
        let earliest = start
            .checked_sub(jiff::SignedDuration::from_hours(1))
            .unwrap_or(start);
        for entry in store.journal()? {
            let Some((time, receipt)) = entry?.and_then(|receipt| Some((receipt.time()?, receipt)))
            else {
                continue;
            };
            if time < earliest || time < start && ended.is_empty() {
                break;
            }
            let call = (receipt.session_id.clone(), receipt.tool_use_id.clone());
            let Receipt {
                realized,
                decision,
                files_considered,
                repo,
                ..
            } = receipt;
            let wrote: Vec<_> = files_considered
                .iter()
                .map(|path| name_of(path.as_bytes()))
                .collect();
            if let Some(realized) = realized {
                let is_backgrounded = realized.status == Some(Status::Backgrounded);
                if time >= start {
                    ended.insert(
                        call,
                        Ended {
                            at: time,
                            is_backgrounded,
                            checks_passed: realized.checks_passed,
                            wrote,
                        },
                    );
                }
            } else if let Some(end) = ended.remove(&call) {
                if decision == Some(Decision::Ask) {
                    ledger.approve(
                        wrote,
                        if end.is_backgrounded {
                            Timestamp::MAX
                        } else {
                            end.at
                        },
                    );
                }
                if !end.checks_passed.is_empty() && repo == redact(&root.to_string_lossy()) {
                    ledger.passes.push(end);
                }
            }
        }
        Ok(ledger)
    }

    fn approve(&mut self, paths: Vec<String>, until: Timestamp) {
        for path in paths {
            self.approved
                .entry(path)
                .and_modify(|latest| *latest = until.max(*latest))
                .or_insert(until);
        }
    }

    /// A file that changed again after the approved call ended is not covered by it.
    pub(super) fn accounts_for(&self, change: &Change) -> bool {
        let places = Path::new(&change.path).ancestors().filter_map(Path::to_str);
        let mut approvals = places.filter_map(|place| {
            self.approved
                .get(if place.is_empty() { "." } else { place })
        });
        approvals.any(|until| change.is_deletion || change.at <= *until)
    }

    /// A call that also edited one of the files may have done so after the check.
    pub(super) fn passed_after(&self, check: &str, changes: &[Change]) -> bool {
        let check = redact(check);
        let mut passes = self
            .passes
            .iter()
            .filter(|pass| pass.checks_passed.iter().any(|passed| *passed == check));
        passes.any(|pass| {
            changes
                .iter()
                .all(|change| change.at <= pass.at && !pass.wrote.contains(&change.path))
        })
    }
}
