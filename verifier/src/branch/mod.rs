//! What a branch changes, relative to its base.
//!
//! `base` resolves the base's name, and `worktree` stands uncommitted work in for a commit.

pub(crate) mod base;
mod worktree;

use std::collections::HashSet;
use std::path::Path;

use scout_proto::layout::POLICY_FILE;
use scout_redact::shown;
use scout_repo::Checkout;
use scout_repo::git::{Git, GitError};
pub(crate) use scout_repo::objects::{Blob, Change, TreeEntry};
use scout_sys::PathExt;
use tempfile::TempDir;

use crate::disk;
use crate::finding::{Code, Finding};

pub(crate) struct Branch {
    pub(crate) checkout: Checkout,
    pub(crate) git: Git,
    pub(crate) base: String,
    /// The commit whose policy, approvers and owners apply: the base, or the trunk under a stack.
    pub(crate) trunk: String,
    pub(crate) head: String,
    /// `head`, or a tree that also has the uncommitted work.
    pub(crate) tree: String,
    pub(crate) merge_base: String,
    /// In the order of their paths.
    pub(crate) changes: Vec<Change>,
    _snapshot: Option<TempDir>,
}

/// The commits that only the branch has, and the base's commits from which they spring.
#[derive(Default)]
pub(crate) struct History {
    pub(crate) own: HashSet<String>,
    pub(crate) forks: Vec<String>,
}

impl From<GitError> for Finding {
    fn from(error: GitError) -> Self {
        let code = if matches!(error, GitError::Unparseable) {
            Code::DiffUnparseable
        } else {
            Code::DiffFailed
        };
        Self::new(
            code,
            format!("the changes cannot be listed: {}", shown(error.to_string())),
        )
    }
}

/// The checkout that holds `directory`, unless that would silently pass over a policy nearer to it.
pub(crate) fn checkout_of(directory: &Path) -> Result<Checkout, Finding> {
    let quoted = |path: &Path| shown(path.as_os_str().as_encoded_bytes());
    let opened = directory
        .canonical()
        .and_then(|directory| Ok((Checkout::discover(&directory)?, directory)));
    let unopened = |error| {
        Finding::new(
            Code::DiffFailed,
            format!("cannot open `{}`: {error}", quoted(directory)),
        )
    };
    let (checkout, directory) = opened.map_err(unopened)?;
    let mut below_root = directory
        .ancestors()
        .take_while(|ancestor| *ancestor != checkout.root);
    let Some(nested) =
        below_root.find(|ancestor| ancestor.join(POLICY_FILE).symlink_metadata().is_ok())
    else {
        return Ok(checkout);
    };
    let (nested, root) = (quoted(nested), quoted(&checkout.root));
    let message = format!(
        "`{nested}` has a policy, but only the one at the root applies; give `--repo` the root, \
        `{root}`"
    );
    Err(Finding::new(Code::DiffFailed, message))
}

