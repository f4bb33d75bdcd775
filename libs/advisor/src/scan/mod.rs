//! Learns what a repository holds from its names and build manifests. It runs nothing and opens no
//! secret.
//!
//! `tree` lists the files, and `instructions` the commands that the documents show. From those,
//! `surfaces` finds the paths that matter, and `toolchains` the commands of each stack, with `tasks`
//! to sort the project's own. The [starter](crate::starter) turns the result into a policy.

mod instructions;
mod surfaces;
mod tasks;
mod toolchains;
pub(crate) mod tree;

use std::collections::BTreeSet;
use std::path::Path;

use scout_agents::setup::{Customs, McpConfig};
use scout_repo::git::Git;

pub(crate) use self::surfaces::Kind;
pub use self::surfaces::{Risk, Surface};
use self::toolchains::Commands;
use self::tree::Tree;

/// What was found in one repository.
pub struct Scan {
    /// The paths that matter to a policy, the riskiest first.
    pub surfaces: Vec<Surface>,
    pub(crate) commands: Commands,
    pub(crate) tree: Tree,
    /// Those of all agents together.
    pub(crate) customs: Customs,
    mcp_configs: Vec<McpConfig>,
}

impl Scan {
    /// Scans the working tree at `root`. What cannot be read becomes a [warning](Self::warnings).
    pub fn of(root: &Path) -> Self {
        let tree = Tree::walk(root);
        let commands = toolchains::detect(&tree);
        Self {
            surfaces: surfaces::find(&tree, &commands.checks()),
            commands,
            tree,
            customs: customs(root),
            mcp_configs: scout_agents::adapters()
                .flat_map(|agent| agent.mcp_configs(root))
                .collect(),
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

    /// What the scan missed because a file is broken, or git fails.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.commands.warnings.clone();
        for McpConfig { file, servers } in &self.mcp_configs {
            if let Err(fault) = servers {
                warnings.push(format!("`{file}` {fault}, so its servers were left out"));
            }
        }
        let root = self.tree.root();
        if root.join(".git").exists()
            && let Err(error) = Git::new(root).run(["rev-parse", "--git-dir"])
        {
            warnings.push(format!(
                "the default branch and the ignored directories are unknown, because {error}"
            ));
        }
        warnings
    }

    /// The text of each file that configures MCP servers, which names the scripts that they start.
    pub(crate) fn mcp_settings(&self) -> Vec<String> {
        let configs = self.mcp_configs.iter();
        configs.map(|config| self.tree.text(config.file)).collect()
    }

    /// The MCP servers that the repository configures, and then those in the user's settings.
    pub fn mcp_servers(&self) -> Vec<String> {
        let of_repository = self
            .mcp_configs
            .iter()
            .flat_map(|config| config.servers.iter().flatten());
        let mut seen = BTreeSet::new();
        let servers = of_repository.chain(&self.customs.user_mcp_servers);
        servers
            .filter(|server| seen.insert(*server))
            .cloned()
            .collect()
    }
}

fn customs(root: &Path) -> Customs {
    let environment = scout_agents::own_environment();
    let mut all = Customs::default();
    for agent in scout_agents::adapters() {
        let customs = agent.customs(root, &environment);
        all.hook_commands.extend(customs.hook_commands);
        all.allow_rules.extend(customs.allow_rules);
        all.user_mcp_servers.extend(customs.user_mcp_servers);
    }
    all
}

/// The runs of letters and digits in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}
