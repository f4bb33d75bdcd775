//! Sets Gemini CLI up: our hooks in its settings.
//!
//! It gets no rules of its own. A project's rules load only through `policyPaths`, and setting that
//! makes Gemini CLI drop the user's.

mod health;

use std::path::{Path, PathBuf};

use scout_proto::Agent;
use scout_proto::environment::Environment;
use scout_repo::plan::Plan;
use scout_repo::{Checkout, FileError};
use serde_json::{Value, json};

use super::Gemini;
use super::event::BEFORE_TOOL;
use super::places::{self, SETTINGS_FILE};
use super::transcript::Transcript;
use crate::setup::health::Check;
use crate::setup::history::TranscriptReader;
use crate::setup::hook_command::{self, TIMEOUT_SECONDS, WhenMissing};
use crate::setup::{McpConfig, PolicySummary, Project, Setup, SharedJson};

/// The name by which Gemini CLI lists our hooks, and by which a user can disable them.
const HOOK_NAME: &str = "frontier-scout";

const TRUST_STEP: &str = "Gemini CLI skips the guard until each person trusts this folder: \
    start `gemini` here and choose \"Trust folder\".";

impl Setup for Gemini {
    fn signs_of_use(&self) -> &'static [&'static str] {
        &[".gemini", "GEMINI.md"]
    }

    fn mcp_configs(&self, root: &Path) -> Vec<McpConfig> {
        let config = McpConfig::from_json_with_comments(root, SETTINGS_FILE, "mcpServers");
        let names_servers = |it: &McpConfig| !it.servers.as_ref().is_ok_and(Vec::is_empty);
        Vec::from_iter(config.filter(names_servers))
    }

    fn compile(&self, project: &Project, _: &PolicySummary) -> Result<Plan, FileError> {
        let mut plan = add_hooks(&project.out.join(SETTINGS_FILE))?;
        if plan.pending().next().is_some() {
            plan.notices.push(TRUST_STEP.to_owned());
        }
        Ok(plan)
    }

    fn remove(&self, project: &Project) -> Result<Plan, FileError> {
        remove_hooks(&project.out.join(SETTINGS_FILE))
    }

    fn compile_managed(&self, directory: &Path, _: &PolicySummary) -> Result<Plan, FileError> {
        let path = directory.join("gemini-cli/settings.json");
        let mut settings = SharedJson::open_with_comments(&path)?;
        settings.set_hooks(&entries())?;
        if settings.value().get("hooksConfig").is_none() {
            settings.set("hooksConfig", Some(json!({"enabled": true})));
        }
        Ok(settings.into_change().into())
    }

    fn user_directory(&self, environment: &Environment) -> Option<PathBuf> {
        places::home(environment)
    }

    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        add_hooks(&user_directory.join("settings.json"))
    }

    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        remove_hooks(&user_directory.join("settings.json"))
    }

    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check> {
        health::checks(checkout, environment)
    }

    fn transcript_directories(&self, environment: &Environment) -> Vec<PathBuf> {
        let projects = places::home(environment).and_then(|home| home.join("tmp").read_dir().ok());
        let projects = projects.into_iter().flatten().flatten();
        projects.map(|it| it.path().join("chats")).collect()
    }

    fn transcript_reader(
        &self,
        path: &Path,
        first_line: &str,
    ) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(Transcript::starting_with(path, first_line)?))
    }
}

/// Whether these settings send calls to our shim.
pub(super) fn has_our_hook(file: &Path) -> bool {
    let settings = SharedJson::open_with_comments(file);
    settings.is_ok_and(|it| it.hooks_of(BEFORE_TOOL).any(SharedJson::is_our_hook))
}

fn gating_command() -> String {
    let when_missing = WhenMissing {
        warning: Some(r#"{"systemMessage":"%s"}"#),
        fills_in_variables: true,
        ..WhenMissing::default()
    };
    hook_command::gating(Agent::Gemini, when_missing)
}

/// Each event that we handle, with its group. They are the same at every level, so that each runs
/// once.
fn entries() -> [(&'static str, Value); 5] {
    let group = |command: &str| {
        let milliseconds = TIMEOUT_SECONDS * 1000;
        let hook = json!({"name": HOOK_NAME, "type": "command", "command": command, "timeout": milliseconds});
        json!({ "hooks": [hook] })
    };
    let never_blocks = hook_command::never_blocking(Agent::Gemini);
    [
        (BEFORE_TOOL, group(&gating_command())),
        ("AfterTool", group(&never_blocks)),
        ("SessionStart", group(&never_blocks)),
        ("BeforeAgent", group(&never_blocks)),
        ("AfterAgent", group(&never_blocks)),
    ]
}

fn add_hooks(path: &Path) -> Result<Plan, FileError> {
    let mut settings = SharedJson::open_with_comments(path)?;
    settings.set_hooks(&entries())?;
    let mut plan = Plan::default();
    if settings.value().pointer("/hooksConfig/enabled") == Some(&json!(false)) {
        let path = path.display();
        plan.warnings.push(format!(
            "Gemini CLI runs no hook until you remove `hooksConfig.enabled` from `{path}`"
        ));
    }
    plan.changes.push(settings.into_change());
    Ok(plan)
}

fn remove_hooks(path: &Path) -> Result<Plan, FileError> {
    let mut settings = SharedJson::open_with_comments(path)?;
    settings.remove_hooks()?;
    Ok(settings.into_change().into())
}
