//! All that is particular to Claude Code: its events, its tools, its settings and the replies that it reads.

pub mod event;
pub mod hooks;
pub mod own_files;
pub mod reply;
pub mod settings;
pub mod tools;

use std::path::{Path, PathBuf};

/// Claude Code's directory of user settings and transcripts, given the value of `CLAUDE_CONFIG_DIR`.
pub fn config_dir(configured: Option<&Path>, home: &Path) -> PathBuf {
    configured
        .filter(|path| !path.as_os_str().is_empty())
        .map_or_else(|| home.join(".claude"), Path::to_owned)
}
