//! Turns the policy into each agent's files, the lock and the workflow, and checks them.

pub mod approvers;
pub mod compile;
pub mod doctor;
pub mod export;
mod legacy;
mod rules;
mod settings;
pub mod workflow;
