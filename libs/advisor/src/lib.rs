//! Advice about a policy: the scan, the starter, replay and the task check.
//!
//! `scan` looks at a repository, and `starter` writes a first policy from that. `past_commits` and
//! `replay` try a policy on what has already happened, and `task` on what is planned.

pub mod past_commits;
pub mod replay;
pub mod scan;
pub mod starter;
pub mod task;
