//! What `doctor` checks for Copilot.

use std::path::Path;

use scout_proto::call::PROBE_TOOL;
use scout_proto::environment::Environment;
use scout_repo::Checkout;
use scout_sys::PathExt;
use serde_json::{Value, json};

use super::cloud::SetupWorkflow;
use super::{entries, gating_command};
use crate::claude::places as claude;
use crate::copilot::event::PRE_TOOL_USE;
use crate::copilot::places::{
    self, HOOK_FILE, LOCAL_SETTINGS_FILE, PROJECT_VARIABLE, SETTINGS_FILE, SETUP_WORKFLOW,
    USER_HOOK_FILE,
};
use crate::setup::health::{self, COMPILE, Check, Diagnosis, RUN_AGAIN, fail, pass, warn};
use crate::setup::{SharedJson, hook_file};

/// The files of a repository in which `disableAllHooks` counts. Copilot reads Claude Code's too.
const SWITCH_FILES: [&str; 5] = [
    HOOK_FILE,
    SETTINGS_FILE,
    LOCAL_SETTINGS_FILE,
    claude::SETTINGS_FILE,
    claude::LOCAL_SETTINGS_FILE,
];

pub(super) fn checks(checkout: &Checkout, environment: &Environment) -> Vec<Check> {
    let root = &checkout.root;
    let mut checks = vec![
        hooks(root).named("copilot-hooks"),
        hooks_enabled(root).named("copilot-hooks-enabled"),
        trust(checkout, environment).named("copilot-trust"),
        cloud_agent(root).named("copilot-cloud"),
    ];
    if crate::confining_agent().is_none() {
        checks.push(probe(root).named("copilot-probe"));
    }
    checks
}

fn has_our_entries(path: &Path) -> bool {
    SharedJson::open_with_comments(path).is_ok_and(|file| hook_file::holds(&file, &entries()))
}

fn setting(path: &Path, key: &str) -> Option<Value> {
    let file = SharedJson::open_with_comments(path).ok()?;
    file.value().get(key).cloned()
}

fn hooks(root: &Path) -> Diagnosis {
    let mut files = [HOOK_FILE, SETTINGS_FILE].into_iter();
    match files.find(|file| has_our_entries(&root.join(file))) {
        Some(file) => pass(file),
        None => fail(
            format!("neither {HOOK_FILE} nor {SETTINGS_FILE} holds all of our hooks"),
            COMPILE,
        ),
    }
}

fn hooks_enabled(root: &Path) -> Diagnosis {
    let is_off = |file: &&str| setting(&root.join(file), "disableAllHooks") == Some(json!(true));
    match SWITCH_FILES.into_iter().find(is_off) {
        Some(file) => fail(
            format!("`disableAllHooks` in {file} turns Copilot's hooks off"),
            &format!("remove it {RUN_AGAIN}"),
        ),
        None => pass("no setting turns Copilot's hooks off"),
    }
}

fn trust(checkout: &Checkout, environment: &Environment) -> Diagnosis {
    let Some(config) = places::config_directory(environment) else {
        return fail("there is no home directory", "set `HOME`");
    };
    let trusted = setting(&config.join("config.json"), "trustedFolders").unwrap_or_default();
    let folders = trusted.as_array().into_iter().flatten();
    let is_trusted = folders
        .filter_map(|folder| Path::new(folder.as_str()?).canonical().ok())
        .any(|folder| checkout.root.starts_with(&folder) || checkout.main_root == folder);
    if is_trusted {
        pass("Copilot trusts this folder")
    } else if has_our_entries(&config.join(USER_HOOK_FILE)) {
        pass("your own hook file runs in every folder, trusted or not")
    } else {
        warn(
            "Copilot does not trust this folder, so `copilot -p` skips its hooks",
            "start `copilot` here and trust it, or run `frontier-scout install --user --agent \
            copilot`",
        )
    }
}

fn cloud_agent(root: &Path) -> Diagnosis {
    let workflow = match SetupWorkflow::read(root) {
        Ok(workflow) => workflow,
        Err(error) => return fail(error.to_string(), &format!("fix it {RUN_AGAIN}")),
    };
    let has_hooks = hook_file::names_our_hook(&root.join(HOOK_FILE));
    match (&workflow, has_hooks) {
        (SetupWorkflow::Installs(_), true) => pass(SETUP_WORKFLOW),
        (SetupWorkflow::Installs(_), false) => warn(format!("{HOOK_FILE} is missing"), COMPILE),
        (_, true) => fail(
            "nothing installs our hook for the cloud agent, which is then refused every call",
            &workflow.fix(None),
        ),
        (_, false) => warn(
            "the cloud agent and VS Code's own agent are not guarded",
            &workflow.fix(None),
        ),
    }
}

fn probe(root: &Path) -> Diagnosis {
    let event = json!({
        "hook_event_name": PRE_TOOL_USE,
        "session_id": "doctor",
        "cwd": root.to_string_lossy(),
        "tool_name": PROBE_TOOL,
        "tool_input": {},
    });
    let mut hook = health::shell(&gating_command());
    hook.current_dir(root).env(PROJECT_VARIABLE, root);
    health::probe(&mut hook, &event, |reply| {
        let reason = reply.get("permissionDecisionReason")?.as_str()?;
        (reply.get("permissionDecision")? == "deny").then_some(reason)
    })
}
