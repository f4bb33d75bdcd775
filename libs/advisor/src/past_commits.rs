//! How the repository's recent commits would have fared under a policy.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use scout_policy::{LoadedPolicy, PathClass};
use scout_repo::Checkout;
use scout_repo::git::{Git, GitError};

const RECENT_COMMITS: &str = "--max-count=100";

/// How a policy would have judged the latest commits.
#[derive(Default)]
pub struct Tally {
    /// How many were looked at.
    pub commits: usize,
    /// Those that changed a path out of scope.
    pub out_of_scope: usize,
    /// Those that changed a protected path. A commit may count as both.
    pub protected: usize,
    /// The most frequent come first.
    pub paths: Vec<FailedPath>,
}

/// A path that would have failed past commits.
pub struct FailedPath {
    /// From the root of the repository.
    pub path: Vec<u8>,
    /// Whether it is protected, as against only out of scope.
    pub is_protected: bool,
    /// How many commits changed it.
    pub commits: usize,
}

/// Merges are left out, because the commits that they bring in are counted.
pub fn judge(checkout: &Checkout, policy: &LoadedPolicy) -> Result<Tally, GitError> {
    let git = Git::new(&checkout.root);
    let ids = git.text([
        "rev-list",
        "--no-merges",
        RECENT_COMMITS,
        "--ignore-missing",
        "HEAD",
        "--",
    ])?;
    let diff =
        "diff-tree --stdin --always --root -r -z --name-only --no-renames --ignore-submodules=none";
    let listing =
        git.run_with_input(diff.split(' '), format!("{ids}\n").trim_start().as_bytes())?;

    let mut upcoming = ids.lines().peekable();
    let mut tally = Tally::default();
    let (mut out_of_scope, mut protected) = (BTreeSet::new(), BTreeSet::new());
    let mut paths = BTreeMap::new();
    for field in listing
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty())
    {
        if upcoming.next_if(|id| id.as_bytes() == field).is_some() {
            tally.commits += 1;
            continue;
        }
        let is_protected = match policy.scope().classify(field) {
            PathClass::Allowed(_) => continue,
            PathClass::Protected(_) => true,
            PathClass::OutOfScope => false,
        };
        paths
            .entry(field)
            .or_insert_with(|| FailedPath {
                path: field.to_vec(),
                is_protected,
                commits: 0,
            })
            .commits += 1;
        if is_protected {
            protected.insert(tally.commits);
        } else {
            out_of_scope.insert(tally.commits);
        }
    }
    tally.out_of_scope = out_of_scope.len();
    tally.protected = protected.len();
    tally.paths = paths.into_values().collect();
    tally.paths.sort_by_key(|path| Reverse(path.commits));
    Ok(tally)
}
