//! Sets Cursor up, by our entries in its hook file, and checks the result for `doctor`.

use std::path::{Path, PathBuf};

use scout_proto::Agent;
use scout_proto::call::PROBE_TOOL;
use scout_proto::environment::Environment;
use scout_repo::plan::Plan;
use scout_repo::{Checkout, FileError};
use serde_json::{Value, json};

use super::event::{BEFORE_MCP, BEFORE_PROMPT, BEFORE_SHELL, PRE_TOOL_USE};
use super::{Cursor, HOOK_FILE, PROJECT_VARIABLE, places};
use crate::setup::health::{self, COMPILE, Check, Diagnosis, RUN_AGAIN, fail, pass, warn};
use crate::setup::hook_command::{self, TIMEOUT_SECONDS, WhenMissing};
use crate::setup::{McpConfig, PolicySummary, Project, Setup, SharedJson, hook_file};

const USER_HOOK_FILE: &str = "hooks.json";

const WHEN_MISSING: WhenMissing = WhenMissing {
    refusal: Some(r#"{"permission":"deny","user_message":"%s"}"#),
    warning: Some(r#"{"permission":"allow","user_message":"%s"}"#),
    no_opinion: Some(r#"{"permission":"allow"}"#),
    drops_stderr: true,
    fills_in_variables: false,
};

const TRUST_STEP: &str = "Cursor runs a repository's hooks only in a workspace that you trust. \
    Trust it, and start a new chat. Frontier Scout is untested with Cursor.";

impl Setup for Cursor {
    fn signs_of_use(&self) -> &'static [&'static str] {
        &[".cursor", ".cursorrules"]
    }

    fn mcp_configs(&self, root: &Path) -> Vec<McpConfig> {
        Vec::from_iter(McpConfig::from_json(root, ".cursor/mcp.json", "mcpServers"))
    }

    fn compile(&self, project: &Project, _policy: &PolicySummary) -> Result<Plan, FileError> {
        let path = project.out.join(HOOK_FILE);
        let mut plan = add_hooks(&path)?;
        if !hook_file::names_our_hook(&path) {
            plan.notices.push(TRUST_STEP.to_owned());
        }
        Ok(plan)
    }

    fn remove(&self, project: &Project) -> Result<Plan, FileError> {
        remove_hooks(&project.out.join(HOOK_FILE))
    }

    fn user_directory(&self, environment: &Environment) -> Option<PathBuf> {
        places::user_directory(environment)
    }

    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        add_hooks(&user_directory.join(USER_HOOK_FILE))
    }

    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        remove_hooks(&user_directory.join(USER_HOOK_FILE))
    }

    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check> {
        let mut checks = vec![
            check_hooks(&checkout.root.join(HOOK_FILE)).named("cursor-hooks"),
            check_trust(self.user_directory(environment)).named("cursor-trust"),
        ];
        if crate::confining_agent().is_none() {
            checks.push(probe(&checkout.root).named("cursor-probe"));
        }
        checks
    }
}

fn gating_command() -> String {
    hook_command::gating(Agent::Cursor, WHEN_MISSING)
}

/// Each event that we handle, with its entry.
fn entries() -> [(&'static str, Value); 8] {
    let gate =
        || json!({"command": gating_command(), "timeout": TIMEOUT_SECONDS, "failClosed": true});
    let never_blocks = || {
        let command = hook_command::never_blocking(Agent::Cursor);
        json!({"command": command, "timeout": TIMEOUT_SECONDS})
    };
    [
        (PRE_TOOL_USE, gate()),
        (BEFORE_SHELL, gate()),
        (BEFORE_MCP, gate()),
        ("postToolUse", never_blocks()),
        ("postToolUseFailure", never_blocks()),
        ("sessionStart", never_blocks()),
        (BEFORE_PROMPT, never_blocks()),
        ("stop", never_blocks()),
    ]
}

fn add_hooks(path: &Path) -> Result<Plan, FileError> {
    let file = hook_file::with_hooks(path, &entries())?;
    Ok(Plan {
        warnings: Vec::from_iter(fatal_fault(&file)),
        ..Plan::from(file.into_change())
    })
}

fn remove_hooks(path: &Path) -> Result<Plan, FileError> {
    let change = hook_file::without_hooks(path)?;
    Ok(change.map(Plan::from).unwrap_or_default())
}

/// Why Cursor's CLI would drop this whole file without a word, if it would.
fn fatal_fault(file: &SharedJson) -> Option<String> {
    let path = file.path();
    let events = file.value().get("hooks").and_then(Value::as_object);
    let is_entry = |entry: &Value| {
        let has_text = |key| entry.get(key).is_some_and(Value::is_string);
        has_text("command") || has_text("prompt")
    };
    let is_sound = |list: &Value| {
        list.as_array()
            .is_some_and(|list| list.iter().all(is_entry))
    };
    let fault = if path.is_symlink() || path.parent().is_some_and(Path::is_symlink) {
        "it or its directory is a symlink".to_owned()
    } else {
        let (event, _) = events?.iter().find(|(_, list)| !is_sound(list))?;
        format!("an entry of `{event}` has no `command`")
    };
    let path = path.display();
    Some(format!("Cursor ignores all of `{path}`, because {fault}"))
}

fn check_hooks(path: &Path) -> Diagnosis {
    let file = match SharedJson::open(path) {
        Ok(file) => file,
        Err(error) => return fail(error.to_string(), &format!("then {COMPILE}")),
    };
    if let Some(fault) = fatal_fault(&file) {
        fail(fault, &format!("fix that {RUN_AGAIN}"))
    } else if hook_file::holds(&file, &entries()) {
        pass(HOOK_FILE)
    } else {
        fail(format!("{HOOK_FILE} lacks some of our hooks"), COMPILE)
    }
}

/// Cursor does not document where it keeps trust, but the user's own hooks need none.
fn check_trust(user_directory: Option<PathBuf>) -> Diagnosis {
    let users_file = user_directory.and_then(|it| SharedJson::open(&it.join(USER_HOOK_FILE)).ok());
    if users_file.is_some_and(|it| hook_file::holds(&it, &entries()) && fatal_fault(&it).is_none())
    {
        return pass("your own hook file runs in every workspace, trusted or not");
    }
    warn(
        "Cursor skips this repository's hooks in an untrusted workspace, and when its CLI starts \
        in a subdirectory",
        "trust the workspace, or run `frontier-scout install --user --agent cursor` to cover both",
    )
}

fn probe(root: &Path) -> Diagnosis {
    let event = json!({
        "hook_event_name": PRE_TOOL_USE,
        "conversation_id": "doctor",
        "workspace_roots": [root.to_string_lossy()],
        "tool_name": PROBE_TOOL,
        "tool_input": {},
    });
    let mut hook = health::shell(&gating_command());
    hook.current_dir(root).env(PROJECT_VARIABLE, root);
    health::probe(&mut hook, &event, |reply| {
        let reason = reply.get("user_message")?.as_str()?;
        (reply.get("permission")? == "deny").then_some(reason)
    })
}
