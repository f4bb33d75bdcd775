//! Sets Codex up: our hooks, the switch that keeps hooks on, and rules for the blocked commands.
//!
//! `config` edits its TOML and `rules` writes its rules file. `health` checks both, and what
//! `trust` finds.

mod config;
mod health;
mod rules;
mod trust;

use std::path::{Path, PathBuf};

use scout_proto::Agent;
use scout_proto::environment::Environment;
use scout_repo::plan::{Change, Plan};
use scout_repo::{Checkout, FileError};
use serde_json::{Value, json};

use self::config::Config;
use super::Codex;
use super::event::PRE_TOOL_USE;
use super::places::{self, CONFIG_FILE, HOOKS_FILE, RULES_FILE, USER_HOOKS_FILE};
use super::transcript::Transcript;
use crate::setup::health::Check;
use crate::setup::history::TranscriptReader;
use crate::setup::hook_command::{self, TIMEOUT_SECONDS, WhenMissing};
use crate::setup::{McpConfig, PolicySummary, Project, Setup, SharedJson};

const TRUST_STEPS: &str = "Codex skips the guard until each person trusts it: start `codex` here, \
    trust the folder, then trust the hooks when it says that they need review (or type /hooks).";
const USER_TRUST_STEP: &str =
    "Codex skips these hooks until you trust them: start `codex` and type /hooks.";

impl Setup for Codex {
    fn signs_of_use(&self) -> &'static [&'static str] {
        &[".codex"]
    }

    fn mcp_configs(&self, root: &Path) -> Vec<McpConfig> {
        Vec::from_iter(McpConfig::read(root, CONFIG_FILE, config::mcp_servers))
    }

    fn compile(&self, project: &Project, policy: &PolicySummary) -> Result<Plan, FileError> {
        let mut plan = add_hooks(&project.out.join(HOOKS_FILE), TRUST_STEPS)?;
        let mut config = Config::open(&project.out.join(CONFIG_FILE))?;
        config.keep_hooks_on()?;
        if config.hooks_feature() == Some(false) {
            plan.warnings.push(format!(
                "Codex runs no hook here until you remove `hooks = false` from `{CONFIG_FILE}`"
            ));
        }
        plan.changes.push(config.into_change());
        let rules_file = project.out.join(RULES_FILE);
        plan.changes
            .push(rules::compile(rules_file, &policy.blocked_commands)?);
        Ok(plan)
    }

    fn remove(&self, project: &Project) -> Result<Plan, FileError> {
        let mut plan = Plan::from(remove_hooks(&project.out.join(HOOKS_FILE))?);
        let mut config = Config::open(&project.out.join(CONFIG_FILE))?;
        config.remove_our_switch();
        plan.changes.push(config.into_change());
        plan.changes
            .push(rules::compile(project.out.join(RULES_FILE), &[])?);
        Ok(plan)
    }

    /// These hooks need no trust, and the user cannot switch them off.
    fn compile_managed(&self, directory: &Path, _: &PolicySummary) -> Result<Plan, FileError> {
        let mut requirements = Config::open(&directory.join("codex/requirements.toml"))?;
        requirements.keep_hooks_on()?;
        requirements.set_hooks(&hooks())?;
        Ok(requirements.into_change().into())
    }

    fn user_directory(&self, environment: &Environment) -> Option<PathBuf> {
        places::home(environment)
    }

    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        add_hooks(&user_directory.join(USER_HOOKS_FILE), USER_TRUST_STEP)
    }

    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        Ok(remove_hooks(&user_directory.join(USER_HOOKS_FILE))?.into())
    }

    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check> {
        health::checks(checkout, environment)
    }

    fn transcript_directories(&self, environment: &Environment) -> Vec<PathBuf> {
        let Some(home) = places::home(environment) else {
            return Vec::new();
        };
        vec![home.join("sessions"), home.join("archived_sessions")]
    }

    fn transcript_reader(&self, _: &Path, first_line: &str) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(Transcript::starting_with(first_line)?))
    }
}

/// Each event that we handle, with its hook. Codex asks every user to trust a hook again when it
/// changes.
fn hooks() -> [(&'static str, Value); 5] {
    let when_missing = WhenMissing {
        warning: Some(r#"{"systemMessage":"%s"}"#),
        ..WhenMissing::default()
    };
    let gate = json!({
        "type": "command",
        "command": hook_command::gating(Agent::Codex, when_missing),
        "timeout": TIMEOUT_SECONDS,
        "onFailure": "block",
    });
    let never_blocks = json!({
        "type": "command",
        "command": hook_command::never_blocking(Agent::Codex),
        "timeout": TIMEOUT_SECONDS,
    });
    [
        (PRE_TOOL_USE, gate),
        ("PostToolUse", never_blocks.clone()),
        ("SessionStart", never_blocks.clone()),
        ("UserPromptSubmit", never_blocks.clone()),
        ("Stop", never_blocks),
    ]
}

fn add_hooks(path: &Path, trust_step: &str) -> Result<Plan, FileError> {
    let mut file = SharedJson::open(path)?.without_record();
    file.set_hooks(&hooks().map(|(event, hook)| (event, json!({ "hooks": [hook] }))))?;
    let warnings = Vec::from_iter(fatal_fault(&file));
    let mut plan = Plan {
        warnings,
        ..Plan::from(file.into_change())
    };
    if plan.pending().next().is_some() {
        plan.notices.push(trust_step.to_owned());
    }
    Ok(plan)
}

fn remove_hooks(path: &Path) -> Result<Change, FileError> {
    let mut file = SharedJson::open(path)?.without_record();
    file.remove_hooks()?;
    Ok(file.into_change())
}

/// Why Codex would ignore this whole file, if it would.
fn fatal_fault(file: &SharedJson) -> Option<String> {
    let mut keys = file.value().as_object()?.keys();
    let key = keys.find(|key| !matches!(key.as_str(), "hooks" | "description"))?;
    let path = file.path().display();
    Some(format!(
        "Codex ignores all of `{path}`, because it has the key `{key}`"
    ))
}
