//! The plugin's file, which is ours alone and the same in every repository.

use std::path::PathBuf;

use scout_proto::Agent;
use scout_repo::FileError;
use scout_repo::files::without_bom;
use scout_repo::plan::{Change, Edit, read_if_present};
use serde_json::Value;

use crate::setup::hook_command::{self, TIMEOUT_SECONDS, WhenMissing};

const TEMPLATE: &str = include_str!("plugin.js");
const SIGNATURE: &str = "// Written by Frontier Scout.";

/// The plugin throws what a failed hook printed on standard error.
const WHEN_MISSING: WhenMissing = WhenMissing {
    refusal: None,
    warning: Some(r#"{"notice":"%s"}"#),
    no_opinion: None,
    drops_stderr: false,
    fills_in_variables: false,
};

/// The shell line that the plugin runs before each call.
pub(super) fn gating_command() -> String {
    hook_command::gating(Agent::OpenCode, WHEN_MISSING)
}

/// The plugin's source, as this release writes it.
pub(super) fn source() -> String {
    let quoted = |line: String| Value::from(line).to_string();
    TEMPLATE
        .replace("__GATING__", &quoted(gating_command()))
        .replace(
            "__NEVER_BLOCKING__",
            &quoted(hook_command::never_blocking(Agent::OpenCode)),
        )
        .replace("__TIME_LIMIT_MS__", &(TIMEOUT_SECONDS * 1000).to_string())
}

/// Whether this text is that source, whatever git or an editor did to its line ends.
fn is_current(text: &str) -> bool {
    without_bom(text).lines().eq(source().lines())
}

/// Whether this text is the plugin of this release, or of an earlier one.
pub(super) fn is_of_some_release(text: &str) -> bool {
    is_current(text) || text.contains(SIGNATURE) && hook_command::has_earlier_lines(text)
}

/// The change that puts the plugin at `path`. Someone else's file there is an error.
pub(super) fn write(path: PathBuf) -> Result<Change, FileError> {
    let edit = match read_if_present(&path)? {
        Some(text) if is_current(&text) => Edit::Keep,
        Some(text) if !text.contains(SIGNATURE) && !text.trim().is_empty() => {
            let fault = "is not Frontier Scout's plugin, and needs another name".to_owned();
            return Err(FileError::Unusable { path, fault });
        }
        _ => Edit::Write(source()),
    };
    Ok(Change { path, edit })
}

/// The change that removes the file at `path`, if it is our plugin.
pub(super) fn remove(path: PathBuf) -> Result<Change, FileError> {
    let is_ours = read_if_present(&path)?.is_some_and(|text| text.contains(SIGNATURE));
    let edit = if is_ours { Edit::Remove } else { Edit::Keep };
    Ok(Change { path, edit })
}
