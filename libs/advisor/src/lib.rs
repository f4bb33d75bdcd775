//! Advice about a policy: the scan, the starter, replay and the task check.

pub mod past_commits;
pub mod replay;
pub mod scan;
pub mod starter;
pub mod task;
