//! Which paths a suggested glob may open.

use std::env;
use std::path::Path;

use scout_redact::is_secret_name;
use scout_sys::PathExt;

use super::candidates::{READABLE, has};

/// Directories at the top of the disk that hold credentials under any name, or lead to every home.
const PRIVATE_AT_TOP: &str = "dev etc library private proc root run sys system var";
/// Directories that do so in a home.
const PRIVATE_IN_HOME: &str = "appdata library snap";
const SECRET_DIRECTORIES: &str =
    "certs credential credentials creds keys passwords secret secrets tokens vault";
/// Each directory in one of these is a home, wherever it is mounted.
const HOLDS_HOMES: &str = "home homes users";
/// Each directory in one of these is a whole disk.
const HOLDS_DISKS: &str = "mnt volumes";

/// Whether a glob for this key of the policy opens nothing private, and no more than a part of a
/// project.
pub(super) fn may_open(key: &str, glob: &str) -> bool {
    let names: Vec<_> = glob.split('/').collect();
    // A path with no wildcard counts too: it may name a directory that is absent only for now.
    let fixed: Vec<_> = names
        .iter()
        .copied()
        .take_while(|name| !name.contains('*'))
        .collect();
    let is_too_wide = fixed.len() <= top(key, &names);
    // Hidden files configure tools, which then act on them.
    let is_hidden = names.iter().any(|name| name.starts_with('.'));
    let is_secret = is_secret_name(glob.trim_end_matches("/**"))
        || names.iter().any(|name| is_one_of(SECRET_DIRECTORIES, name));
    let is_private =
        key == READABLE && (is_private_place(&names) || holds_own_home(&fixed.join("/")));
    !(is_too_wide || is_hidden || is_secret || is_private)
}

/// How many of a path's first names spell a place that is never opened whole: the repository's
/// root, a home, a disk or a directory at its top. An absolute path's first name is empty.
pub(super) fn top(key: &str, names: &[&str]) -> usize {
    match names {
        ["", first, ..] if key == READABLE => {
            let disk = if is_one_of(HOLDS_DISKS, first) { 3 } else { 2 };
            home_length(names).unwrap_or(disk)
        }
        ["" | "~", ..] => 1,
        _ => 0,
    }
}

/// How many of a path's first names spell someone's home.
fn home_length(names: &[&str]) -> Option<usize> {
    if names.first() == Some(&"~") {
        return Some(1);
    }
    let holder = names
        .iter()
        .rposition(|name| is_one_of(HOLDS_HOMES, name))?;
    Some(holder + 2)
}

fn is_private_place(names: &[&str]) -> bool {
    let in_home = home_length(names).and_then(|length| names.get(length));
    matches!(names, ["", first, ..] if is_one_of(PRIVATE_AT_TOP, first))
        || in_home.is_some_and(|name| is_one_of(PRIVATE_IN_HOME, name))
}

/// The user's own home can be anywhere.
fn holds_own_home(directory: &str) -> bool {
    let home = env::home_dir().unwrap_or_default();
    let real_home = home.canonical().unwrap_or_default();
    [home, real_home]
        .iter()
        .any(|home| Path::new(&globset::escape(&home.to_string_lossy())).starts_with(directory))
}

fn is_one_of(list: &str, name: &str) -> bool {
    has(list, &name.to_lowercase())
}
