//! The receipt record, the journal and its queries.

pub mod bounded;
mod consultation;
mod directory;
mod follow;
mod journal;
mod lines;
mod owner;
mod prune;
mod query;
mod record;
mod spare;
mod stats;
mod store;

pub use consultation::{Answers, Applied, Consultation, Effect, MainEffect};
pub use follow::Follower;
pub use journal::{AppendError, Journal};
pub use lines::{Line, Lines};
pub use query::{Filter, Listed, Listing, Pattern};
pub use record::{
    ActionKind, Delivered, Kind, Realized, Reason, Receipt, Severity, Status, Verdict, json_schema,
};
pub use scout_redact::{REDACTED, redact};
pub use stats::{Cause, Stats};
pub use store::{Entry, Store};
