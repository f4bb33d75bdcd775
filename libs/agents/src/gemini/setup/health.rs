//! What `doctor` checks for Gemini CLI.

use std::path::{Path, PathBuf};

use scout_proto::call::PROBE_TOOL;
use scout_proto::environment::Environment;
use scout_repo::Checkout;
use scout_sys::PathExt;
use serde_json::{Value, json};

use super::{HOOK_NAME, gating_command, has_our_hook};
use crate::gemini::event::BEFORE_TOOL;
use crate::gemini::places::{self, SETTINGS_FILE};
use crate::setup::health::{self, COMPILE, Check, Diagnosis, fail, pass, warn};

/// The settings files, each overriding those before it.
type Levels = [(PathBuf, Value)];

pub(super) fn checks(checkout: &Checkout, environment: &Environment) -> Vec<Check> {
    let root = &checkout.root;
    let files = places::settings_files(root, environment).into_iter();
    let levels: Vec<_> = files
        .map(|file| (file.clone(), places::read_json(&file)))
        .collect();
    vec![
        hooks_load(&levels, root).named("gemini-hooks"),
        folder_trust(&levels, root, environment).named("gemini-folder-trust"),
        subdirectory_cover(&levels, root).named("gemini-user-hooks"),
        probe(root).named("gemini-probe"),
    ]
}

fn hooks_load(levels: &Levels, root: &Path) -> Diagnosis {
    if let Some(file) = switched_off_by(levels.iter(), "/hooksConfig/enabled") {
        let fault = format!("`{}` switches hooks off", file.display());
        return fail(fault, "remove its `hooksConfig.enabled`");
    }
    let disables_ours = |(_, settings): &&(PathBuf, Value)| {
        let names = settings.pointer("/hooksConfig/disabled");
        let names = names.and_then(Value::as_array);
        names.is_some_and(|names| names.contains(&json!(HOOK_NAME)))
    };
    if let Some((file, _)) = levels.iter().find(disables_ours) {
        let fault = format!("`{}` disables our hooks", file.display());
        return fail(
            fault,
            "take `frontier-scout` out of its `hooksConfig.disabled`",
        );
    }
    if !has_our_hook(&root.join(SETTINGS_FILE)) {
        return fail(format!("`{SETTINGS_FILE}` lacks our hooks"), COMPILE);
    }
    pass("hooks are on, though Gemini CLI runs none for a tool under `--acp`")
}

/// The file that has the last word on a switch, if that word is `false`.
fn switched_off_by<'a>(
    levels: impl DoubleEndedIterator<Item = &'a (PathBuf, Value)>,
    switch: &str,
) -> Option<&'a Path> {
    let mut values = levels.filter_map(|(file, settings)| Some((file, settings.pointer(switch)?)));
    let (file, value) = values.next_back()?;
    (value == false).then_some(file)
}

/// The levels that apply wherever Gemini CLI is started.
fn outside_project<'a>(
    levels: &'a Levels,
    root: &Path,
) -> impl DoubleEndedIterator<Item = &'a (PathBuf, Value)> {
    let project_file = root.join(SETTINGS_FILE);
    levels.iter().filter(move |(file, _)| *file != project_file)
}

fn folder_trust(levels: &Levels, root: &Path, environment: &Environment) -> Diagnosis {
    if switched_off_by(
        outside_project(levels, root),
        "/security/folderTrust/enabled",
    )
    .is_some()
    {
        return pass("Gemini CLI trusts every folder");
    }
    let file = places::home(environment).map(|home| home.join("trustedFolders.json"));
    let rules = places::read_json(&file.unwrap_or_default());
    let applies = |(folder, level): &(&String, &Value)| {
        let folder = Path::new(folder);
        let parent = folder.parent().filter(|_| *level == "TRUST_PARENT");
        let covered = parent.unwrap_or(folder).canonical();
        covered.is_ok_and(|covered| root.starts_with(covered))
    };
    let rules = rules.as_object().into_iter().flatten().filter(applies);
    match rules.max_by_key(|(folder, _)| folder.len()) {
        Some((_, level)) if level != "DO_NOT_TRUST" => pass("Gemini CLI trusts this folder"),
        _ => fail(
            "Gemini CLI does not trust this folder, so it runs no hook",
            "start `gemini` here and choose \"Trust folder\", or type /permissions",
        ),
    }
}

fn subdirectory_cover(levels: &Levels, root: &Path) -> Diagnosis {
    if outside_project(levels, root).any(|(file, _)| has_our_hook(file)) {
        return pass("a start in a subdirectory is covered");
    }
    warn(
        "Gemini CLI skips this repository's hooks when started in a subdirectory",
        "run `frontier-scout install --user --agent gemini`",
    )
}

fn probe(root: &Path) -> Diagnosis {
    let event = json!({
        "hook_event_name": BEFORE_TOOL,
        "session_id": "doctor",
        "cwd": root.to_string_lossy(),
        "tool_name": PROBE_TOOL,
        "tool_input": {},
    });
    let mut hook = health::shell(&gating_command());
    health::probe(hook.current_dir(root), &event, |reply| {
        let reason = reply.get("reason")?.as_str()?;
        (reply.get("decision")? == "deny").then_some(reason)
    })
}
