//! Where a path leads, and what may be done there.
//!
//! `disk` resolves a path as the call has left the tree, and `places` says what kind of place that
//! is. `arguments` turns a word into paths, with `wildcard` for globs. `access` and `rulings`
//! decide, with `secrets` and `disposal` for those two kinds of file.

mod access;
mod arguments;
mod disk;
mod disposal;
mod places;
mod rulings;
mod scratch;
mod secrets;
mod wildcard;
mod within;

pub(crate) use access::Access;
pub(crate) use disk::{Directory, Disk, OnDisk, as_written, normalise};
pub(crate) use disposal::Disposal;
pub(crate) use places::Places;
pub(crate) use secrets::could_name_secret;
pub(crate) use wildcard::Wildcard;
