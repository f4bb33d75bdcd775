//! Keeps a change of settings that would switch the hooks off out of the running Claude Code.

use std::path::{Path, PathBuf};

use scout_agents::claude::reply::Reply;
use scout_agents::claude::settings::fatal_fault;
use scout_agents::claude::{self, hooks};
use scout_proto::layout::{LOCAL_SETTINGS_FILE, SETTINGS_FILE};
use scout_proto::wire::FORWARDED_VARIABLES;
use scout_proto::{Decision, socket};
use scout_receipts::Kind;
use scout_repo::files::{self, MAX_SETTINGS_BYTES};
use serde_json::Value;

use crate::hook::Hook;
use crate::log::safe;

pub(crate) fn judge(hook: &Hook) -> Reply {
    let project = hook
        .path_variable("CLAUDE_PROJECT_DIR")
        .unwrap_or(&hook.guard.checkout.root);
    let usual_file = match hook.event.source.as_deref() {
        Some("project_settings") => Some(project.join(SETTINGS_FILE)),
        Some("local_settings") => Some(project.join(LOCAL_SETTINGS_FILE)),
        Some("user_settings") => user_settings(hook),
        _ => return Reply::default(),
    };
    let Some(file) = hook
        .event
        .file_path
        .as_ref()
        .map(PathBuf::from)
        .or(usual_file)
    else {
        return Reply::default();
    };
    let settings = read(&file).unwrap_or_default();
    let intact_in = |file: Option<PathBuf>| {
        file.and_then(|file| read(&file))
            .is_some_and(|it| loads_our_hooks(&it))
    };
    let keeps_hooks = match hook.event.source.as_deref() {
        Some("project_settings") => loads_our_hooks(&settings) || intact_in(user_settings(hook)),
        Some("user_settings") => {
            loads_our_hooks(&settings) || has_our_hook(&project.join(SETTINGS_FILE))
        }
        _ => true,
    };
    let fault = if settings
        .get("disableAllHooks")
        .is_some_and(|disable| disable != false)
    {
        "sets `disableAllHooks`".to_owned()
    } else if let Some(variable) = redirected_variable(hook, &settings) {
        format!("changes `{variable}`, which the hook depends on")
    } else if !keeps_hooks {
        "is not valid, or removes or alters the hooks".to_owned()
    } else {
        return Reply::default();
    };
    let reason = safe(&format_args!(
        "Frontier Scout kept a change to {} out of this session: it {fault}. If you meant it, restart Claude Code.",
        file.display()
    ));
    let mut receipt = hook.receipt(Kind::ConfigChange);
    receipt.task_summary = format!("A change of settings that {fault}");
    receipt.files_flagged = vec![
        file.strip_prefix(&hook.guard.checkout.root)
            .unwrap_or(&file)
            .to_string_lossy()
            .into(),
    ];
    receipt.decide(Decision::Deny, "settings.hooks_off", &reason);
    hook.record_or_tell(receipt);
    if hook.guard.only_observes() {
        Reply::default()
    } else {
        Reply::refuse_config_change(reason)
    }
}

fn loads_our_hooks(settings: &Value) -> bool {
    hooks::are_intact(settings) && fatal_fault(settings).is_none()
}

/// Settings can set the hook's environment, and so choose which program runs as the hook and which repository it sees.
fn redirected_variable<'a>(hook: &Hook, settings: &'a Value) -> Option<&'a str> {
    let redirects = |name: &str, value: &str| match hook
        .request
        .variable(name)
        .map(|now| now.to_string_lossy())
    {
        Some(now) if name == "PATH" => !hooks::path_came_from(&now, value),
        Some(now) => now != value,
        None if FORWARDED_VARIABLES.contains(&name) => true,
        None => {
            name == socket::DIRECTORY_VARIABLE
                || matches!(name, "LD_PRELOAD" | "DYLD_INSERT_LIBRARIES")
        }
    };
    let variables = settings.get("env")?.as_object()?;
    variables
        .iter()
        .find(|(name, value)| redirects(name, value.as_str().unwrap_or_default()))
        .map(|(name, _)| name.as_str())
}

pub(crate) fn user_settings(hook: &Hook) -> Option<PathBuf> {
    let directory = claude::config_dir(
        hook.path_variable("CLAUDE_CONFIG_DIR"),
        hook.path_variable("HOME")?,
    );
    Some(directory.join("settings.json"))
}

pub(crate) fn has_our_hook(file: &Path) -> bool {
    read(file).is_some_and(|settings| hooks::gates_every_call(&settings))
}

fn read(file: &Path) -> Option<Value> {
    let bytes = files::read_limited(file, MAX_SETTINGS_BYTES).ok()?;
    serde_json::from_str(files::without_bom(&String::from_utf8_lossy(&bytes))).ok()
}
