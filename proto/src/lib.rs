//! What the parts agree on: calls, events, replies, file names and the wire.

pub mod call;
pub mod canonical;
pub mod layout;
pub mod socket;
pub mod state;
pub mod wire;

pub use call::Decision;

/// The release that this code belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
