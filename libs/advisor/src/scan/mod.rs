//! Learns what a repository holds from its names and build manifests. It runs nothing and opens no secret.

mod instructions;
mod surfaces;
mod tasks;
mod toolchains;
pub(crate) mod tree;

use std::path::Path;

use scout_agents::claude::places::MCP_FILE;
use serde_json::Value;

pub(crate) use self::surfaces::Kind;
pub use self::surfaces::{Risk, Surface};
use self::toolchains::Commands;
use self::tree::Tree;

pub struct Scan {
    /// The riskiest come first.
    pub surfaces: Vec<Surface>,
    pub(crate) commands: Commands,
    pub(crate) tree: Tree,
}

impl Scan {
    pub fn of(root: &Path) -> Self {
        let tree = Tree::walk(root);
        let commands = toolchains::detect(&tree);
        Self {
            surfaces: surfaces::find(&tree, &commands.checks()),
            commands,
            tree,
        }
    }

    /// The commands that test or lint the project at the root.
    pub fn checks(&self) -> Vec<String> {
        self.commands.checks()
    }

    /// The names of the languages and build tools that were recognised.
    pub fn stacks(&self) -> Vec<&'static str> {
        self.commands.stacks.iter().copied().collect()
    }

    /// What the scan missed because a file is broken.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.commands.warnings.clone();
        if let Some(fault) = self.mcp_fault() {
            warnings.push(format!(
                "`{MCP_FILE}` {fault}, so its servers were left out"
            ));
        }
        warnings
    }

    fn mcp_fault(&self) -> Option<String> {
        if !self.tree.has_on_disk(MCP_FILE) {
            return None;
        }
        match self.tree.json(MCP_FILE) {
            Ok(config) if config.get("mcpServers").is_none_or(Value::is_object) => None,
            Ok(_) => Some("has an `mcpServers` that is not an object".to_owned()),
            Err(fault) => Some(fault),
        }
    }

    /// The names of the servers in `.mcp.json`.
    pub fn mcp_servers(&self) -> Vec<String> {
        let config = self.tree.json(MCP_FILE).unwrap_or_default();
        let servers = config
            .get("mcpServers")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        servers
            .map(|(name, _)| name.clone())
            .filter(|name| !name.trim().is_empty())
            .collect()
    }
}

/// The runs of letters and digits in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}
