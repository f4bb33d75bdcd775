//! Which files that git ignores are looked at. Protected globs match at any depth, so the files
//! that tools leave behind would drown those that matter.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use scout_policy::{Effective, PathClass, Scope};
use scout_redact::is_secret_name;
use scout_sys::OsBytes;

use super::survey::is_not_the_projects;

/// The most entries looked at in all the ignored directories that are not themselves protected.
const MAX_SEARCHED: usize = 10_000;

/// Directories of dependencies, caches and build output.
const TOOL_DIRECTORIES: &str = ".cache .dart_tool .gradle .mypy_cache .next .nuxt .pytest_cache \
    .ruff_cache .svelte-kit .terraform .tox .turbo .venv Pods __pycache__ _build bower_components \
    build coverage deps dist node_modules obj out target vendor venv";
/// By these files, a directory of any name says that it is a tool's.
const TOOL_MARKERS: [&str; 3] = ["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"];
const BUILD_ENDINGS: [&str; 6] = [".DS_Store", ".class", ".log", ".o", ".pyc", ".swp"];

/// Whether a tool made this ignored file or directory.
pub(super) fn is_build_output(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    let is_tools = |part: &std::ffi::OsStr| TOOL_DIRECTORIES.split(' ').any(|name| part == name);
    Scope::always_protected(bytes).is_none()
        && (BUILD_ENDINGS
            .iter()
            .any(|it| bytes.ends_with(it.as_bytes()))
            || path.iter().any(is_tools))
}

/// The protected files in these ignored directories, shallow ones first. In a tool's directory
/// those are only what a glob spells a way to, and the secrets and settings at its top.
pub(super) fn protected_files_in(
    root: &Path,
    directories: Vec<PathBuf>,
    policy: &Effective,
) -> Vec<PathBuf> {
    let globs = policy.policy().protected_file_globs.iter();
    let spelt: Vec<_> = globs
        .filter_map(|glob| fixed_start(glob))
        .filter(|start| directories.iter().any(|it| start.starts_with(it)))
        .collect();
    let is_spelt = |path: &Path| {
        spelt
            .iter()
            .any(|it| path.starts_with(it) || it.starts_with(path))
    };
    let (mut found, mut pending, mut budget) =
        (Vec::new(), VecDeque::from(directories), MAX_SEARCHED);
    while let Some(directory) = pending.pop_front().filter(|_| budget > 0) {
        let place = root.join(&directory);
        if is_not_the_projects(&directory) || place.join(".git").exists() {
            continue;
        }
        let is_tools =
            is_build_output(&directory) || TOOL_MARKERS.iter().any(|it| place.join(it).exists());
        for entry in fs::read_dir(place)
            .into_iter()
            .flatten()
            .flatten()
            .take(budget)
        {
            budget -= 1;
            let path = directory.join(entry.file_name());
            let counts = is_spelt(&path) || !is_tools && !is_build_output(&path);
            let bytes = path.as_os_str().as_bytes();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.extend(counts.then_some(path));
            } else if (counts || is_secret_name(&path) || Scope::always_protected(bytes).is_some())
                && matches!(policy.scope().classify(bytes), PathClass::Protected(_))
            {
                found.push(path);
            }
        }
    }
    found
}

/// The part of a glob's path before its first wildcard, if that leads into a directory.
fn fixed_start(glob: &str) -> Option<PathBuf> {
    let names = glob.trim_start_matches('/').split('/');
    let start: PathBuf = names
        .take_while(|name| !name.contains(['*', '?', '[', '{']))
        .collect();
    (glob.contains('/') && !start.as_os_str().is_empty()).then_some(start)
}
