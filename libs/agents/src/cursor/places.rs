//! Where Cursor keeps its settings and its state.

use std::path::PathBuf;

use scout_proto::environment::Environment;
use scout_repo::{AgentDirectory, Checkout};

/// Where an administrator's hooks lie, on Linux and on macOS.
const SYSTEM_DIRECTORIES: [&str; 3] = [
    "/etc/cursor",
    "/Library/Application Support/Cursor",
    "C:/ProgramData/Cursor",
];
/// What controls Cursor in the user's directory.
const USER_SETTINGS: [&str; 4] = ["cli-config.json", "hooks", "hooks.json", "mcp.json"];

/// The directory of the user's settings and transcripts.
pub(super) fn user_directory(environment: &Environment) -> Option<PathBuf> {
    Some(environment.path("HOME")?.join(".cursor"))
}

/// The places outside a repository. In the user's, the agent may use its plans and its tools'
/// output.
pub(super) fn directories(environment: &Environment, checkout: &Checkout) -> Vec<AgentDirectory> {
    let mut directories = Vec::from(SYSTEM_DIRECTORIES.map(AgentDirectory::closed));
    let Some(root) = user_directory(environment) else {
        return directories;
    };
    if checkout.root.starts_with(root.join("worktrees")) {
        // Cursor makes its worktrees in there, and protecting it whole would close this one.
        directories.extend(USER_SETTINGS.map(|name| AgentDirectory::closed(root.join(name))));
    } else {
        // Another project's terminals and tool output may hold its secrets.
        let name = checkout
            .root
            .to_string_lossy()
            .replace(|next: char| !next.is_ascii_alphanumeric(), "-");
        let project = format!("projects/{}", name.trim_start_matches('-'));
        let readable = [
            format!("{project}/agent-tools"),
            format!("{project}/terminals"),
            "skills".to_owned(),
        ];
        directories.push(AgentDirectory {
            root,
            notes: vec!["plans".into()],
            readable: readable.map(PathBuf::from).into(),
        });
    }
    directories
}
