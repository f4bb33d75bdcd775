//! Reads what git lists of a working tree: its status, and what the status leaves out.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use scout_repo::Checkout;
use scout_repo::git::Git;
use scout_sys::OsBytes;

/// One line of `git status`. The path of a directory ends with a slash.
pub(super) enum StatusLine<'a> {
    Untracked(&'a [u8]),
    Ignored(&'a [u8]),
    /// A tracked file that differs from the commit.
    Modified(&'a [u8]),
    /// A tracked file that has left the working tree or the index.
    Deleted(&'a [u8]),
    /// A submodule or, in an unfinished merge, any file that is staged or in conflict.
    Tracked {
        path: &'a [u8],
        /// It is staged or in conflict.
        is_in_index: bool,
        /// It is a submodule in which files differ, but not the commit.
        is_dirty_inside_only: bool,
    },
}

pub(super) fn status(root: &Path) -> io::Result<Vec<u8>> {
    const STATUS: &str = "status --porcelain=v2 -z --no-renames --untracked-files=all \
        --ignored=matching --ignore-submodules=none";
    Git::new(root)
        .run(STATUS.split(' '))
        .map_err(io::Error::other)
}

pub(super) fn entries(status: &[u8], is_merging: bool) -> impl Iterator<Item = StatusLine<'_>> {
    status.split(|byte| *byte == 0).filter_map(move |line| {
        let last_of = |fields| line.splitn(fields, |byte| *byte == b' ').last();
        Some(match line {
            [b'?', b' ', path @ ..] => StatusLine::Untracked(path),
            [b'!', b' ', path @ ..] => StatusLine::Ignored(path),
            [b'1', b' ', staged, on_disk, b' ', b'N', ..] if !is_merging || *staged == b'.' => {
                match (staged, on_disk) {
                    (b'D', _) | (_, b'D') => StatusLine::Deleted(last_of(9)?),
                    _ => StatusLine::Modified(last_of(9)?),
                }
            }
            [b'1', b' ', staged, _, b' ', submodule @ ..] => StatusLine::Tracked {
                path: last_of(9)?,
                is_in_index: *staged != b'.',
                is_dirty_inside_only: *staged == b'.'
                    && matches!(submodule, [b'S', b'.', inside @ ..] if !inside.starts_with(b"..")),
            },
            [b'u', b' ', ..] => StatusLine::Tracked {
                path: last_of(11)?,
                is_in_index: true,
                is_dirty_inside_only: false,
            },
            _ => return None,
        })
    })
}

/// What `git status` says nothing of, however it changes.
#[derive(Default)]
pub(super) struct Overlooked {
    /// Files marked `skip-worktree` or `assume-unchanged`.
    pub(super) files: Vec<PathBuf>,
    /// Each `.git` in a directory that has tracked files.
    pub(super) repositories: Vec<PathBuf>,
}

pub(super) fn overlooked(checkout: &Checkout) -> io::Result<Overlooked> {
    let listing = Git::new(&checkout.root)
        .run(["ls-files", "-v", "-z"])
        .map_err(io::Error::other)?;
    let is_sparse = checkout.git_dir.join("info/sparse-checkout").exists();
    let exists = |path: &Path| checkout.root.join(path).symlink_metadata().is_ok();
    let (mut overlooked, mut seen) = (Overlooked::default(), BTreeSet::new());
    let (mut directory, mut is_checked_out) = (Path::new(""), true);
    for line in listing.split(|byte| *byte == 0) {
        let [tag, b' ', path @ ..] = line else {
            continue;
        };
        let path = Path::new(OsStr::from_bytes(path));
        let parent = path.parent().unwrap_or(path);
        if parent.as_os_str() != directory.as_os_str() {
            (directory, is_checked_out) = (parent, !is_sparse || exists(parent));
            let new = parent
                .ancestors()
                .take_while(|it| !it.as_os_str().is_empty() && seen.insert(it.as_os_str()));
            overlooked
                .repositories
                .extend(new.map(|it| it.join(".git")).filter(|it| exists(it)));
        }
        let is_skipped = tag.eq_ignore_ascii_case(&b'S');
        let is_left_out = is_skipped && is_sparse && !(is_checked_out && exists(path));
        if (is_skipped || tag.is_ascii_lowercase()) && !is_left_out {
            overlooked.files.push(path.to_owned());
        }
    }
    Ok(overlooked)
}
