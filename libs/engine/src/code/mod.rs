//! Proofs about the small languages that a command can carry.

pub(crate) mod awk;
pub(crate) mod jq;
pub(crate) mod python;
pub(crate) mod sed;
pub(crate) mod yq;
