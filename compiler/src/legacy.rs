//! What changes for a repository that comes from the Python release 2.2.0.

use std::path::Path;

use globset::{Candidate, Glob, GlobSet};
use scout_policy::{LoadedPolicy, PathClass};
use scout_repo::git::{Git, GitError};
use scout_repo::plan::read_if_present;
use serde_json::Value;

/// Whether 2.2.0 wrote this lock.
pub(crate) fn wrote_lock(lock: &Path) -> bool {
    let text = read_if_present(lock).ok().flatten().unwrap_or_default();
    let lock: Value =
        serde_json::from_str(scout_repo::files::without_bom(&text)).unwrap_or_default();
    let version = lock.get("frontier_scout_version").and_then(Value::as_str);
    version.is_some_and(|version| version.starts_with("2."))
}

/// The tracked files that 2.2.0 took for allowed and that are out of scope now.
pub(crate) fn no_longer_in_scope(
    root: &Path,
    policy: &LoadedPolicy,
) -> Result<Vec<Vec<u8>>, GitError> {
    let readings = policy
        .policy()
        .allowed_file_globs
        .iter()
        .flat_map(|glob| loose_readings(glob));
    let loosely_allowed =
        GlobSet::new(readings.filter_map(|glob| Glob::new(&glob).ok())).unwrap_or_default();
    let tracked = Git::new(root).run(["ls-files", "-z"])?;
    let lost = tracked
        .split(|byte| *byte == 0)
        .filter(|path| !path.is_empty() && policy.scope().classify(path) == PathClass::OutOfScope)
        .filter(|path| loosely_allowed.is_match_candidate(&Candidate::from_bytes(path)));
    Ok(lost.map(<[u8]>::to_vec).collect())
}

/// 2.2.0 tried a glob on every tail of a path, let `*` cross `/`, and took braces for text.
fn loose_readings(glob: &str) -> [String; 2] {
    let glob = glob
        .strip_prefix("**/")
        .unwrap_or(glob)
        .replace("**", "*")
        .replace('{', "[{]")
        .replace('}', "[}]");
    [format!("*/{glob}"), glob]
}
