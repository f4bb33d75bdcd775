//! Finds Claude Code's mods: plugins with code of their own, which can override any answer of a
//! hook that is not in the managed settings.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::claude::config_change::read;

/// The names of the mods that are installed in this config directory or in the project.
pub(super) fn installed(config: &Path, root: &Path) -> BTreeSet<String> {
    let skills = [config.join("skills"), root.join(".claude/skills")];
    let among_skills = skills
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    let among_skills = among_skills.map(|entry| {
        let name = format!("{}@skills-dir", entry.file_name().to_string_lossy());
        (name, entry.path())
    });
    from_marketplaces(config)
        .into_iter()
        .chain(among_skills)
        .filter(|(_, plugin)| has_code(plugin))
        .map(|(name, _)| name)
        .collect()
}

/// Each plugin that `claude plugin install` has put there, with its directory.
fn from_marketplaces(config: &Path) -> Vec<(String, PathBuf)> {
    let record = read(&config.join("plugins/installed_plugins.json")).unwrap_or_default();
    let mut plugins = Vec::new();
    for (name, installs) in record
        .get("plugins")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
    {
        for install in installs.as_array().into_iter().flatten() {
            let directory = install.get("installPath").and_then(Value::as_str);
            plugins.extend(directory.map(|directory| (name.clone(), directory.into())));
        }
    }
    plugins
}

fn has_code(plugin: &Path) -> bool {
    read(&plugin.join("hooks/hooks.json")).is_some_and(|hooks| hooks.get("modules").is_some())
}
