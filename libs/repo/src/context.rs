//! Where a call is made.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::committed::Committed;
use crate::losses::Findings;
use crate::{Checkout, Lazy};

/// The agent's surroundings. Paths are absolute; one that is not counts as unknown. The lists are
/// lazy, since many calls are judged without them.
#[derive(Debug, Clone)]
pub struct Context {
    /// The working tree that the call is judged in.
    pub checkout: Checkout,
    /// The directory in which the call starts.
    pub cwd: PathBuf,
    /// The user's home directory.
    pub home: Option<PathBuf>,
    /// `TMPDIR`.
    pub temp_dir: Option<PathBuf>,
    /// Where each agent keeps its settings and state.
    pub agent_directories: Lazy<Vec<AgentDirectory>>,
    /// Where the guard keeps its sockets and what it knows of sessions.
    pub guard_directories: Lazy<Vec<PathBuf>>,
    /// Whether the agent runs a check of its own on each call that is left to it.
    pub agent_checks_calls: bool,
    /// Absolute globs for the files that the agent's own settings forbid it to read.
    pub denied_reads: Lazy<Vec<String>>,
    /// When the agent's session began. With none, all that is on the disk is older.
    pub session_start: Option<SystemTime>,
    /// What has been found out about the losses of the call being judged.
    pub findings: Findings,
    /// The files as the team committed them. Without them, no task or script is looked into.
    pub committed: Option<Arc<dyn Committed>>,
}

/// A directory of an agent's settings and state. It is the guard's to protect, but for the parts
/// named here. Those are relative to `root`, and `*` in one stands for any single name.
#[derive(Debug, Clone, Default)]
pub struct AgentDirectory {
    /// The directory itself.
    pub root: PathBuf,
    /// What the agent may read and write, such as its plans.
    pub notes: Vec<PathBuf>,
    /// What it may only read, such as the saved output of its tools.
    pub readable: Vec<PathBuf>,
}

impl AgentDirectory {
    /// A directory, or a file, of which the agent may use no part.
    pub fn closed(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            ..Self::default()
        }
    }

    /// Whether this path, relative to the root, lies among the agent's notes.
    pub fn is_note(&self, relative: &Path) -> bool {
        self.notes.iter().any(|part| lies_in(relative, part))
    }

    /// Whether this path, relative to the root, lies in a part that may only be read.
    pub fn is_readable(&self, relative: &Path) -> bool {
        self.readable.iter().any(|part| lies_in(relative, part))
    }
}

fn lies_in(path: &Path, part: &Path) -> bool {
    let mut names = path.iter();
    part.iter().all(|wanted| {
        names
            .next()
            .is_some_and(|name| wanted == "*" || name == wanted)
    })
}

impl Context {
    /// A call made at the root of `checkout`, with no home and no agent's directory known.
    pub fn bare(checkout: Checkout) -> Self {
        Self {
            cwd: checkout.root.clone(),
            checkout,
            home: None,
            temp_dir: None,
            agent_directories: Vec::new().into(),
            guard_directories: Vec::new().into(),
            agent_checks_calls: false,
            denied_reads: Vec::new().into(),
            session_start: None,
            findings: Findings::default(),
            committed: None,
        }
    }
}
