//! Checks a branch's diff against the policy of its base commit.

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
