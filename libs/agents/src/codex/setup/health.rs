//! What `doctor` checks for Codex.

use std::path::Path;

use scout_proto::call::PROBE_TOOL;
use scout_proto::environment::Environment;
use scout_repo::{Checkout, FileError};
use serde_json::json;
use toml_edit::Item;

use super::config::Config;
use super::{fatal_fault, hooks, trust};
use crate::codex::event::PRE_TOOL_USE;
use crate::codex::places::{self, CONFIG_FILE, HOOKS_FILE, REQUIREMENTS_FILE, USER_HOOKS_FILE};
use crate::setup::SharedJson;
use crate::setup::health::{self, COMPILE, Check, Diagnosis, RUN_AGAIN, fail, pass};

pub(super) fn checks(checkout: &Checkout, environment: &Environment) -> Vec<Check> {
    let Some(home) = places::home(environment) else {
        return vec![fail("there is no home directory", "set `HOME`").named("codex-hooks")];
    };
    let files = match Files::read(checkout, &home) {
        Ok(files) => files,
        Err(error) => return vec![fail(error.to_string(), RUN_AGAIN).named("codex-hooks")],
    };
    vec![
        files.hooks_load().named("codex-hooks"),
        files.folder_trust(checkout).named("codex-folder-trust"),
        files.hook_trust().named("codex-hook-trust"),
        probe(checkout).named("codex-probe"),
    ]
}

/// The files that decide whether Codex runs our hooks.
struct Files {
    requirements: Config,
    user_config: Config,
    project_config: Config,
    user_hooks: SharedJson,
    project_hooks: SharedJson,
    /// In a linked worktree, the main checkout's, to which the trust belongs.
    main_hooks: SharedJson,
}

impl Files {
    fn read(checkout: &Checkout, home: &Path) -> Result<Self, FileError> {
        Ok(Self {
            requirements: Config::open(Path::new(REQUIREMENTS_FILE))?,
            user_config: Config::open(&home.join("config.toml"))?,
            project_config: Config::open(&checkout.root.join(CONFIG_FILE))?,
            user_hooks: SharedJson::open(&home.join(USER_HOOKS_FILE))?,
            project_hooks: SharedJson::open(&checkout.root.join(HOOKS_FILE))?,
            main_hooks: SharedJson::open(&checkout.main_root.join(HOOKS_FILE))?,
        })
    }

    fn is_managed(&self) -> bool {
        self.requirements.gates_calls(PRE_TOOL_USE)
    }

    fn hooks_load(&self) -> Diagnosis {
        let levels = [&self.requirements, &self.project_config, &self.user_config];
        let deciding = levels.iter().find(|it| it.hooks_feature().is_some());
        if let Some(config) = deciding.filter(|it| it.hooks_feature() == Some(false)) {
            let fault = format!("`{}` switches hooks off", config.path().display());
            return fail(fault, "remove `hooks = false` from its `[features]`");
        }
        if self.is_managed() {
            return pass(format!("`{REQUIREMENTS_FILE}` has our hooks"));
        }
        let only_managed = self.requirements.get(&["allow_managed_hooks_only"]);
        if only_managed.and_then(Item::as_bool) == Some(true) {
            let fault = format!("`{REQUIREMENTS_FILE}` allows no hooks but its own");
            return fail(fault, "ask your administrator to add ours there");
        }
        if let Some(fault) = fatal_fault(&self.project_hooks) {
            return fail(fault, "remove that key");
        }
        let mut gates = self.project_hooks.hooks_of(PRE_TOOL_USE);
        if !gates.any(SharedJson::is_our_hook) {
            return fail(format!("`{HOOKS_FILE}` lacks our hooks"), COMPILE);
        }
        pass(format!("`{HOOKS_FILE}` has our hooks, and hooks are on"))
    }

    /// Whether hooks of ours run in any folder.
    fn runs_everywhere(&self) -> bool {
        self.is_managed() || trust::skipped_events(&self.user_config, &self.user_hooks).is_empty()
    }

    fn folder_trust(&self, checkout: &Checkout) -> Diagnosis {
        if trust::trusts_folder(&self.user_config, checkout) {
            pass("Codex trusts this folder")
        } else if self.runs_everywhere() {
            pass("Codex does not trust this folder, but our hooks run in every folder")
        } else {
            fail(
                "Codex does not trust this folder, so it skips the hooks",
                "start `codex` here and answer yes to \"Trust this folder?\"",
            )
        }
    }

    fn hook_trust(&self) -> Diagnosis {
        let skipped = trust::skipped_events(&self.user_config, &self.project_hooks);
        let skipped_in_main = trust::skipped_events(&self.user_config, &self.main_hooks);
        if skipped.is_empty() || skipped_in_main.is_empty() || self.runs_everywhere() {
            return pass("Codex trusts our hooks");
        }
        fail(
            format!("Codex silently skips our hooks for {}", skipped.join(", ")),
            "start `codex` here, type /hooks and trust them",
        )
    }
}

fn probe(checkout: &Checkout) -> Diagnosis {
    let event = json!({
        "hook_event_name": PRE_TOOL_USE,
        "session_id": "doctor",
        "cwd": checkout.root.to_string_lossy(),
        "tool_name": PROBE_TOOL,
        "tool_input": {},
    });
    let [(_, gate), ..] = hooks();
    let command = gate.get("command").and_then(|command| command.as_str());
    let mut hook = health::shell(command.unwrap_or_default());
    health::probe(hook.current_dir(&checkout.root), &event, |reply| {
        let output = reply.get("hookSpecificOutput")?;
        let reason = output.get("permissionDecisionReason")?.as_str()?;
        (output.get("permissionDecision")? == "deny").then_some(reason)
    })
}