impl Branch {
    pub(crate) fn open(
        checkout: Checkout,
        base_name: &str,
        with_worktree: bool,
    ) -> Result<Self, Finding> {
        let git = Git::new(&checkout.root);
        let base = base::resolve(&git, base_name)?;
        let head = base::commit_of(&git, "HEAD")?;
        let head = head.ok_or_else(|| {
            Finding::new(
                Code::DiffFailed,
                "`HEAD` has no commit; check out the branch",
            )
        })?;
        let incoming = if with_worktree {
            worktree::incoming_commits(&git, &checkout)?
        } else {
            Vec::new()
        };
        let (merge_base, further_merge_bases) =
            merge_bases(&git, base_name, &base, &head, &incoming)?;

        let snapshot = with_worktree
            .then(|| worktree::snapshot(&git, &checkout))
            .transpose()?;
        let staged = if with_worktree {
            git.diff_index(&merge_base)?
        } else {
            Vec::new()
        };
        let repository = git.clone();
        let (git, tree, _snapshot) = match snapshot {
            Some(snapshot) => (snapshot.git, snapshot.tree, Some(snapshot.scratch)),
            None => (git, head.clone(), None),
        };
        let mut changes = git.diff_trees(&merge_base, &tree)?;
        if !further_merge_bases.is_empty() {
            // A merge starts from all of them, so a path that equals one can still change the base.
            let unlike_base: HashSet<_> = git
                .diff_trees(&base, &tree)?
                .into_iter()
                .map(|it| it.path)
                .collect();
            for other in further_merge_bases {
                add_new_paths(&mut changes, git.diff_trees(&other, &tree)?);
            }
            changes.retain(|change| unlike_base.contains(&change.path));
        }
        add_new_paths(&mut changes, staged);
        if base_name == "HEAD" {
            // Only uncommitted work is in question, and what a merge takes in as it stands was
            // committed before.
            for commit in &incoming {
                let mut unlike = git.diff_trees(commit, &tree)?;
                unlike.extend(repository.diff_index(commit)?);
                let unlike: HashSet<_> = unlike.into_iter().map(|change| change.path).collect();
                changes.retain(|change| unlike.contains(&change.path));
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self {
            checkout,
            git,
            trunk: base.clone(),
            base,
            head,
            tree,
            merge_base,
            changes,
            _snapshot,
        })
    }

    /// The same changes, as one layer of a stack on the branch of this name.
    pub(crate) fn stacked_on(self, trunk_name: &str) -> Result<Self, Finding> {
        let trunk = base::resolve(&self.git, trunk_name)?;
        Ok(Self { trunk, ..self })
    }

    pub(crate) fn change_at(&self, path: &[u8]) -> Option<&Change> {
        self.changes.get(
            self.changes
                .binary_search_by(|change| change.path.as_slice().cmp(path))
                .ok()?,
        )
    }

    /// Whether the checked commit decides what lies at this place on disk: it holds the file, or a
    /// symlink leads there.
    pub(crate) fn supplies(&self, file: &Path) -> Result<bool, GitError> {
        let root = &self.checkout.root;
        if disk::planted_link(root, &std::path::absolute(file)?).is_some() {
            return Ok(true);
        }
        let Ok(file) = file.canonical() else {
            return Ok(false);
        };
        let Some(path) = disk::relative_to(root, &file) else {
            return Ok(false);
        };
        // A directory above the file may be a submodule.
        let top = path.split(|byte| *byte == b'/').next().unwrap_or(path);
        let entries = self.git.entries(&self.head, &[top])?;
        let leads_to_file = |entry: &Vec<u8>| {
            let rest = path.strip_prefix(entry.as_slice());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(b"/"))
        };
        Ok(entries.keys().any(leads_to_file))
    }

    pub(crate) fn history(&self) -> Result<History, GitError> {
        let mut history = History {
            forks: vec![self.merge_base.clone()],
            ..History::default()
        };
        for line in self
            .git
            .text([
                "rev-list",
                "--boundary",
                &self.head,
                "--not",
                &self.base,
                "--",
            ])?
            .lines()
        {
            match line.strip_prefix('-') {
                Some(fork) => history.forks.push(fork.to_owned()),
                None => _ = history.own.insert(line.to_owned()),
            }
        }
        Ok(history)
    }

    /// The paths that the base has changed since the branch last took it in.
    pub(crate) fn moved_on_base(&self) -> Result<HashSet<Vec<u8>>, GitError> {
        Ok(self
            .git
            .diff_trees(&self.merge_base, &self.base)?
            .into_iter()
            .map(|change| change.path)
            .collect())
    }

    pub(crate) fn is_shallow(&self) -> bool {
        base::is_shallow(&self.git)
    }
}

fn add_new_paths(changes: &mut Vec<Change>, mut more: Vec<Change>) {
    if !more.is_empty() {
        let known: HashSet<_> = changes.iter().map(|change| &change.path).collect();
        more.retain(|change| !known.contains(&change.path));
        changes.append(&mut more);
    }
}

/// With `incoming` commits, these are the merge bases that the branch will have once it has merged
/// them.
fn merge_bases(
    git: &Git,
    base_name: &str,
    base: &str,
    head: &str,
    incoming: &[String],
) -> Result<(String, Vec<String>), Finding> {
    let mut arguments = vec!["merge-base", "--all", base, head];
    arguments.extend(incoming.iter().map(String::as_str));
    let found = match git.text(arguments) {
        Err(GitError::Failed { code: Some(1), .. }) => String::new(),
        found => found?,
    };
    let mut found = found.lines().map(str::to_owned);
    let first = found.next();
    let cut_short = first.as_deref() != Some(base) && base::is_shallow(git) && {
        // Where history is cut off on either side, a nearer merge base may lie beyond the cut.
        first.is_none()
            || !git
                .run([
                    "rev-list",
                    "--max-parents=0",
                    &format!("{base}...{head}"),
                    "--",
                ])?
                .is_empty()
    };
    let quoted = shown(base_name);
    let message = match first {
        _ if cut_short => {
            format!(
                "the merge base with `{quoted}` is out of reach; {}",
                base::fetch_advice(git, base_name)
            )
        }
        Some(first) => return Ok((first, found.collect())),
        None => format!("`HEAD` shares no history with `{quoted}`; rebase the branch onto it"),
    };
    Err(Finding::new(Code::DiffFailed, message))
}
