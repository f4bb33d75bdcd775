//! The receipt record, the journal and its queries.

mod age;
pub mod bounded;
mod consultation;
mod directory;
mod follow;
mod follow_sources;
mod journal;
mod lines;
mod mirror;
mod prune;
mod query;
mod record;
mod sources;
mod spare;
mod stats;
mod store;

pub use consultation::{Answers, Applied, Consultation, Effect, MainEffect};
pub use follow::Follower;
pub use follow_sources::SourcesFollower;
pub use journal::{AppendError, Journal};
pub use lines::{Line, Lines};
pub use query::{Filter, Listed, Listing, Pattern};
pub use record::{
    ActionKind, Delivered, Kind, Realized, Reason, Receipt, SecretOutcome, SecretSeen, Severity,
    Status, TaskVerdict, json_schema,
};
pub use scout_redact::{REDACTED, redact};
pub use sources::Sources;
pub use stats::{Counts, Group, Grouping, ProtectedFile, RuleTally, Stats};
pub use store::{Entry, Store};
