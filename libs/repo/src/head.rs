//! The branch and commit of a checkout, read from git's files.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use crate::Checkout;
use crate::checkout::read_pointer;
use crate::reftable;

/// What the `HEAD` file says where refs are kept in reftables.
const REFTABLE_STUB: &str = "refs/heads/.invalid";

/// What is checked out.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Head {
    /// None when detached.
    pub branch: Option<String>,
    /// None before the first commit.
    pub commit: Option<String>,
}

impl Checkout {
    /// The branch and commit that are checked out. Empty outside git.
    pub fn head(&self) -> Head {
        let read = |path: PathBuf| read_pointer(&path, "")?.into_os_string().into_string().ok();
        let as_commit = |id: String| {
            id.bytes()
                .all(|byte| byte.is_ascii_hexdigit())
                .then_some(id)
        };
        let Some(head) = read(self.git_dir.join("HEAD")) else {
            return Head::default();
        };
        match head.strip_prefix("ref: ") {
            Some(REFTABLE_STUB) => self.head_in_reftables(),
            Some(name) => Head {
                branch: branch_of(name),
                commit: read(self.common_dir.join(name))
                    .or_else(|| self.packed_ref(name))
                    .and_then(as_commit),
            },
            None => Head {
                branch: None,
                commit: as_commit(head),
            },
        }
    }

    /// The same, except that during a rebase the branch is the one that is being rebased.
    pub fn head_for_receipts(&self) -> Head {
        let head = self.head();
        let being_rebased = || {
            let mut states = ["rebase-merge", "rebase-apply"].into_iter();
            let name =
                states.find_map(|it| read_pointer(&self.git_dir.join(it).join("head-name"), ""))?;
            branch_of(name.to_str()?)
        };
        Head {
            branch: head.branch.or_else(being_rebased),
            ..head
        }
    }

    /// The files that [`head`](Self::head) reads on this branch, unless git has packed its ref.
    pub fn files_of_head(&self, branch: &str) -> [PathBuf; 2] {
        let own_file = self.common_dir.join("refs/heads").join(branch);
        [self.git_dir.join("HEAD"), own_file]
    }

    /// Whether there is a local branch of this name, and it is no alias of another.
    pub fn has_branch(&self, branch: &str) -> bool {
        self.has_ref(&format!("refs/heads/{branch}")) && !self.is_branch_alias(branch)
    }

    /// Whether there is a tag of this name.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.has_ref(&format!("refs/tags/{tag}"))
    }

    fn has_ref(&self, name: &str) -> bool {
        self.common_dir.join(name).is_file()
            || self.packed_ref(name).is_some()
            || reftable::commit(self, name).is_ok_and(|found| found.is_some())
    }

    /// Whether the branch is a symbolic ref, as an old `master` may be for `main`. One that git
    /// cannot tell us about counts as one.
    pub fn is_branch_alias(&self, branch: &str) -> bool {
        let name = format!("refs/heads/{branch}");
        read_pointer(&self.common_dir.join(&name), "ref: ").is_some()
            || !matches!(reftable::target(self, &name), Ok(None))
    }

    fn head_in_reftables(&self) -> Head {
        let target = reftable::target(self, "HEAD").ok().flatten();
        Head {
            branch: target.as_deref().and_then(branch_of),
            commit: reftable::commit(self, "HEAD").ok().flatten(),
        }
    }

    fn packed_ref(&self, name: &str) -> Option<String> {
        let lines = BufReader::new(File::open(self.common_dir.join("packed-refs")).ok()?).lines();
        // Branches sort first, so the remotes and tags of a large repository need not be read.
        lines
            .map_while(Result::ok)
            .take_while(|line| !line.contains(" refs/remotes/") && !line.contains(" refs/tags/"))
            .find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
    }
}

fn branch_of(name: &str) -> Option<String> {
    name.strip_prefix("refs/heads/").map(str::to_owned)
}
