//! Asks `claude doctor` which settings files Claude Code drops. Only it knows its whole schema.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use scout_repo::process::{self, system_tool};
use tempfile::TempDir;

use crate::setup::SharedJson;

const TIME_LIMIT: Duration = Duration::from_secs(15);
/// A complaint with one of these costs the file only the item that it names.
const ONLY_THE_ITEM: [&str; 3] = ["ignored", "was skipped", "was removed"];
/// With these, Claude Code would fetch a key and then use the network.
const CREDENTIAL_KEYS: [&str; 2] = ["apiKeyHelper", "env"];

/// The lines under `Invalid settings` in its report. There are none when Claude Code gives no
/// answer.
#[derive(Default)]
pub(super) struct Complaints(Vec<String>);

impl Complaints {
    pub(super) fn ask(root: &Path, user_settings: &Path) -> Self {
        let report = report(root, user_settings).unwrap_or_default();
        let section = report
            .lines()
            .skip_while(|line| line.trim() != "Invalid settings")
            .take_while(|line| !line.trim().is_empty());
        let complaints = section.filter_map(|line| line.strip_prefix("- "));
        Self(complaints.map(str::to_owned).collect())
    }

    /// Why Claude Code drops this file, if it does.
    pub(super) fn fatal_to(&self, file: &Path) -> Option<&str> {
        let file = file.to_str()?;
        let mut about_file = self.0.iter().filter_map(|line| {
            let rest = line.strip_prefix(file)?;
            rest.strip_prefix(" › ").or_else(|| rest.strip_prefix(": "))
        });
        about_file.find(|complaint| {
            let (_key, message) = complaint.split_once(": ").unwrap_or(("", complaint));
            !ONLY_THE_ITEM.iter().any(|words| message.contains(words))
        })
    }
}

/// Claude Code gets a scratch directory for its own state. There it has no login and trusts no
/// project, so it uses no network and runs nothing that the repository names.
fn report(root: &Path, user_settings: &Path) -> Option<String> {
    let scratch = TempDir::new().ok()?;
    let copy = scratch.path().join("settings.json");
    if let Ok(mut settings) = SharedJson::open(user_settings) {
        for key in CREDENTIAL_KEYS {
            settings.set(key, None);
        }
        fs::write(&copy, settings.value().to_string()).ok()?;
    }
    let mut claude = system_tool("claude");
    for (name, _) in env::vars_os() {
        let spelt = name.to_string_lossy();
        if spelt.starts_with("ANTHROPIC_") || spelt.starts_with("CLAUDE") {
            claude.env_remove(name);
        }
    }
    claude
        .arg("doctor")
        .current_dir(root)
        .env("CLAUDE_CONFIG_DIR", scratch.path())
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .env("NO_COLOR", "1");
    let output = process::output(&mut claude, b"", TIME_LIMIT).ok()?;
    let report = String::from_utf8_lossy(&output.stdout);
    Some(report.replace(copy.to_str()?, user_settings.to_str()?))
}
