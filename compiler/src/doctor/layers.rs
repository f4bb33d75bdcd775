//! What `doctor` says of the layers beside the repository's policy.

use scout_agents::setup::health::{Check, Diagnosis, Status, pass, warn};
use scout_engine::Engine;
use scout_policy::layers::{LayerPath, personal, places};
use scout_policy::{Effective, Key, Layer, Layers, LoadedPolicy, PolicyError};
use scout_proto::Agent;
use scout_proto::environment::Environment;
use scout_repo::Checkout;

use crate::nested;

/// The keys that save prompts or add care, and that a policy from before them lacks.
const NEWER_KEYS: [Key; 6] = [
    Key::RememberApprovals,
    Key::PersonalRules,
    Key::AskShellCommands,
    Key::ProtectedBranches,
    Key::DisposableGlobs,
    Key::AllowedHosts,
];

/// One check for each layer that has a file, and those on the policy's place and age.
pub(super) fn checks(
    checkout: &Checkout,
    environment: &Environment,
    policy: Option<&LoadedPolicy>,
) -> Vec<Check> {
    let paths = places::all(checkout, environment);
    let in_force = Effective::load(checkout, environment).ok();
    let mut checks = Vec::new();
    for (layer, name) in [
        (Layer::Organisation, "baseline"),
        (Layer::Personal, "personal-rules"),
        (Layer::Task, "task-scope"),
    ] {
        let mut own_paths = paths.clone();
        own_paths.retain(|place| place.layer == layer);
        let found = one_layer(&own_paths, in_force.as_ref());
        checks.extend(found.map(|it| it.named(name)));
    }
    // The `git` check reports a git that fails.
    if let Ok(Some(fault)) = nested::fault(checkout) {
        checks.push(warn(fault, nested::FIX).named("nested-policy"));
    }
    checks.extend(policy.and_then(newer_keys).map(|it| it.named("newer-keys")));
    checks
}

/// Whether the checkout has no policy of its own, and a baseline guards it or is meant to.
pub(super) fn has_only_a_baseline(checkout: &Checkout, environment: &Environment) -> bool {
    let baselines = Layers::read(&places::baselines(environment));
    !scout_agents::has_opted_in(checkout) && !baselines.is_ok_and(|it| it.is_empty())
}

/// None when the layer has no file.
fn one_layer(paths: &[LayerPath], in_force: Option<&Effective>) -> Option<Diagnosis> {
    let layers = match usable(paths) {
        Ok(layers) => layers,
        Err(error) => {
            let file = error.layer_file().map(|(_, file)| file.display());
            let file = file.map(|it| it.to_string()).unwrap_or_default();
            return Some(Diagnosis {
                status: Status::Fail,
                detail: format!("every call is denied: {file}: {error}"),
            });
        }
    };
    let first = layers.files().next()?;
    if first.layer == Layer::Task {
        return Some(pass(first.loaded.policy().allowed_file_globs.join(", ")));
    }
    let names: Vec<_> = layers.files().map(|it| it.path.to_string_lossy()).collect();
    let names = names.join(", ");
    for file in layers.files() {
        let action_of = |tool: &str| scout_agents::adapter(Agent::default()).action_of(tool);
        let warnings = scout_engine::lint(&file.loaded, action_of);
        if let Some(idle) = warnings.iter().find(|it| it.never_applies()) {
            let fault = format!("{}: {}", file.path.display(), idle.message);
            return Some(warn(fault, "correct that rule"));
        }
    }
    let are_ignored =
        in_force.is_some_and(|it| it.has_repository_policy() && !it.policy().personal_rules);
    if are_ignored && layers.of(Layer::Personal).any(|it| allows(&it.loaded)) {
        return Some(warn(
            format!("what {names} allows does not count here"),
            "the repository's policy must set `personal_rules`, and no baseline may turn it off",
        ));
    }
    Some(pass(names))
}

/// The layers at these paths, if the engine takes their rules.
fn usable(paths: &[LayerPath]) -> Result<Layers, PolicyError> {
    let layers = Layers::read(paths)?;
    Engine::new(&Effective::without_repository_policy(layers.clone())?)?;
    Ok(layers)
}

fn allows(file: &LoadedPolicy) -> bool {
    let has_items = |key| file.policy().list(key).is_some_and(|it| !it.is_empty());
    personal::ALLOWING_KEYS.into_iter().any(has_items)
}

/// A policy with any of the newer keys was written by someone who knew of them.
fn newer_keys(policy: &LoadedPolicy) -> Option<Diagnosis> {
    if NEWER_KEYS.iter().any(|key| policy.sets(*key)) {
        return None;
    }
    let keys = NEWER_KEYS.map(Key::name).join("`, `");
    Some(pass(format!(
        "the policy could gain from `{keys}`; `frontier-scout policy explain` says what each does"
    )))
}
