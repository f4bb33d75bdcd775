//! What the parts agree on: calls, events, replies, file names and the wire.
//!
//! An agent's `event`, which may hold a `call`, travels over the `wire` to the daemon at a
//! `socket`, and a `reply` comes back. `layout` names our files in a checkout, and `state` those
//! outside it.

mod agent;
pub mod call;
pub mod canonical;
pub mod environment;
pub mod event;
pub mod layout;
pub mod once;
pub mod reply;
mod rule_id;
pub mod socket;
pub mod state;
pub mod wire;

pub use agent::Agent;
pub use call::{Approval, Decision};
pub use rule_id::RuleId;

/// The release that this code belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
