//! Checks a branch's diff against the policy of its base commit.

mod codeowners;
pub mod git;
mod process;
pub mod workflow;

pub use codeowners::{Owner, OwnerError, codeowners_lines};
