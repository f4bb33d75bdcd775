//! The names of secrets, the redactor, and text that is safe to show.
//!
//! Two questions are answered from the same lists of names (`names`, `files`) and shapes (`shapes`).
//! The redactor (`secrets`, `find`) asks what *may* be a secret, since hiding too much costs little.
//! `keys` and `settings` ask what *is* one, since their answer leads to a prompt or a mask, and
//! `made_up` tells them which values only stand in for one.

mod commands;
mod files;
mod find;
mod keys;
mod logs;
mod made_up;
mod named;
mod names;
mod random;
mod secrets;
mod settings;
mod shapes;
mod show;
mod words;

pub use files::{composed, decomposed, folded, is_secret_name};
pub use keys::{Key, keys_in};
pub use logs::{count, inert_json, inert_log, shown};
pub use names::is_secret_variable;
pub use secrets::{REDACTED, Secrets, redact};
pub use settings::{SecretValue, is_secret_setting, secret_values};
pub use show::{in_backticks, printable, steers_a_terminal};
