//! The branches that a starter protects.

use std::path::Path;

use scout_repo::git::Git;

const USUAL_DEFAULTS: [&str; 4] = ["main", "master", "trunk", "develop"];

/// The default branch and the release branches. Only the remote knows its default for sure,
/// so every branch with a usual name for one counts too.
pub(super) fn protected(root: &Path) -> Vec<String> {
    let git = Git::new(root);
    let format = "--format=%(refname) %(symref)";
    let listed = git.text(["for-each-ref", format, "refs/heads", "refs/remotes/origin"]);
    // Where git cannot say, which the scan warns of, any of the usual names may be the default.
    let refs = listed.as_deref().unwrap_or_default();
    let mut branches = if listed.is_ok() {
        Vec::new()
    } else {
        USUAL_DEFAULTS.to_vec()
    };
    for (name, target) in refs
        .lines()
        .map(|line| line.split_once(' ').unwrap_or((line, "")))
    {
        if name == "refs/remotes/origin/HEAD" {
            branches.extend(branch_of(target));
        } else {
            branches.extend(branch_of(name).filter(|branch| USUAL_DEFAULTS.contains(branch)));
        }
    }
    if branches.is_empty() {
        branches.extend(["main", "master"]);
    }
    branches.sort_unstable();
    branches.dedup();
    let globs = branches.into_iter().map(super::literal);
    globs.chain(["release/*".to_owned()]).collect()
}

fn branch_of(name: &str) -> Option<&str> {
    name.strip_prefix("refs/heads/")
        .or_else(|| name.strip_prefix("refs/remotes/origin/"))
}
