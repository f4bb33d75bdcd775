//! Where OpenCode keeps its settings and its state.

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::AgentDirectory;

pub(super) const CONFIG_FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
/// All of `.opencode` counts, because it holds code that runs at a start.
pub(super) const CONTROL_FILES: [&str; 3] = [".opencode", CONFIG_FILES[0], CONFIG_FILES[1]];
pub(super) const PROJECT_PLUGIN: &str = ".opencode/plugins/frontier-scout.js";
/// In the config directory.
pub(super) const USER_PLUGIN: &str = "plugins/frontier-scout.js";

const EXTRA_CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_DIR";
pub(super) const VARIABLES: [&str; 4] = [
    EXTRA_CONFIG_VARIABLE,
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
];
const MANAGED_DIRECTORY: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/opencode"
} else {
    "/etc/opencode"
};

/// The directory of the user's settings and plugins.
pub(super) fn config_directory(environment: &Environment) -> Option<PathBuf> {
    base_directory(environment, "XDG_CONFIG_HOME", ".config")
}

fn base_directory(environment: &Environment, variable: &str, in_home: &str) -> Option<PathBuf> {
    let base = match environment.path(variable) {
        Some(configured) => configured.to_owned(),
        None => environment.path("HOME")?.join(in_home),
    };
    Some(base.join("opencode"))
}

/// Each of its directories outside the repository, with the parts that the model may use.
pub(super) fn directories(environment: &Environment) -> Vec<AgentDirectory> {
    let configs = [
        config_directory(environment),
        environment.path("HOME").map(|home| home.join(".opencode")),
        environment.path(EXTRA_CONFIG_VARIABLE).map(Path::to_owned),
        // Plugins from npm are installed here.
        base_directory(environment, "XDG_CACHE_HOME", ".cache"),
        Some(MANAGED_DIRECTORY.into()),
    ];
    let mut directories = Vec::new();
    for root in configs.into_iter().flatten() {
        directories.push(AgentDirectory {
            root,
            readable: vec!["skills".into()],
            ..AgentDirectory::default()
        });
    }
    if let Some(root) = base_directory(environment, "XDG_DATA_HOME", ".local/share") {
        directories.push(AgentDirectory {
            root,
            notes: vec!["plans".into()],
            readable: vec!["tool-output".into()],
        });
    }
    directories
}
