//! What Gemini CLI makes of a path after the hook has seen it.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::tools::{PATH_FIELDS, REPLACE};
use crate::input::Input;

const NOT_PLAIN: &str = "Gemini CLI would decode this path into one that cannot be foreseen. \
    Give the path without percent escapes.";
const NOT_THERE: &str = "No file has this path, and Gemini CLI would search for another to edit. \
    Give the file's absolute path.";

/// Each path that a file tool may use when the model gives it this one.
pub(super) fn of_file(path: &str, cwd: &Path) -> Vec<String> {
    let path = path.replace('\0', "");
    of_directory(without_mention(&path, cwd))
}

/// The same for a directory, from which no `@` is dropped.
pub(super) fn of_directory(path: &str) -> Vec<String> {
    let mut paths = vec![path.to_owned()];
    paths.extend(decoded(path));
    paths
}

/// Why the call must be sent again, if we cannot tell which file it would touch.
pub(super) fn refusal(tool: &str, input: &Input, cwd: &Path) -> Option<&'static str> {
    let mut paths = PATH_FIELDS.iter().filter_map(|field| input.text(field));
    if paths.any(|path| is_unforeseeable(&path.replace('\0', ""))) {
        return Some(NOT_PLAIN);
    }
    // An empty `old_string` creates the file.
    if tool != REPLACE || input.text("old_string").as_deref() == Some("") {
        return None;
    }
    let path = input.text("file_path")?;
    let used = of_file(&path, cwd).pop()?;
    let is_searched_for = Path::new(&path).is_relative() && !cwd.join(used).exists();
    is_searched_for.then_some(NOT_THERE)
}

/// Gemini CLI drops `..` and decodes in turns, and some tools do so more than once.
fn is_unforeseeable(path: &str) -> bool {
    decoded(path).is_some_and(|once| path.contains("..") || decoded(&once).is_some())
}

/// The path with its percent escapes decoded, if it has any.
fn decoded(path: &str) -> Option<String> {
    let decoded = percent_decode_str(path).decode_utf8().ok()?;
    (decoded != path).then(|| decoded.into_owned())
}

/// The path without a leading `@`, unless that belongs to a name on the disk.
fn without_mention<'a>(path: &'a str, cwd: &Path) -> &'a str {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let Some(rest) = path.strip_prefix('@') else {
        return path;
    };
    let first_name = path.split(SEPARATORS).next().unwrap_or(path);
    let is_literal =
        cwd.join(path).exists() || (first_name != "@" && cwd.join(first_name).exists());
    let stripped = rest.trim_start_matches(SEPARATORS);
    if is_literal || stripped.is_empty() {
        path
    } else {
        stripped
    }
}
