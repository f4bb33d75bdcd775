//! Turns the policy into each agent's files, the lock and the workflow, and checks them.
//!
//! [`compile`] hands each agent's adapter a [`summary`] of the policy, and adds the [`workflow`] and
//! the lock. [`user`] and [`fleet`] do the like outside a repository. Each only plans: nothing is
//! written until the plan is applied, so [`doctor`] can plan again and compare.

pub mod agents;
pub mod approvers;
pub mod compile;
pub mod doctor;
pub mod export;
pub mod fleet;
pub mod hook_link;
mod nested;
mod patterns;
pub mod servers;
pub mod summary;
pub mod user;
pub mod vetting;
pub mod workflow;
