//! What a person has already allowed in the agent's own settings. We only ever answer these with
//! silence, so where we misread them the agent still prompts.

use std::path::{Path, PathBuf};

use scout_sys::PathExt;

/// The allow rules of an agent's settings at every level, but for those that we compiled.
#[derive(Debug, Clone, Default)]
pub struct OwnPermissions {
    /// Whole command lines, in which `*` stands for any text.
    pub commands: Vec<String>,
    /// Tools by name, in which `*` stands for any text.
    pub tools: Vec<String>,
    /// Absolute paths that may be read with all beneath them, in which `*` stands for any text.
    pub readable: Vec<PathBuf>,
}

impl OwnPermissions {
    /// Whether a rule covers this one simple command, as it stands or without what only times it or
    /// joins its output streams.
    pub fn covers_command(&self, command: &str) -> bool {
        let mut words: Vec<_> = command.split_whitespace().collect();
        words.retain(|word| !matches!(*word, "2>&1" | "2>/dev/null" | ">/dev/null"));
        let bare = match words.as_slice() {
            ["timeout", _, rest @ ..] | ["time" | "nice" | "nohup", rest @ ..] | rest => {
                rest.join(" ")
            }
        };
        let covers = |pattern: &String| matches(pattern, command.trim()) || matches(pattern, &bare);
        self.commands.iter().any(covers)
    }

    /// Whether a rule covers this tool, whatever its input.
    pub fn covers_tool(&self, tool: &str) -> bool {
        self.tools.iter().any(|pattern| matches(pattern, tool))
    }

    /// Whether a rule or an added directory covers reading this absolute path.
    pub fn covers_read(&self, path: &Path) -> bool {
        self.readable.iter().any(|pattern| {
            let real = pattern.canonical().unwrap_or_else(|_| pattern.clone());
            let pattern = real.slashed();
            path.ancestors()
                .any(|place| matches(&pattern, &place.slashed()))
        })
    }
}

/// Whether `pattern`, in which `*` stands for any text, matches all of `text`.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, after_star)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = after_star.rsplit_once('*').unwrap_or(("", after_star));
    let Some(mut rest) = text
        .strip_prefix(start)
        .and_then(|rest| rest.strip_suffix(end))
    else {
        return false;
    };
    for piece in middle.split('*') {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    true
}
