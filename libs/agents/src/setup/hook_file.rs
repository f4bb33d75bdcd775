//! A file of the form `{"version": 1, "hooks": {…}}`, which several agents use and users may share
//! with us.

use std::path::Path;

use scout_proto::layout::HOOK_BINARY;
use scout_repo::FileError;
use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited};
use scout_repo::plan::Change;
use serde_json::{Value, json};

use super::{SharedJson, hook_command};

const VERSION_KEY: &str = "version";

/// Whether a file of any format mentions our hook.
pub(crate) fn names_our_hook(path: &Path) -> bool {
    read_limited(path, MAX_SETTINGS_BYTES)
        .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(HOOK_BINARY))
}

/// The file with exactly these entries as ours.
pub(crate) fn with_hooks(path: &Path, entries: &[(&str, Value)]) -> Result<SharedJson, FileError> {
    let mut file = SharedJson::open(path)?.without_record();
    if file.value().get(VERSION_KEY).is_none() {
        file.set(VERSION_KEY, Some(json!(1)));
    }
    file.set_hooks(entries)?;
    Ok(file)
}

/// The change that takes our entries out, and removes a file that held nothing else.
/// None for a file that has none of them.
pub(crate) fn without_hooks(path: &Path) -> Result<Option<Change>, FileError> {
    if !names_our_hook(path) {
        return Ok(None);
    }
    let mut file = SharedJson::open(path)?.without_record();
    file.remove_hooks()?;
    if *file.value() == json!({VERSION_KEY: 1}) {
        file.set(VERSION_KEY, None);
    }
    Ok(Some(file.into_change()))
}

/// Whether the file has each of these entries, as this release writes it or as an earlier one did.
pub(crate) fn holds(file: &SharedJson, entries: &[(&str, Value)]) -> bool {
    let is_earlier = |found: &Value| {
        SharedJson::is_our_hook(found) && hook_command::has_earlier_lines(&file.value().to_string())
    };
    entries.iter().all(|(event, entry)| {
        let mut hooks = file.hooks_of(event);
        hooks.any(|found| found == entry || is_earlier(found))
    })
}
