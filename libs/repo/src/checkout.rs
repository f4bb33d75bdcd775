//! Finds a git checkout and reads its state from files, because starting git would cost more than a
//! whole hook call.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use scout_sys::OsBytes;

use crate::GitConfig;
use crate::files::read_limited;

const MAX_POINTER_BYTES: u64 = 8192;

/// A working tree. All of its paths are absolute, with symlinks resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// The top directory of this working tree.
    pub root: PathBuf,
    /// The checkout that owns the daemon and the journal: `root`, unless this is a linked worktree.
    pub main_root: PathBuf,
    /// Holds this working tree's `HEAD`. Outside git it does not exist.
    pub git_dir: PathBuf,
    /// Holds the refs, config and hooks that all worktrees share.
    pub common_dir: PathBuf,
}

impl Checkout {
    /// The nearest checkout that holds `directory`; outside git, the directory itself.
    pub fn discover(directory: &Path) -> io::Result<Self> {
        let directory = scout_sys::files::canonical(directory)?;
        Ok(directory
            .ancestors()
            .find_map(Self::at)
            .unwrap_or_else(|| Self::plain(&directory, directory.join(".git"))))
    }

    /// The checkout that holds `directory`, or the nearest superproject of it, that passes `test`.
    pub fn nearest(directory: &Path, test: impl Fn(&Self) -> bool) -> io::Result<Option<Self>> {
        let mut checkout = Self::discover(directory)?;
        while !test(&checkout) {
            let Some(superproject) = checkout.superproject() else {
                return Ok(None);
            };
            checkout = superproject;
        }
        Ok(Some(checkout))
    }

    fn at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        if dot_git.join("HEAD").symlink_metadata().is_ok() {
            return Some(Self::plain(root, dot_git));
        }
        let git_dir =
            scout_sys::files::canonical(root.join(read_pointer(&dot_git, "gitdir: ")?)).ok()?;
        let Some(common_dir) = read_pointer(&git_dir.join("commondir"), "") else {
            return Some(Self::plain(root, git_dir));
        };
        let common_dir = scout_sys::files::canonical(git_dir.join(common_dir)).ok()?;
        // A bare repository has no main checkout, so its own directory stands in.
        let main_root = common_dir
            .parent()
            .filter(|_| common_dir.ends_with(".git"))
            .unwrap_or(&common_dir)
            .to_owned();
        Some(Self {
            root: root.to_owned(),
            main_root,
            git_dir,
            common_dir,
        })
    }

    fn plain(root: &Path, git_dir: PathBuf) -> Self {
        Self {
            root: root.to_owned(),
            main_root: root.to_owned(),
            common_dir: git_dir.clone(),
            git_dir,
        }
    }

    fn superproject(&self) -> Option<Self> {
        let outer = self.root.ancestors().skip(1).find_map(Self::at)?;
        // `git submodule add` leaves the `.git` directory of an existing clone where it is.
        let is_listed = || GitConfig::submodules(&outer.root).contains(&self.root);
        (self.git_dir.starts_with(outer.git_dir.join("modules")) || is_listed()).then_some(outer)
    }

    /// The roots of the repository's linked worktrees, as git has them on record.
    pub fn linked_worktrees(&self) -> Vec<PathBuf> {
        let records = fs::read_dir(self.common_dir.join("worktrees"))
            .into_iter()
            .flatten()
            .flatten();
        let root_of = |record: PathBuf| {
            let dot_git = record.join(read_pointer(&record.join("gitdir"), "")?);
            scout_sys::files::canonical(dot_git.parent()?).ok()
        };
        records
            .filter_map(|record| root_of(record.path()))
            .collect()
    }

    /// The working tree of this same repository that holds `directory`, or else this one.
    pub fn worktree_holding(&self, directory: &Path) -> Self {
        let mut worktrees = directory
            .ancestors()
            .take_while(|ancestor| *ancestor != self.root)
            .filter_map(Self::at);
        worktrees
            .find(|worktree| worktree.common_dir == self.common_dir)
            .unwrap_or_else(|| self.clone())
    }
}

/// The content of one of git's one-line files, after `prefix`.
pub(crate) fn read_pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let line = read_limited(file, MAX_POINTER_BYTES).ok()?;
    Some(OsStr::from_bytes(line.strip_prefix(prefix.as_bytes())?.trim_ascii_end()).into())
}
