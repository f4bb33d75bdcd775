//! The variables that Gemini CLI took from a repository's `.env`. It hands them to hooks, where
//! they could move the guard's socket, state or mirror.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use scout_repo::files::read_limited;

use super::terminal::CI_VARIABLES;

/// Node.js cannot load a longer text.
const MAX_BYTES: u64 = 512 << 20;

/// Gemini CLI never replaces a variable that is set, as these always are.
const ALWAYS_SET: [&str; 2] = ["HOME", "PATH"];

/// The variables of this process whose name and value both stand in that file. The file is not
/// parsed, so that no difference between two parsers can hide a variable.
pub(super) fn supplied_variables() -> Vec<OsString> {
    let bytes = file().and_then(|file| read_limited(&file, MAX_BYTES).ok());
    let Some(text) = bytes.as_deref().map(String::from_utf8_lossy) else {
        return Vec::new();
    };
    let words: HashSet<_> = text
        .split(|next: char| !next.is_ascii_alphanumeric() && next != '_')
        .collect();
    let is_supplied = |name: &str, value: &str| {
        // A line break may be written as an escape.
        let first_line = value.split(['\n', '\r']).next().unwrap_or(value);
        let must_stay = ALWAYS_SET.contains(&name) || CI_VARIABLES.contains(&name);
        !must_stay && words.contains(name) && text.contains(first_line)
    };
    env::vars_os()
        .filter(|(name, value)| is_supplied(&name.to_string_lossy(), &value.to_string_lossy()))
        .map(|(name, _)| name)
        .collect()
}

/// The nearest such file, which is the only one that is loaded. One in the home directory is the
/// user's own.
fn file() -> Option<PathBuf> {
    let home = env::var_os("HOME").unwrap_or_default();
    let start = env::current_dir().ok()?;
    start
        .ancestors()
        .take_while(|directory| *directory != Path::new(&home))
        .flat_map(|directory| [directory.join(".gemini/.env"), directory.join(".env")])
        .find(|file| file.exists())
}
