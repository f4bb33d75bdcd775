//! Proofs about the small languages that a command can carry.
//!
//! There is a module for each language. Each accepts only a subset whose effects it can name.

pub(crate) mod awk;
pub(crate) mod jq;
pub(crate) mod python;
pub(crate) mod sed;
pub(crate) mod sql;
pub(crate) mod yq;
