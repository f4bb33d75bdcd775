//! Tells whether a change of settings would switch our hooks off in the running Claude Code.

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_proto::event::{SettingsChange, SettingsLevel};
use scout_proto::socket;
use scout_repo::Checkout;
use scout_repo::files::{self, MAX_SETTINGS_BYTES};
use serde_json::Value;

use super::hooks;
use super::places::{self, LOCAL_SETTINGS_FILE, PROJECT_VARIABLE, SETTINGS_FILE};
use super::settings::fatal_fault;
use crate::HooksOff;

/// Variables that the shim does not forward, and that still decide what it does.
const STEERING_VARIABLES: [&str; 4] = [
    socket::DIRECTORY_VARIABLE,
    "DYLD_INSERT_LIBRARIES",
    "LD_PRELOAD",
    "XDG_STATE_HOME",
];

pub(super) fn hooks_off(
    change: &SettingsChange,
    environment: &Environment,
    checkout: &Checkout,
) -> Option<HooksOff> {
    let project = environment.path(PROJECT_VARIABLE).unwrap_or(&checkout.root);
    let project_file = project.join(SETTINGS_FILE);
    let user_file = places::user_settings(environment);
    let file = match (&change.file, change.level) {
        (Some(file), _) => PathBuf::from(file),
        (None, SettingsLevel::Project) => project_file.clone(),
        (None, SettingsLevel::Local) => project.join(LOCAL_SETTINGS_FILE),
        (None, SettingsLevel::User) => user_file.clone()?,
    };
    let settings = read(&file).unwrap_or_default();
    let keeps_hooks = match change.level {
        SettingsLevel::Project => {
            let user_settings = user_file.and_then(|file| read(&file)).unwrap_or_default();
            loads_our_hooks(&settings) || loads_our_hooks(&user_settings)
        }
        SettingsLevel::User => loads_our_hooks(&settings) || has_our_hook(&project_file),
        SettingsLevel::Local => true,
    };
    let fault = if settings
        .get("disableAllHooks")
        .is_some_and(|disable| disable != false)
    {
        "sets `disableAllHooks`".to_owned()
    } else if let Some(variable) = redirected_variable(environment, &settings) {
        format!("changes `{variable}`, which the hook depends on")
    } else if !keeps_hooks {
        "is not valid, or removes or alters the hooks".to_owned()
    } else {
        return None;
    };
    Some(HooksOff { file, fault })
}

fn loads_our_hooks(settings: &Value) -> bool {
    hooks::are_intact(settings) && fatal_fault(settings).is_none()
}

/// Settings can set the hook's environment, and so choose which program runs as the hook and which
/// repository it sees.
fn redirected_variable<'a>(environment: &Environment, settings: &'a Value) -> Option<&'a str> {
    let redirects = |name: &str, value: &str| match environment.get(name) {
        Some(now) if name == "PATH" => !hooks::path_came_from(&now.to_string_lossy(), value),
        Some(now) => now != value,
        None => environment.includes(name) || STEERING_VARIABLES.contains(&name),
    };
    let variables = settings.get("env")?.as_object()?;
    variables
        .iter()
        .find(|(name, value)| redirects(name, value.as_str().unwrap_or_default()))
        .map(|(name, _)| name.as_str())
}

pub(super) fn has_our_hook(file: &Path) -> bool {
    read(file).is_some_and(|settings| hooks::gates_every_call(&settings))
}

pub(super) fn read(file: &Path) -> Option<Value> {
    let bytes = files::read_limited(file, MAX_SETTINGS_BYTES).ok()?;
    serde_json::from_str(files::without_bom(&String::from_utf8_lossy(&bytes))).ok()
}
