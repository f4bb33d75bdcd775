//! Where a call is made.

use scout_repo::Checkout;
use std::env;
use std::path::PathBuf;

/// The agent's surroundings. Paths are absolute; one that is not counts as unknown.
#[derive(Debug, Clone)]
pub struct Context {
    pub checkout: Checkout,
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    /// `TMPDIR`.
    pub temp_dir: Option<PathBuf>,
    /// `CLAUDE_CONFIG_DIR`.
    pub config_dir: Option<PathBuf>,
    /// Whether the agent's permission mode is `auto`.
    pub auto_mode: bool,
    pub transcript_path: Option<PathBuf>,
    pub socket_dir: Option<PathBuf>,
    /// Where the guard keeps what it knows of sessions.
    pub state_dir: Option<PathBuf>,
}

impl Context {
    /// A call made at the root of `checkout` by an agent that shares this process's environment.
    pub fn from_env(checkout: Checkout) -> Self {
        let path = |name| env::var_os(name).map(PathBuf::from);
        Self {
            cwd: checkout.root.clone(),
            checkout,
            home: path("HOME"),
            temp_dir: path("TMPDIR"),
            config_dir: path("CLAUDE_CONFIG_DIR"),
            auto_mode: false,
            transcript_path: None,
            socket_dir: Some(scout_proto::socket::directory()),
            state_dir: scout_proto::state::directory(),
        }
    }
}
