//! Writes a policy and all that follows from it.

pub mod compile;
mod error;
mod legacy;
mod plan;
pub mod replay;
mod rules;
mod settings;

pub use error::Error;
pub use plan::{Change, Edit, Plan};
