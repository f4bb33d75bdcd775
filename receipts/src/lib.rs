//! The receipt record, redaction, the journal and its queries.

mod consultation;
mod directory;
mod journal;
mod lines;
mod record;
mod redact;
mod store;

pub use consultation::{Answers, Applied, Consultation, Effect, MainEffect};
pub use journal::{AppendError, Journal};
pub use lines::{Line, Lines};
pub use record::{ActionKind, Kind, Realized, Reason, Receipt, Severity, Status, Verdict, json_schema};
pub use redact::{REDACTED, redact};
pub use store::{Entry, Store};
