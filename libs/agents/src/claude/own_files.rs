//! What Claude Code itself writes in a working tree, which is no work of the agent's.

use std::fs::Metadata;
use std::path::Path;

use serde_json::{Map, Value};

use crate::claude::places::{LOCAL_SETTINGS_FILE, SETTINGS_FILE};
use scout_repo::files::{self, MAX_SETTINGS_BYTES};

/// The names that the sandbox always keeps commands from creating, in the directory where the
/// session started.
const SANDBOX_NAMES: [&str; 23] = [
    ".bash_profile",
    ".bashrc",
    ".claude/agents",
    ".claude/commands",
    ".claude/hooks",
    ".claude/launch.json",
    ".claude/loop.md",
    ".claude/output-styles",
    ".claude/routines",
    ".claude/scheduled_tasks.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/skills",
    ".claude/workflows",
    ".gitconfig",
    ".gitmodules",
    ".idea",
    ".mcp.json",
    ".profile",
    ".ripgreprc",
    ".vscode",
    ".zprofile",
    ".zshrc",
];

/// The lists under `permissions` that an answer at a prompt adds to.
const SAVED_AT_PROMPTS: [&str; 2] = ["allow", "additionalDirectories"];
/// Entries that open everything, which no prompt offers to save.
const BLANKET_ENTRIES: [&str; 9] = [
    "*",
    "Bash",
    "Bash(*)",
    "Bash(:*)",
    "Bash(*:*)",
    "PowerShell",
    "PowerShell(*)",
    "/",
    "~",
];

/// Whether the file at `path` under `root` is the empty, read-only one that the sandbox mounts over
/// while a command runs.
pub(super) fn is_sandbox_placeholder(root: &Path, path: &Path, metadata: &Metadata) -> bool {
    let is_blank =
        metadata.is_file() && metadata.len() == 0 && scout_sys::files::mode(metadata) == 0o444;
    is_blank
        && (SANDBOX_NAMES.iter().any(|name| path.ends_with(name)) || is_write_denied(root, path))
}

/// Whether the project's settings tell the sandbox to keep commands from writing `path`.
fn is_write_denied(root: &Path, path: &Path) -> bool {
    [SETTINGS_FILE, LOCAL_SETTINGS_FILE].iter().any(|name| {
        let bytes = files::read_limited(&root.join(name), MAX_SETTINGS_BYTES).unwrap_or_default();
        let settings = Value::Object(parse(&bytes).unwrap_or_default());
        let entries = |pointer| {
            let list = settings.pointer(pointer).and_then(Value::as_array);
            list.into_iter().flatten().filter_map(Value::as_str)
        };
        let from_rules = entries("/permissions/deny")
            .filter_map(|rule| rule.strip_prefix("Edit(")?.strip_suffix(')'))
            .map(|pattern| pattern.strip_prefix('/').unwrap_or(pattern));
        entries("/sandbox/filesystem/denyWrite")
            .chain(from_rules)
            .any(|denied| root.join(denied.trim_end_matches("/**")) == root.join(path))
    })
}

/// Whether Claude Code saves the user's "don't ask again" in the file at `path`.
pub(super) fn holds_saved_answers(path: &Path) -> bool {
    path.ends_with(LOCAL_SETTINGS_FILE)
}

/// Whether the file at `path` under `root` is such a file, with nothing else in it.
pub(super) fn holds_only_saved_answers(
    root: &Path,
    path: &Path,
    runs_anything: fn(&str) -> bool,
) -> bool {
    if !holds_saved_answers(path) || root.join(path).is_symlink() {
        return false;
    }
    let contents = files::read_limited(&root.join(path), MAX_SETTINGS_BYTES).unwrap_or_default();
    without_saved_answers(&contents, runs_anything).is_some_and(|rest| rest.is_empty())
}

/// The settings in such a file other than the saved answers. None when it is no JSON object.
pub(super) fn without_saved_answers(
    bytes: &[u8],
    runs_anything: fn(&str) -> bool,
) -> Option<Map<String, Value>> {
    let mut settings = parse(bytes)?;
    if let Some(Value::Object(permissions)) = settings.get_mut("permissions") {
        for key in SAVED_AT_PROMPTS {
            if let Some(Value::Array(entries)) = permissions.get_mut(key) {
                // An entry of another type can make Claude Code drop the file, so it counts.
                entries.retain(|entry| {
                    entry.as_str().is_none_or(|it| {
                        BLANKET_ENTRIES.contains(&it)
                            || key == "allow" && opens_the_shell(it, runs_anything)
                    })
                });
            }
        }
        permissions.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
        if permissions.is_empty() {
            settings.remove("permissions");
        }
    }
    settings.sort_keys();
    settings.values_mut().for_each(Value::sort_all_objects);
    Some(settings)
}

/// Whether a rule has a wildcard after words that can run anything, or within the program's name.
fn opens_the_shell(rule: &str, runs_anything: fn(&str) -> bool) -> bool {
    let command = ["Bash(", "PowerShell("]
        .iter()
        .find_map(|tool| rule.strip_prefix(tool));
    command
        .and_then(|it| it.split_once('*'))
        .is_some_and(|(start, _)| {
            let words = start.trim_end_matches(':').trim();
            words.is_empty() || !start.contains([' ', ':']) || runs_anything(words)
        })
}

fn parse(bytes: &[u8]) -> Option<Map<String, Value>> {
    serde_json::from_str(files::without_bom(str::from_utf8(bytes).ok()?)).ok()
}
