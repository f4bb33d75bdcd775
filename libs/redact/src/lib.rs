//! The names of secrets, the redactor, and text that is safe to show.

mod commands;
mod files;
mod find;
mod logs;
mod named;
mod names;
mod random;
mod secrets;
mod shapes;
mod show;
mod words;

pub use files::{composed, decomposed, folded, is_secret_name};
pub use logs::{count, inert_json, inert_log, shown};
pub use names::is_secret_variable;
pub use secrets::{REDACTED, Secrets, redact};
pub use show::{in_backticks, printable, steers_a_terminal};
