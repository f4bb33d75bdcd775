//! Where the layers' files lie on a machine. None of them is in a working tree.

use std::path::{Path, PathBuf};

use scout_proto::environment::{BASELINE_VARIABLE, Environment};
use scout_proto::layout::{CLONE_RULES_DIR, SYSTEM_BASELINE_FILE, USER_RULES_DIR};
use scout_proto::socket::short_name;
use scout_repo::Checkout;

use super::Layer;

const PERSONAL_FILE: &str = "personal.json";
const SCOPES_DIR: &str = "scopes";

/// A place where a layer may have a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LayerPath {
    /// Whose file it would be.
    pub layer: Layer,
    /// Where it would lie.
    pub path: PathBuf,
    /// The environment names the file, so it must be there.
    pub is_named: bool,
}

impl LayerPath {
    /// A file that counts if it is there.
    pub fn optional(layer: Layer, path: PathBuf) -> Self {
        Self {
            layer,
            path,
            is_named: false,
        }
    }
}

/// Every file that may apply to this checkout, on the branch that it is on now.
pub fn all(checkout: &Checkout, environment: &Environment) -> Vec<LayerPath> {
    let mut paths = baselines(environment);
    if let Some(path) = personal_everywhere(environment) {
        paths.push(LayerPath::optional(Layer::Personal, path));
    }
    // Most clones have no rules of their own, and one `stat` tells.
    let directory = checkout.common_dir.join(CLONE_RULES_DIR);
    if !directory.exists() {
        return paths;
    }
    let personal = personal_in_clone(checkout);
    paths.push(LayerPath::optional(Layer::Personal, personal));
    if task_scopes(checkout).exists()
        && let Some(branch) = checkout.head().branch
    {
        let scope = task_scope(checkout, &branch);
        paths.push(LayerPath::optional(Layer::Task, scope));
    }
    paths
}

/// The machine's baseline, and the one that the environment names. Both apply.
pub fn baselines(environment: &Environment) -> Vec<LayerPath> {
    let system = LayerPath::optional(Layer::Organisation, SYSTEM_BASELINE_FILE.into());
    let mut paths = vec![system];
    if let Some(named) = environment.path(BASELINE_VARIABLE) {
        paths.retain(|system| system.path != named);
        paths.push(named_baseline(named));
    }
    paths
}

/// A baseline that must be there.
pub fn named_baseline(path: &Path) -> LayerPath {
    LayerPath {
        layer: Layer::Organisation,
        path: path.to_owned(),
        is_named: true,
    }
}

/// The user's rules for every repository. None when the user has no home.
///
/// `XDG_CONFIG_HOME` is not consulted. These rules loosen, and some agents load the repository's
/// `.env`, which could then point at rules of its own.
pub fn personal_everywhere(environment: &Environment) -> Option<PathBuf> {
    let home = environment.path("HOME").filter(|home| home.is_absolute())?;
    Some(home.join(USER_RULES_DIR).join(PERSONAL_FILE))
}

/// The user's rules for this clone and its worktrees.
pub fn personal_in_clone(checkout: &Checkout) -> PathBuf {
    checkout
        .common_dir
        .join(CLONE_RULES_DIR)
        .join(PERSONAL_FILE)
}

/// The scope of the task on a branch.
pub fn task_scope(checkout: &Checkout, branch: &str) -> PathBuf {
    let name = format!("{}.json", short_name(branch.as_bytes()));
    task_scopes(checkout).join(name)
}

/// The directory of every branch's scope.
pub fn task_scopes(checkout: &Checkout) -> PathBuf {
    checkout.common_dir.join(CLONE_RULES_DIR).join(SCOPES_DIR)
}
