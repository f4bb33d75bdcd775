//! Codex's own rules for the blocked commands. They hold even before the hooks are trusted.
//!
//! Allowed commands get no rule, because Codex runs those outside its sandbox.

use std::fmt::Write;
use std::path::PathBuf;

use scout_repo::FileError;
use scout_repo::plan::{Change, Edit, read_if_present};
use serde_json::json;

const HEADER: &str = "# Written by `frontier-scout compile`. Put your own rules in another file.\n";

/// The change that makes the file forbid these commands. With none, there is no file.
pub(super) fn compile(path: PathBuf, blocked: &[String]) -> Result<Change, FileError> {
    let old = read_if_present(&path)?;
    if blocked.is_empty() {
        let edit = old.map_or(Edit::Keep, |_| Edit::Remove);
        return Ok(Change { path, edit });
    }
    let mut rules = HEADER.to_owned();
    for command in blocked {
        // A JSON list of strings is also a Starlark one.
        let words = json!(command.split_whitespace().collect::<Vec<_>>());
        writeln!(
            rules,
            r#"prefix_rule(pattern={words}, decision="forbidden", justification="Blocked by this repository's policy.")"#
        )
        .ok();
    }
    let old = old.map(|text| text.replace("\r\n", "\n"));
    Ok(Change::from_to(path, old.as_deref(), rules))
}
