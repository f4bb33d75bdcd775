//! Checks a branch's diff against the policy of its base commit.
//!
//! `command` reads the arguments, with `action` filling them in on GitHub. `verify` lists the
//! `branch`'s changes and loads the base's `policy`. It then has `judge` weigh each path against
//! what can speak for or against it: a signed `approval`, a `review`, `codeowners` and `receipts`.
//! The `finding`s add up to the `evidence`, which `report` renders.

mod action;
mod approval;
mod baseline;
mod branch;
mod codeowners;
mod command;
mod disk;
mod error;
mod evidence;
mod finding;
mod judge;
mod policy;
mod receipts;
mod report;
mod review;
mod scope;
mod symlinks;
mod task;
mod verify;

pub use approval::{Draft, DraftLine, Written};
pub use codeowners::{Owner, OwnerError, codeowners_lines};
pub use command::{Args, main, run};
pub use error::Error;
pub use receipts::{Exported, export};
