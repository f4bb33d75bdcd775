//! Where Claude Code keeps its settings and its state.

use std::fs;
use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::{AgentDirectory, Checkout};

pub(crate) const SETTINGS_FILE: &str = ".claude/settings.json";
pub(crate) const LOCAL_SETTINGS_FILE: &str = ".claude/settings.local.json";
pub(crate) const MANAGED_SETTINGS_FILE: &str = "managed-settings.json";
/// In the config directory.
pub(crate) const USER_SETTINGS_FILE: &str = "settings.json";
pub(crate) const MCP_FILE: &str = ".mcp.json";
/// Where an administrator puts settings that no user can override.
pub(super) const MANAGED_DIR: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    "C:/Program Files/ClaudeCode"
} else {
    "/etc/claude-code"
};
/// The settings that device management puts on a Mac.
pub(super) const MANAGED_PREFERENCES: &str =
    "/Library/Managed Preferences/com.anthropic.claudecode.plist";

/// Names the directory in which Claude Code was started.
pub(crate) const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
pub(super) const CONFIG_VARIABLE: &str = "CLAUDE_CONFIG_DIR";

/// The directory of the user's settings and transcripts.
pub(crate) fn config_directory(environment: &Environment) -> Option<PathBuf> {
    match environment.path(CONFIG_VARIABLE) {
        Some(configured) => Some(configured.to_owned()),
        None => Some(environment.path("HOME")?.join(".claude")),
    }
}

/// The user's own settings file.
pub(crate) fn user_settings(environment: &Environment) -> Option<PathBuf> {
    Some(config_directory(environment)?.join(USER_SETTINGS_FILE))
}

/// One person's settings for this checkout. The main checkout's apply in a linked worktree too.
pub(crate) fn local_settings(checkout: &Checkout) -> Vec<PathBuf> {
    let mut roots = vec![&checkout.main_root, &checkout.root];
    roots.dedup();
    roots
        .iter()
        .map(|root| root.join(LOCAL_SETTINGS_FILE))
        .collect()
}

/// The administrator's settings files.
pub(super) fn managed_settings() -> Vec<PathBuf> {
    let directory = Path::new(MANAGED_DIR);
    let fragments = fs::read_dir(directory.join("managed-settings.d"))
        .into_iter()
        .flatten()
        .flatten();
    fragments
        .map(|fragment| fragment.path())
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .chain([directory.join(MANAGED_SETTINGS_FILE)])
        .collect()
}

/// The config directory, in which the agent may use its plans and this project's memory and tool
/// results.
pub(super) fn directory(
    environment: &Environment,
    checkout: &Checkout,
    transcript: Option<&Path>,
) -> Option<AgentDirectory> {
    let mut projects = vec![
        project_name(&checkout.root),
        project_name(&checkout.main_root),
    ];
    projects
        .extend(transcript.and_then(|path| Some(path.parent()?.file_name()?.to_str()?.to_owned())));
    projects.dedup();

    let mut directory = AgentDirectory {
        root: config_directory(environment)?,
        notes: vec!["plans".into()],
        readable: ["agents", "commands", "plugins", "skills"]
            .map(PathBuf::from)
            .into(),
    };
    for project in projects {
        directory
            .notes
            .push(format!("projects/{project}/memory").into());
        directory
            .readable
            .push(format!("projects/{project}/*/tool-results").into());
    }
    Some(directory)
}

/// The name under `projects/` for a start in this directory.
pub(super) fn project_name(start: &Path) -> String {
    start
        .to_string_lossy()
        .replace(|next: char| !next.is_ascii_alphanumeric(), "-")
}
