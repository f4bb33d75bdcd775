//! How an agent is set up, checked and read back: the half of an adapter that no hook call uses.
//!
//! These are the parts that every agent's own `setup` is made of. `hook_command` words the entry
//! that starts our hook, and `shared_json` and `hook_file` merge it into a user's file. `summary`
//! is what goes in from the policy; `customs`, `mcp`, `history` and `health` are what comes back
//! out.

mod customs;
pub mod health;
pub mod history;
pub mod hook_command;
pub(crate) mod hook_file;
mod mcp;
mod shared_json;
mod summary;

use std::path::{Path, PathBuf};

use scout_proto::Agent;
use scout_proto::environment::Environment;
use scout_repo::plan::Plan;
use scout_repo::{Checkout, FileError};

pub use self::customs::{AllowRule, Customs};
use self::health::Check;
use self::history::TranscriptReader;
pub use self::mcp::McpConfig;
pub use self::shared_json::{KeyPath, SharedJson};
pub use self::summary::PolicySummary;

/// The `wanted` agents, and those that the repository at `root` shows signs of.
pub fn agents_for(root: &Path, wanted: &[Agent]) -> Vec<Agent> {
    let is_used = |agent: Agent| {
        let mut signs = crate::adapter(agent).signs_of_use().iter();
        signs.any(|sign| root.join(sign).symlink_metadata().is_ok())
    };
    let agents = Agent::ALL.into_iter();
    agents
        .filter(|agent| wanted.contains(agent) || is_used(*agent))
        .collect()
}

/// The repository that is being set up.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    /// The root of the checkout.
    pub root: &'a Path,
    /// Where the agent's files go. It is the root, unless the user named another directory.
    pub out: &'a Path,
    /// Where a workflow can get this tool, as `OWNER/REPO@SHA`, if that is known.
    pub action_ref: Option<&'a str>,
    /// Whether the policy leaves this path, from the root, out of scope.
    pub is_out_of_scope: &'a dyn Fn(&[u8]) -> bool,
}

impl<'a> Project<'a> {
    /// A project whose files go in its own root, with no policy.
    pub fn at(root: &'a Path) -> Self {
        Self {
            root,
            out: root,
            action_ref: None,
            is_out_of_scope: &|_| false,
        }
    }
}

/// How one agent is set up. No method writes a file: each plans its changes, so that a failure
/// leaves nothing half done. A plan's notices name the steps that only a person can take.
pub trait Setup {
    /// The paths, relative to a repository's root, that show that it uses the agent.
    fn signs_of_use(&self) -> &'static [&'static str];

    /// The files in which a repository gives the agent MCP servers.
    fn mcp_configs(&self, _root: &Path) -> Vec<McpConfig> {
        Vec::new()
    }

    /// What the repository's and the user's settings already say, for a starter to respect.
    fn customs(&self, _root: &Path, _environment: &Environment) -> Customs {
        Customs::default()
    }

    /// Brings the project's files for this agent in line with the policy.
    fn compile(&self, project: &Project, policy: &PolicySummary) -> Result<Plan, FileError>;

    /// Takes back all that [`compile`](Self::compile) added.
    fn remove(&self, project: &Project) -> Result<Plan, FileError>;

    /// Writes into `directory` the settings that an administrator puts on every machine.
    /// The plan is empty for an agent that has no such settings.
    fn compile_managed(
        &self,
        _directory: &Path,
        _policy: &PolicySummary,
    ) -> Result<Plan, FileError> {
        Ok(Plan::default())
    }

    /// The directory of the user's own settings. It exists once they have used the agent.
    fn user_directory(&self, environment: &Environment) -> Option<PathBuf>;

    /// Puts our hooks, and no rule, in the settings under [`user_directory`](Self::user_directory).
    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError>;

    /// Takes back all that [`install_for_user`](Self::install_for_user) added.
    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError>;

    /// Checks that the agent will run our hook in this checkout, its trust steps included.
    /// `doctor` itself finds files that have drifted from the policy, and missing binaries.
    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check>;

    /// Whether this process is a command inside the agent's sandbox, which never confines a hook.
    fn confines_this_process(&self) -> bool {
        false
    }

    /// The directories that hold the user's transcripts, as `*.jsonl` at any depth.
    fn transcript_directories(&self, _environment: &Environment) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A reader for the transcript at `path`, if its first line shows that this agent wrote it.
    /// The reader is then given every line, the first too.
    fn transcript_reader(
        &self,
        _path: &Path,
        _first_line: &str,
    ) -> Option<Box<dyn TranscriptReader>> {
        None
    }
}
