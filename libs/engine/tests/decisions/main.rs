//! The engine's decisions, through its public interface, on a real directory tree. No judged
//! command is run, but for the harmless ones that `reality` generates.
#![cfg(test)]

mod always_ask;
mod blocked;
mod checks;
mod corpus;
mod disposables;
mod every_agent;
mod fixture;
mod flow;
mod grants;
mod hosts;
mod inline_python;
mod installs;
mod limits;
mod mcp;
mod ordinary_use;
mod paths;
mod platforms;
mod policy_keys;
mod powershell;
mod powershell_reality;
mod program_files;
mod programs;
mod project;
mod properties;
mod pushes;
mod queries;
mod real_runners;
mod real_searches;
mod reality;
mod scripts;
mod secrets;
mod tasks;
mod values;
mod verdicts;
mod worktrees;
mod zsh;
