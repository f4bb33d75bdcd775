//! Writes a policy and all that follows from it.

pub mod compile;
pub mod doctor;
mod error;
pub mod export;
mod legacy;
pub mod past_commits;
mod plan;
pub mod replay;
mod rules;
pub mod scan;
mod settings;
pub mod starter;
pub mod task;

pub use error::Error;
pub use plan::{Change, Edit, Plan};
