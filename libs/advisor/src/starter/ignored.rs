//! The directories that git ignores: those that the agent may delete whole, and those that it may
//! write in.

use std::collections::BTreeSet;

use scout_repo::git::Git;

use crate::scan::Scan;
use crate::scan::tree::split;

/// What a build, a test run or a package manager makes again.
#[rustfmt::skip]
const REBUILT: &[&str] = &[
    ".astro", ".build", ".gradle", ".mypy_cache", ".next", ".nuxt", ".pytest_cache", ".ruff_cache", ".svelte-kit",
    ".tox", ".turbo", ".venv", "DerivedData", "__pycache__", "_build", "build", "coverage", "deps", "dist", "htmlcov",
    "node_modules", "obj", "out", "target", "test-results", "venv",
];
/// Elsewhere, a directory with one of these names may hold someone's work.
const COMMON_WORDS: &[&str] = &["build", "coverage", "deps", "dist", "obj", "out", "target"];
/// Where scratch files and a build's own output go. None holds dependencies, whose code is run
/// unseen.
#[rustfmt::skip]
const SCRATCH: &[&str] = &[
    ".scratch", ".temp", ".tmp", "build", "coverage", "dist", "htmlcov", "log", "logs", "out", "output", "scratch",
    "target", "temp", "test-results", "tmp",
];
/// More directories than this with one name share a glob.
const MAX_NAMED: usize = 3;

/// The temp directory, and those build directories beside a manifest that git ignores. They need
/// not exist yet.
pub(super) fn disposable_globs(scan: &Scan) -> Vec<String> {
    let mut places = scan.commands.project_directories.clone();
    places.insert(String::new());
    let ignored = ignored_directories(scan, &places, REBUILT);
    let mut globs = Vec::new();
    for name in REBUILT {
        let paths: Vec<_> = ignored
            .iter()
            .filter(|path| split(path).1 == *name)
            .collect();
        let is_source_elsewhere = || {
            scan.tree
                .directories
                .iter()
                .any(|path| split(path).1 == *name)
        };
        if paths.is_empty() {
            continue;
        }
        let are_few = paths.len() <= MAX_NAMED;
        if !COMMON_WORDS.contains(name) || !are_few && !is_source_elsewhere() {
            globs.push(format!("**/{name}/**"));
            continue;
        }
        for path in paths {
            if are_few || scan.tree.root().join(path).is_dir() {
                globs.push(format!("/{}/**", super::literal(path)));
            }
        }
    }
    globs.push("$TMPDIR/**".to_owned());
    globs
}

/// The scratch and build directories at the root that git ignores. Those further down lie in a
/// directory that is in scope anyway.
pub(super) fn scratch_globs(scan: &Scan) -> Vec<String> {
    let mut ignored = ignored_directories(scan, &[String::new()].into(), SCRATCH);
    ignored.retain(|name| {
        let is_environment = scan.tree.root().join(name).join("pyvenv.cfg").exists();
        !is_environment && !scan.tree.directories.contains(name)
    });
    ignored.iter().map(|name| format!("{name}/**")).collect()
}

/// The directories with one of these names, in one of these places, that git ignores.
fn ignored_directories(scan: &Scan, places: &BTreeSet<String>, names: &[&str]) -> BTreeSet<String> {
    // Asking about a file inside matches `dist/` in a `.gitignore` even before there is such a
    // directory.
    let samples: String = (places.iter())
        .flat_map(|place| names.iter().map(move |name| format!("{place}{name}")))
        .filter(|path| !scan.tree.root().join(path).is_symlink())
        .map(|path| format!("./{path}/file\0"))
        .collect();
    // Git fails when it ignores none of them. The scan warns of any other failure, which frees
    // nothing.
    let ignored = Git::new(scan.tree.root())
        .run_with_input(
            ["check-ignore", "--no-index", "--stdin", "-z"],
            samples.as_bytes(),
        )
        .unwrap_or_default();
    String::from_utf8_lossy(&ignored)
        .split('\0')
        .filter_map(|sample| sample.strip_prefix("./")?.strip_suffix("/file"))
        .map(str::to_owned)
        .collect()
}
