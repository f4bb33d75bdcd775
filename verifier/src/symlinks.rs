//! Warns about changed symlinks that lead where their own path does not show.

use std::collections::{HashMap, HashSet};

use scout_policy::{Effective, PathClass};
use scout_redact::shown;
use scout_repo::git::GitError;

use crate::branch::{Branch, TreeEntry};
use crate::finding::{Code, Finding};

/// The limit of Linux.
const MAX_TARGET_BYTES: u64 = 4096;
/// In all the targets on one link's way. It ends circles, and keeps a branch from stalling the job.
const MAX_NAMES: usize = 256;

enum End {
    Inside(Vec<u8>),
    Outside,
    Unknown,
}

pub(crate) fn check(branch: &Branch, policy: &Effective) -> Result<Vec<Finding>, GitError> {
    let changed: Vec<_> = branch
        .changes
        .iter()
        .filter(|it| it.new.as_ref().is_some_and(TreeEntry::is_symlink))
        .collect();
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let entries = branch.git.entries(&branch.tree, &[])?;
    let links = entries.iter().filter(|(_, entry)| entry.is_symlink());
    let (paths, ids): (Vec<_>, Vec<_>) = links
        .map(|(path, entry)| (path.as_slice(), entry.id.as_str()))
        .unzip();
    let blobs = branch.git.blobs(&ids, MAX_TARGET_BYTES)?;
    let targets: HashMap<_, _> = paths
        .into_iter()
        .zip(blobs)
        .filter_map(|(at, it)| Some((at, it.bytes()?)))
        .collect();

    let is_protected =
        |path: &[u8]| matches!(policy.scope().classify(path), PathClass::Protected(_));
    let mut holding_protected = HashSet::new();
    for path in entries.keys().filter(|path| is_protected(path)) {
        _ = directories(path).all(|directory| holding_protected.insert(directory));
    }
    let warning = |path: &[u8]| {
        let target = shown(targets.get(path)?);
        let (code, place) = match follow(path, &targets) {
            End::Outside => (Code::SymlinkOutside, "outside the repository"),
            End::Unknown => (Code::SymlinkOutside, "too tangled to follow"),
            End::Inside(end)
                if is_protected(&end) || policy.scope().protecting_contents(&end).is_some() =>
            {
                (Code::SymlinkProtected, "a protected path")
            }
            End::Inside(end) if holding_protected.contains(end.as_slice()) => (
                Code::SymlinkProtected,
                "a directory that holds protected paths",
            ),
            End::Inside(_) => return None,
        };
        Some(Finding::at(
            code,
            path,
            format_args!("a symlink to `{target}`, which is {place}"),
        ))
    };
    Ok(changed
        .into_iter()
        .filter_map(|change| warning(&change.path))
        .collect())
}

/// Each directory above a path, from the nearest to the root.
fn directories(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    let slashes = path
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, byte)| **byte == b'/')
        .map(|(at, _)| at);
    slashes.chain([0]).filter_map(|end| path.get(..end))
}

/// Resolves a path as the kernel would in a checkout of the tree.
fn follow(path: &[u8], targets: &HashMap<&[u8], Vec<u8>>) -> End {
    let is_slash = |byte: &u8| *byte == b'/';
    let mut ahead: Vec<_> = path.rsplit(is_slash).collect();
    let (mut here, mut parents, mut names) = (Vec::new(), Vec::new(), 0);
    while let Some(name) = ahead.pop() {
        match name {
            b"" | b"." => {}
            b".." => match parents.pop() {
                Some(length) => here.truncate(length),
                None => return End::Outside,
            },
            _ => {
                let parent = here.len();
                here.extend(b"/".iter().filter(|_| parent > 0).chain(name));
                match targets.get(here.as_slice()) {
                    None => parents.push(parent),
                    Some(target) if target.starts_with(b"/") => return End::Outside,
                    Some(target) => {
                        names += target.split(is_slash).count();
                        if names > MAX_NAMES {
                            return End::Unknown;
                        }
                        here.truncate(parent);
                        ahead.extend(target.rsplit(is_slash));
                    }
                }
            }
        }
    }
    End::Inside(here)
}
