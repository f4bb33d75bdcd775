//! The receipt record, the journal and its queries.
//!
//! `record` is one receipt. `journal` appends it, in a `directory` that has a `spare` and may have a
//! `mirror`. `store` reads one checkout's receipts back and `sources` any files of them, both newest
//! first; `query` filters and pairs those, and `stats` and `report` sum them up.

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
pub mod report;
mod sieve;
mod sources;
mod spare;
mod stats;
mod store;
mod user_command;

pub use consultation::{Answers, Applied, Consultation, Effect, MainEffect};
pub use follow::Follower;
pub use follow_sources::SourcesFollower;
pub use journal::{AppendError, Journal};
pub use lines::{Line, Lines};
pub use query::{Filter, Listed, Listing, Pattern, SHORT_SESSION_CHARS};
pub use record::{
    ActionKind, Delivered, Kind, Realized, Reason, Receipt, SecretOutcome, SecretSeen, Severity,
    Status, TaskVerdict, json_schema,
};
pub use report::Report;
pub use scout_redact::{REDACTED, redact};
pub use sources::Sources;
pub use stats::{Counts, Group, Grouping, ProtectedFile, RuleTally, Stats};
pub use store::Store;
