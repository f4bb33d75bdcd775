//! Where Copilot keeps its settings and its state.

use std::path::PathBuf;

use scout_proto::environment::Environment;
use scout_repo::AgentDirectory;

pub(super) const HOOK_FILE: &str = ".github/hooks/frontier-scout.json";
pub(super) const SETTINGS_FILE: &str = ".github/copilot/settings.json";
pub(super) const LOCAL_SETTINGS_FILE: &str = ".github/copilot/settings.local.json";
/// Our hook file in the user's own directory.
pub(super) const USER_HOOK_FILE: &str = "hooks/frontier-scout.json";
/// The workflow that prepares the cloud agent's machine.
pub(super) const SETUP_WORKFLOW: &str = ".github/workflows/copilot-setup-steps.yml";
/// An administrator's hooks, which no other setting turns off.
const POLICY_DIRECTORY: &str = if cfg!(windows) {
    "C:/ProgramData/GitHub/Copilot"
} else {
    "/etc/github-copilot"
};

pub(super) const CONTROL_FILES: &[&str] = &[
    ".copilot",
    ".github/agents",
    ".github/copilot",
    ".github/hooks",
    ".github/mcp.json",
    SETUP_WORKFLOW,
    ".github/workflows/copilot-setup-steps.yaml",
    ".vscode/mcp.json",
    // It can turn VS Code's hooks off.
    ".vscode/settings.json",
];

pub(super) const HOME_VARIABLE: &str = "COPILOT_HOME";
pub(super) const PROJECT_VARIABLE: &str = "COPILOT_PROJECT_DIR";
/// Names the directory of the hook file that is being run. A settings file's hooks get none.
pub(super) const HOOK_DIRECTORY_VARIABLE: &str = "COPILOT_HOOK_DIR";

/// The directory of the user's settings and transcripts.
pub(super) fn config_directory(environment: &Environment) -> Option<PathBuf> {
    match environment.path(HOME_VARIABLE) {
        Some(configured) => Some(configured.to_owned()),
        None => Some(environment.path("HOME")?.join(".copilot")),
    }
}

/// The directories outside a repository. In the user's, the agent may use its sessions' plans and
/// files.
pub(super) fn directories(environment: &Environment) -> Vec<AgentDirectory> {
    let of_sessions = |name| PathBuf::from(format!("session-state/*/{name}"));
    let users = config_directory(environment).map(|root| AgentDirectory {
        root,
        notes: ["plan.md", "files", "research"].map(of_sessions).into(),
        readable: vec![of_sessions("checkpoints"), "skills".into()],
    });
    let administrators = AgentDirectory {
        root: POLICY_DIRECTORY.into(),
        ..AgentDirectory::default()
    };
    users.into_iter().chain([administrators]).collect()
}
