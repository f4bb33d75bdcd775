//! Gemini CLI's settings files, which are JSON with comments.

use std::path::Path;

use jsonc_parser::{ParseOptions, parse_to_serde_value};
use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited, without_bom};
use serde_json::Value;

/// The settings in a file. None if it is missing or cannot be read.
pub(super) fn read(file: &Path) -> Option<Value> {
    let bytes = read_limited(file, MAX_SETTINGS_BYTES).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    parse_to_serde_value(without_bom(&text), &ParseOptions::default()).ok()?
}
