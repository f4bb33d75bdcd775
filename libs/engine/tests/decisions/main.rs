//! The engine's decisions, through its public interface, on a real directory tree. No judged command is run,
//! but for the harmless ones that `reality` generates.
#![cfg(test)]

mod blocked;
mod corpus;
mod every_agent;
mod fixture;
mod flow;
mod limits;
mod ordinary_use;
mod paths;
mod platforms;
mod policy_keys;
mod programs;
mod properties;
mod reality;
mod values;
mod verdicts;
mod worktrees;
mod zsh;
