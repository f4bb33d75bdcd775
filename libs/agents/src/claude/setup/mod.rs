//! Sets Claude Code up: our rules and hooks in its settings at the project's, the user's and the
//! managed level.

mod customs;
mod health;
mod legacy;
mod levels;
mod managed;
mod rules;
mod second_opinion;

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::plan::{Change, EarlierForm, Edit, Plan};
use scout_repo::{Checkout, FileError};
use serde_json::Value;

use self::legacy::Legacy;
use self::rules::{ALLOW, ASK, LEAVES_SANDBOX, Rules};
use super::places::{self, MANAGED_SETTINGS_FILE, MCP_FILE, SETTINGS_FILE, USER_SETTINGS_FILE};
use super::transcript::Transcript;
use super::{Claude, hooks, settings};
use crate::setup::health::Check;
use crate::setup::history::TranscriptReader;
use crate::setup::{Customs, McpConfig, PolicySummary, Project, Setup, SharedJson};

const EARLIER_RULES: &str = "the settings hold the rules of release 3.0.0, \
    which guard but do not suit Claude Code's sandbox";
const EARLIER_HOOKS: &str = "the settings hold the hooks of release 3.0.0, \
    which guard but lock out a teammate without the binaries even in observe mode";
const REPLACES_PYTHON: &str =
    "This replaces the hooks and rules of 2.2.0. Restart any running Claude Code.";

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
        let mut plan = Plan::default();
        let legacy = Legacy::find(project.root, project.out);
        let mut settings = SharedJson::open(&project.out.join(SETTINGS_FILE))?;
        let lost_its_hooks = legacy.wrote_the_lock() && !hooks::gates_every_call(settings.value());
        if legacy.hand_over(&mut settings) || lost_its_hooks {
            plan.notices.push(REPLACES_PYTHON.to_owned());
            plan.replaces_python_release = true;
        }
        if holds_earlier_rules(settings.clone(), policy) {
            plan.earlier_forms.push(EarlierForm {
                path: settings.path().to_owned(),
                drawback: EARLIER_RULES,
            });
        }
        Rules::of(policy).store_in(&mut settings)?;
        plan.earlier_forms
            .extend(earlier_hooks_alone_differ(&settings));
        add_hooks(&mut settings, |hook| legacy.owns_hook(hook))?;
        plan.warnings.extend(fatal_fault(&settings));
        plan.changes.push(settings.into_change());

        plan.append(self.compile_managed(project.out, policy)?);
        let old_scripts = legacy.files().into_iter().map(Change::removal);
        plan.changes.extend(old_scripts);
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

/// Whether these settings are what release 3.0.0 compiled from the policy.
fn holds_earlier_rules(mut settings: SharedJson, policy: &PolicySummary) -> bool {
    let our_asks = settings.our_items(ASK);
    if !policy.is_enforced || our_asks.iter().any(|rule| rule == LEAVES_SANDBOX) {
        return false;
    }
    let mut rules = Rules::of(policy);
    rules.ask.retain(|rule| rule != LEAVES_SANDBOX);
    // The hook overrules an allow rule, so it does not matter which of them that release chose.
    rules.allow = settings.our_items(ALLOW);
    rules.store_in(&mut settings).is_ok() && earlier_hooks_alone_differ(&settings).is_some()
}

/// Tells when a file, with the changes planned so far, is as it was saved and has the hooks of
/// 3.0.0.
fn earlier_hooks_alone_differ(settings: &SharedJson) -> Option<EarlierForm> {
    let mut settings = settings.clone();
    settings
        .set_hooks_with(&hooks::earlier_entries(), hooks::is_same_group, |_| false)
        .ok()?;
    let Change { path, edit } = settings.into_change();
    (edit == Edit::Keep).then_some(EarlierForm {
        path,
        drawback: EARLIER_HOOKS,
    })
}
