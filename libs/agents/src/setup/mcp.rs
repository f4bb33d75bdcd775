//! The MCP servers that a repository configures.

use std::path::Path;

use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited, without_bom};
use serde_json::Value;

/// One file that names MCP servers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct McpConfig {
    /// Relative to the repository's root.
    pub file: &'static str,
    /// The servers' names, or what is wrong with the file, as a clause that follows its name.
    pub servers: Result<Vec<String>, String>,
}

impl McpConfig {
    /// Reads a JSON file that has an object of servers under `key`. None if there is no such file.
    pub fn from_json(root: &Path, file: &'static str, key: &str) -> Option<Self> {
        Self::read(root, file, |text| {
            let config = serde_json::from_str(text)
                .map_err(|error| format!("is not valid JSON ({error})"))?;
            names_under(&config, key)
        })
    }

    /// Like [`from_json`](Self::from_json), for a file that may hold comments.
    pub fn from_json_with_comments(root: &Path, file: &'static str, key: &str) -> Option<Self> {
        Self::read(root, file, |text| {
            let config = super::shared_json::parse_with_comments(text)
                .map_err(|error| format!("is not valid JSON ({error})"))?;
            names_under(&config, key)
        })
    }

    /// Reads a file of any format, in whose text `servers_in` finds the names.
    pub fn read(
        root: &Path,
        file: &'static str,
        servers_in: impl FnOnce(&str) -> Result<Vec<String>, String>,
    ) -> Option<Self> {
        let path = root.join(file);
        // A symlink is not followed, because it could lead to a secret.
        let servers = if path.symlink_metadata().ok()?.is_symlink() {
            Err("cannot be read (it is a symlink)".to_owned())
        } else {
            match read_limited(&path, MAX_SETTINGS_BYTES) {
                Ok(bytes) => servers_in(without_bom(&String::from_utf8_lossy(&bytes))),
                Err(error) => Err(format!("cannot be read ({error})")),
            }
        };
        Some(Self { file, servers })
    }
}

fn names_under(config: &Value, key: &str) -> Result<Vec<String>, String> {
    let members = config.as_object().ok_or("is not a JSON object")?;
    match members.get(key) {
        None => Ok(Vec::new()),
        Some(Value::Object(servers)) => {
            let names = servers.keys().filter(|name| !name.trim().is_empty());
            Ok(names.cloned().collect())
        }
        Some(_) => Err(format!("has an `{key}` that is not an object")),
    }
}
