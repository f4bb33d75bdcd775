//! What the parts agree on: policy, lock, path globs, Claude Code's events and the wire.

pub mod call;
pub mod canonical;
mod checkout;
pub mod claude;
pub mod files;
mod head;
pub mod layout;
pub mod lock;
pub mod policy;
mod reftable;
mod scope;
pub mod socket;
pub mod state;
pub mod text;
pub mod wire;

pub use call::Decision;
pub use checkout::Checkout;
pub use head::Head;
pub use scope::{PathClass, Scope, allowed_glob_pattern};

/// The release that this code belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
