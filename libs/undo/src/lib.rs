//! Copies of what a call could destroy, and putting them back.
//!
//! A repository's [`Store`] holds the copies, named by their contents, and a log with a line for
//! each call that could change a file. The line says what was at each path just before the call.
//! Nothing records what a call destroyed: that follows from what the next look found there.
//!
//! | Step | Modules |
//! | --- | --- |
//! | Before a call | `plan` picks the files, with `listing` for git's status; `save` and `sweep` copy them; `findings` tells the engine what a discard takes and what has no copy |
//! | Reading the log | `latest` follows it for the next call, and `history` indexes all of it; `authors` says whose work a version is, and `committed` whether git holds it |
//! | Afterwards | `losses` says what each call destroyed and `gone` whether that matters; `restore` puts it back, and `prune` keeps the store within its limits |

mod authors;
mod committed;
mod findings;
mod gone;
mod history;
mod latest;
mod limits;
mod listing;
mod log;
mod losses;
mod plan;
mod prune;
mod restore;
mod save;
mod store;
mod sweep;

pub use findings::foresee;
pub use limits::KEPT_DAYS;
pub use losses::{Loss, LostFile};
pub use prune::prune_all;
pub use restore::{Restoration, Wanted};
pub use save::{Caller, Saved};
pub use store::Store;
