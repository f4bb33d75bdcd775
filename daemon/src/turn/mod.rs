//! The end-of-turn check. A hook sees commands, and not what a listed script then writes, so the
//! working tree is compared between a prompt and the end of its turn. `check` leads through four
//! steps, all of which block:
//!
//! 1. **Look.** A `snapshot` holds the commit, and a `mark` for each file that the commit does not
//!    vouch for. `survey` finds those files in git's `listing` and among the `ignored`. A great
//!    many are kept only `by_name`, and each `name` is redacted. `store` keeps the snapshots between events.
//! 2. **Compare.** `changes` finds the files that differ between two snapshots.
//! 3. **Leave out what git did.** `history` tells the turn's commits from mere moves, by the
//!    `reflog`. `restored` knows the files that hold what a merge (`merging`) or a `stash` put
//!    there. All of these read git's versions of files through `edits`.
//! 4. **Account.** The `ledger` says which of the rest a call that a person approved accounts for.

mod by_name;
mod changes;
mod check;
mod edits;
mod history;
mod ignored;
mod ledger;
mod listing;
mod mark;
mod merging;
mod name;
mod reflog;
mod restored;
mod snapshot;
mod stash;
mod store;
mod survey;

pub(crate) use self::check::{Baseline, Findings, TurnCheck, UnapprovedChange};
pub(crate) use self::store::TURNS_DIR;
