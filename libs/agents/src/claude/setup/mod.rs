//! Sets Claude Code up: our rules and hooks in its settings at the project's, the user's and the
//! managed level.
//!
//! `rules` and `managed` write; `levels`, `second_opinion` and `health` check; `customs` reads what
//! was there before us.

mod customs;
mod health;
mod levels;
mod managed;
mod mods;
pub(crate) mod python_release;
mod rules;
mod second_opinion;

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::plan::Plan;
use scout_repo::{Checkout, FileError};
use serde_json::Value;

use self::python_release::Leftovers;
use self::rules::Rules;
use super::places::{self, MANAGED_SETTINGS_FILE, MCP_FILE, SETTINGS_FILE, USER_SETTINGS_FILE};
use super::transcript::Transcript;
use super::{Claude, hooks, settings};
use crate::setup::health::Check;
use crate::setup::history::TranscriptReader;
use crate::setup::{Customs, McpConfig, PolicySummary, Project, Setup, SharedJson};

impl Setup for Claude {
    fn signs_of_use(&self) -> &'static [&'static str] {
        &[".claude", "CLAUDE.md", MCP_FILE]
    }

    fn mcp_configs(&self, root: &Path) -> Vec<McpConfig> {
        Vec::from_iter(McpConfig::from_json(root, MCP_FILE, "mcpServers"))
    }

    fn customs(&self, root: &Path, environment: &Environment) -> Customs {
        customs::of(root, environment)
    }

    fn compile(&self, project: &Project, policy: &PolicySummary) -> Result<Plan, FileError> {
        let leftovers = Leftovers::find(project);
        let mut settings = SharedJson::open(&project.out.join(SETTINGS_FILE))?;
        let mut plan = leftovers.take_over(&mut settings);
        Rules::of(policy).store_in(&mut settings)?;
        add_hooks(&mut settings, |hook| leftovers.owns_hook(hook))?;
        plan.warnings.extend(fatal_fault(&settings));
        plan.changes.push(settings.into_change());

        plan.append(self.compile_managed(project.out, policy)?);
        plan.changes.extend(leftovers.removals());
        Ok(plan)
    }

    fn remove(&self, project: &Project) -> Result<Plan, FileError> {
        let mut settings = SharedJson::open(&project.out.join(SETTINGS_FILE))?;
        Rules::default().store_in(&mut settings)?;
        settings.remove_hooks()?;
        let mut plan = Plan::from(settings.into_change());
        let managed_file = project.out.join(MANAGED_SETTINGS_FILE);
        plan.changes.push(managed::remove(&managed_file)?);
        Ok(plan)
    }

    fn compile_managed(&self, directory: &Path, policy: &PolicySummary) -> Result<Plan, FileError> {
        managed::compile(&directory.join(MANAGED_SETTINGS_FILE), policy)
    }

    fn user_directory(&self, environment: &Environment) -> Option<PathBuf> {
        places::config_directory(environment)
    }

    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        let mut settings = SharedJson::open(&user_directory.join(USER_SETTINGS_FILE))?;
        add_hooks(&mut settings, |_| false)?;
        Ok(Plan {
            warnings: Vec::from_iter(fatal_fault(&settings)),
            ..Plan::from(settings.into_change())
        })
    }

    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        let mut settings = SharedJson::open(&user_directory.join(USER_SETTINGS_FILE))?;
        settings.remove_hooks()?;
        Ok(settings.into_change().into())
    }

    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check> {
        health::checks(checkout, environment)
    }

    fn confines_this_process(&self) -> bool {
        hooks::is_sandboxed()
    }

    fn transcript_directories(&self, environment: &Environment) -> Vec<PathBuf> {
        let config = places::config_directory(environment);
        Vec::from_iter(config.map(|config| config.join("projects")))
    }

    /// Its transcripts have no header, so it takes any that no other agent does.
    fn transcript_reader(&self, path: &Path, _: &str) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(Transcript::at(path)))
    }
}

fn add_hooks(
    settings: &mut SharedJson,
    is_obsolete: impl Fn(&Value) -> bool,
) -> Result<(), FileError> {
    settings.set_hooks_with(&hooks::entries(), hooks::is_same_group, is_obsolete)
}

/// Why Claude Code would ignore this whole file, if it would.
fn fatal_fault(file: &SharedJson) -> Option<String> {
    let fault = settings::fatal_fault(file.value())?;
    let path = file.path().display();
    Some(format!(
        "Claude Code ignores all of `{path}`, because {fault}"
    ))
}
