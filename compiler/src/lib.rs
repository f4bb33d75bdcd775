//! Writes a policy and all that follows from it.

pub mod replay;
