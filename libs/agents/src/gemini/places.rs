//! Where Gemini CLI keeps its settings and its state.

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::AgentDirectory;
use serde_json::Value;

use crate::setup::SharedJson;

pub(super) const SETTINGS_FILE: &str = ".gemini/settings.json";
pub(super) const SYSTEM_DIRECTORY: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli"
} else if cfg!(windows) {
    "C:/ProgramData/gemini-cli"
} else {
    "/etc/gemini-cli"
};

/// Names the directory that holds `.gemini`, in place of the home directory.
pub(super) const HOME_VARIABLE: &str = "GEMINI_CLI_HOME";
pub(super) const SYSTEM_SETTINGS_VARIABLE: &str = "GEMINI_CLI_SYSTEM_SETTINGS_PATH";

/// The directory of the user's settings and transcripts.
pub(super) fn home(environment: &Environment) -> Option<PathBuf> {
    let parent = environment.path(HOME_VARIABLE).or(environment.path("HOME"));
    Some(parent?.join(".gemini"))
}

pub(super) fn user_settings(environment: &Environment) -> Option<PathBuf> {
    Some(home(environment)?.join("settings.json"))
}

/// The settings of a session that starts in `start`, each overriding those before it.
pub(super) fn settings_files(start: &Path, environment: &Environment) -> Vec<PathBuf> {
    let system = match environment.path(SYSTEM_SETTINGS_VARIABLE) {
        Some(configured) => configured.to_owned(),
        None => Path::new(SYSTEM_DIRECTORY).join("settings.json"),
    };
    let mut files = vec![system.with_file_name("system-defaults.json")];
    files.extend(user_settings(environment));
    files.extend([start.join(SETTINGS_FILE), system]);
    files
}

/// The user's directory, in which the agent may use this project's plans, memory and tool output.
pub(super) fn directory(
    environment: &Environment,
    transcript: Option<&Path>,
) -> Option<AgentDirectory> {
    let mut directory = AgentDirectory {
        root: home(environment)?,
        notes: Vec::new(),
        readable: vec!["skills".into()],
    };
    // A transcript is `tmp/PROJECT/chats/NAME`.
    let relative = transcript.and_then(|path| path.strip_prefix(&directory.root).ok());
    if let Some(relative) = relative.filter(|path| path.starts_with("tmp")) {
        let project: PathBuf = relative.iter().take(2).collect();
        let notes = ["memory", "plans", "*/plans"].map(|name| project.join(name));
        directory.notes.extend(notes);
        directory.readable.push(project.join("tool-outputs"));
    }
    Some(directory)
}

/// What one of these files holds, or null if it cannot be read. They are JSON with comments.
pub(super) fn read_json(file: &Path) -> Value {
    let opened = SharedJson::open_with_comments(file);
    opened.map_or(Value::Null, |json| json.value().clone())
}
