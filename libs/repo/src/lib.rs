//! A checkout and the machine around it: git, processes, bounded files and planned changes.
//!
//! A hook call cannot wait for git, so [`Checkout`], [`Head`], [`GitConfig`] and [`TrackedPaths`]
//! read git's files. All else runs git through [`git::Git`], which [`process`] holds to a time
//! limit. [`files`] reads and writes with bounds, and [`plan`] gathers a command's writes.

pub mod braces;
mod checkout;
pub mod committed;
mod config;
mod context;
mod file_error;
pub mod files;
pub mod git;
mod head;
mod identity;
mod index;
mod lazy;
pub mod losses;
pub mod objects;
pub mod plan;
pub mod process;
mod reftable;

pub use checkout::Checkout;
pub use config::GitConfig;
pub use context::{AgentDirectory, Context};
pub use file_error::FileError;
pub use head::Head;
pub use identity::Identity;
pub use index::TrackedPaths;
pub use lazy::Lazy;
