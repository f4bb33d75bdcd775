//! Where a path leads, and what may be done there.

mod access;
mod disk;
mod places;
mod secrets;
mod wildcard;

pub(crate) use access::{ANY_FILE, Access};
pub(crate) use disk::{Directory, Disk, Entry, normalise};
pub(crate) use places::Places;
pub(crate) use scout_redact::is_secret_variable;
pub(crate) use secrets::could_name_secret;
pub use secrets::is_secret_name;
pub(crate) use wildcard::Wildcard;
