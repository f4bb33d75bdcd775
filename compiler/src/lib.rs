//! Turns the policy into each agent's files, the lock and the workflow, and checks them.

pub mod agents;
pub mod approvers;
pub mod compile;
pub mod doctor;
pub mod export;
pub mod fleet;
pub mod hook_link;
mod legacy;
mod nested;
mod patterns;
pub mod summary;
pub mod user;
pub mod vetting;
pub mod workflow;
