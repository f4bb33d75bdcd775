//! Turns the policy into each agent's files, the lock and the workflow, and checks them.

pub mod approvers;
pub mod compile;
pub mod doctor;
pub mod export;
mod legacy;
mod patterns;
pub mod summary;
pub mod user;
pub mod workflow;
