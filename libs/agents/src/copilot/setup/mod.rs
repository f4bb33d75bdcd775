//! Sets Copilot up. Our hooks go in a hook file, which every form of Copilot runs. Until the cloud
//! agent can install our binaries they go in the repository's settings instead, which only the CLI
//! reads.

mod cloud;
mod health;

use std::path::{Path, PathBuf};

use scout_proto::Agent;
use scout_proto::environment::Environment;
use scout_repo::plan::{Change, Plan};
use scout_repo::{Checkout, FileError};
use serde_json::{Value, json};

use self::cloud::SetupWorkflow;
use super::Copilot;
use super::event::PRE_TOOL_USE;
use super::places::{self, HOOK_FILE, SETTINGS_FILE, USER_HOOK_FILE};
use super::transcript::Transcript;
use crate::setup::health::Check;
use crate::setup::history::TranscriptReader;
use crate::setup::hook_command::{self, TIMEOUT_SECONDS, WhenMissing};
use crate::setup::{McpConfig, PolicySummary, Project, Setup, SharedJson, hook_file};

/// Copilot drops what a hook says on standard error.
const WHEN_MISSING: WhenMissing = WhenMissing {
    refusal: Some(r#"{"permissionDecision":"deny","permissionDecisionReason":"%s"}"#),
    warning: Some(r#"{"type":"progress","message":"%s"}"#),
    no_opinion: None,
    drops_stderr: true,
    fills_in_variables: false,
};

const TRUST_STEP: &str = "Copilot runs a repository's hooks only in a folder that you trust. \
    Start `copilot` here once and trust it, or run `frontier-scout install --user --agent \
    copilot`.";

impl Setup for Copilot {
    fn signs_of_use(&self) -> &'static [&'static str] {
        &[
            ".github/agents",
            ".github/copilot",
            ".github/copilot-instructions.md",
            ".github/hooks",
            ".github/instructions",
            places::SETUP_WORKFLOW,
        ]
    }

    fn mcp_configs(&self, root: &Path) -> Vec<McpConfig> {
        let of_cli = McpConfig::from_json(root, ".github/mcp.json", "mcpServers");
        let of_editor = McpConfig::from_json_with_comments(root, ".vscode/mcp.json", "servers");
        of_cli.into_iter().chain(of_editor).collect()
    }

    fn compile(&self, project: &Project, _policy: &PolicySummary) -> Result<Plan, FileError> {
        let (hook_file, settings) = (project.out.join(HOOK_FILE), project.out.join(SETTINGS_FILE));
        let workflow = SetupWorkflow::read(project.out)?;
        let mut plan = Plan::default();
        if !hook_file::names_our_hook(&hook_file) && !hook_file::names_our_hook(&settings) {
            plan.notices.push(TRUST_STEP.to_owned());
        }
        if let Some(installer) = workflow.change(project.out, project.action_ref) {
            plan.changes.push(installer);
            plan.changes.push(with_hooks(&hook_file)?);
            plan.changes.extend(without_hooks_in_settings(&settings)?);
        } else {
            let mut file = SharedJson::open_with_comments(&settings)?.without_record();
            file.set_hooks(&entries())?;
            plan.changes.push(file.into_change());
            plan.changes.extend(hook_file::without_hooks(&hook_file)?);
            plan.notices.push(format!(
                "Copilot's cloud agent and VS Code's own agent are not guarded. To guard them, {}.",
                workflow.fix(project.action_ref)
            ));
        }
        Ok(plan)
    }

    fn remove(&self, project: &Project) -> Result<Plan, FileError> {
        let mut plan = SetupWorkflow::read(project.out)?.removal(project.out);
        let hooks = hook_file::without_hooks(&project.out.join(HOOK_FILE))?;
        let settings = without_hooks_in_settings(&project.out.join(SETTINGS_FILE))?;
        plan.changes.extend(hooks.into_iter().chain(settings));
        Ok(plan)
    }

    fn user_directory(&self, environment: &Environment) -> Option<PathBuf> {
        places::config_directory(environment)
    }

    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        Ok(with_hooks(&user_directory.join(USER_HOOK_FILE))?.into())
    }

    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        let change = hook_file::without_hooks(&user_directory.join(USER_HOOK_FILE))?;
        Ok(change.map(Plan::from).unwrap_or_default())
    }

    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check> {
        health::checks(checkout, environment)
    }

    fn transcript_directories(&self, environment: &Environment) -> Vec<PathBuf> {
        let config = places::config_directory(environment);
        Vec::from_iter(config.map(|config| config.join("session-state")))
    }

    fn transcript_reader(&self, _: &Path, first_line: &str) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(Transcript::starting_with(first_line)?))
    }
}

fn gating_command() -> String {
    hook_command::gating(Agent::Copilot, WHEN_MISSING)
}

/// Each event that we handle, with its entry. These spellings select the payload that we read.
fn entries() -> [(&'static str, Value); 6] {
    // The CLI documents `timeoutSec`, and VS Code `timeout`.
    let entry = |command: String| {
        json!({
            "type": "command",
            "command": command,
            "timeoutSec": TIMEOUT_SECONDS,
            "timeout": TIMEOUT_SECONDS,
        })
    };
    let never_blocks = || entry(hook_command::never_blocking(Agent::Copilot));
    [
        (PRE_TOOL_USE, entry(gating_command())),
        ("PostToolUse", never_blocks()),
        ("PostToolUseFailure", never_blocks()),
        ("SessionStart", never_blocks()),
        ("UserPromptSubmit", never_blocks()),
        ("Stop", never_blocks()),
    ]
}

fn with_hooks(path: &Path) -> Result<Change, FileError> {
    Ok(hook_file::with_hooks(path, &entries())?.into_change())
}

fn without_hooks_in_settings(path: &Path) -> Result<Option<Change>, FileError> {
    if !hook_file::names_our_hook(path) {
        return Ok(None);
    }
    let mut settings = SharedJson::open_with_comments(path)?.without_record();
    settings.remove_hooks()?;
    Ok(Some(settings.into_change()))
}
