//! Reads the files of task runners. Nothing here knows the policy.
//!
//! Each runner's module answers two questions from one parse. For the engine: which [`Step`]s
//! would this command line take? For the starter's scan: which [`Definition`]s does this file hold?
//!
//! A plan may hold more steps than really run, and never fewer. What a reader does not understand
//! becomes a step too, so that a change to it shows when two plans are compared.

pub(super) mod composer;
mod deno;
pub(super) mod formats;
mod just;
mod make;
mod mise;
mod orchestrators;
pub(super) mod package;
mod plan;
mod taskfile;
pub(super) mod words;

pub use mise::mise_task_at;
pub(super) use plan::{Action, Files, Plan, Step};

use std::path::Path;
use words::Words;

/// A kind of file that defines tasks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TaskFile {
    /// `composer.json`.
    Composer,
    /// `deno.json`.
    Deno,
    /// A justfile.
    Just,
    /// A Makefile.
    Make,
    /// `mise.toml`.
    Mise,
    /// `package.json`.
    Package,
    /// `Taskfile.yml`.
    Taskfile,
}

/// A task or a variable, as one file defines it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Definition {
    /// What the runner calls it.
    pub name: String,
    /// The tasks that the runner starts before or after it.
    pub needs: Vec<String>,
    /// Its commands or its value, with the runner's variables not yet filled in.
    pub text: String,
}

/// All that one file defines.
#[derive(Debug, Default)]
pub struct Definitions {
    /// The scripts, targets or recipes.
    pub tasks: Vec<Definition>,
    /// The variables, which may hold commands too.
    pub variables: Vec<Definition>,
}

impl TaskFile {
    /// What a file of this kind defines, or its fault, as a clause that follows the file's name.
    pub fn definitions(self, text: &str) -> Result<Definitions, String> {
        let text = &*formats::plain(text);
        match self {
            Self::Composer => composer::definitions(text),
            Self::Deno => deno::definitions(text),
            Self::Just => Ok(just::definitions(text)),
            Self::Make => Ok(make::definitions(text)),
            Self::Mise => mise::definitions(text),
            Self::Package => package::definitions(text),
            Self::Taskfile => taskfile::definitions(text),
        }
    }
}

/// Adds to a plan the steps of one runner's command line, which starts in this directory.
pub(super) type Planner = fn(&mut Plan, Words, &Path);

/// The planner for a program, if it runs tasks.
pub(super) fn planner_of(program: &str) -> Option<Planner> {
    Some(match program {
        "bun" | "npm" | "pnpm" | "yarn" => package::plan,
        "concurrently" | "npm-run-all" | "run-p" | "run-s" => orchestrators::plan_in_package,
        "lerna" | "nx" | "turbo" => orchestrators::plan_in_workspace,
        "node" => orchestrators::plan_for_node,
        "composer" => composer::plan,
        "deno" => deno::plan,
        "just" => just::plan,
        "make" => make::plan,
        "mise" => mise::plan,
        "task" | "go-task" => taskfile::plan,
        _ => return None,
    })
}
