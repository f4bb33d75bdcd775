//! Where Codex keeps its settings and its state.

use std::path::PathBuf;

use scout_proto::environment::Environment;
use scout_repo::{AgentDirectory, Checkout};

pub(super) const HOOKS_FILE: &str = ".codex/hooks.json";
pub(super) const CONFIG_FILE: &str = ".codex/config.toml";
pub(super) const RULES_FILE: &str = ".codex/rules/frontier-scout.rules";
pub(super) const USER_HOOKS_FILE: &str = "hooks.json";
pub(super) const REQUIREMENTS_FILE: &str = "/etc/codex/requirements.toml";
pub(super) const HOME_VARIABLE: &str = "CODEX_HOME";

/// The directory of the user's settings and transcripts.
pub(super) fn home(environment: &Environment) -> Option<PathBuf> {
    match environment.path(HOME_VARIABLE) {
        Some(configured) => Some(configured.to_owned()),
        None => Some(environment.path("HOME")?.join(".codex")),
    }
}

/// Codex's own directory, and that of the skills which it shares with other agents.
pub(super) fn directories(environment: &Environment, checkout: &Checkout) -> Vec<AgentDirectory> {
    let shared = environment.path("HOME").map(|home| home.join(".agents"));
    let with_skills = |root| AgentDirectory {
        root,
        notes: Vec::new(),
        readable: vec!["skills".into()],
    };
    // Codex makes worktrees in its own directory. From one, the rest is simply outside the
    // repository.
    let holds_checkout = |home: &PathBuf| {
        let relative = checkout.root.strip_prefix(home);
        relative.is_ok_and(|relative| relative.starts_with("worktrees"))
    };
    let own = home(environment).filter(|home| !holds_checkout(home));
    let roots = own.into_iter().chain(shared);
    roots.map(with_skills).collect()
}
