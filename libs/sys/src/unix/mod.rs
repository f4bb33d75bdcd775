//! Linux and macOS.

pub mod directory;
pub mod files;
pub mod path;
pub mod process;
pub mod shared;
pub(crate) mod stamp;
pub mod transport;
pub mod user;
