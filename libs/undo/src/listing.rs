//! What git says of a working tree's files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use scout_repo::GitConfig;
use scout_repo::git::Git;
use scout_repo::losses::{Discard, Extent};

use crate::limits::GIT_TIMEOUT;
use crate::store::path_of;

const STATUS: &str = "status --porcelain -z --no-renames --ignore-submodules=none";

/// One line of `git status`.
pub(crate) struct Listed {
    /// It is a directory for a submodule, a nested repository, or one that is ignored whole.
    pub path: PathBuf,
    /// Git's letters for the index and for the working tree.
    letters: [u8; 2],
}

impl Listed {
    pub(crate) fn is_ignored(&self) -> bool {
        self.letters == *b"!!"
    }

    pub(crate) fn is_tracked(&self) -> bool {
        !matches!(&self.letters, b"!!" | b"??")
    }

    /// Whether the index holds contents that the last commit lacks.
    pub(crate) fn has_staged_contents(&self) -> bool {
        matches!(
            self.letters,
            [b'A' | b'M' | b'T', b' ' | b'M' | b'T' | b'D']
        )
    }

    fn is_within(&self, extent: Extent) -> bool {
        let [index, working_tree] = self.letters;
        match extent {
            Extent::Unstaged => self.is_tracked() && working_tree != b' ',
            Extent::Uncommitted | Extent::Rebase => self.is_tracked(),
            Extent::Anything => true,
            Extent::Merge => self.is_tracked() && index != b' ',
            Extent::Untracked | Extent::UntrackedAndIgnored => !self.is_tracked(),
        }
    }
}

pub(crate) fn git_in(directory: &Path) -> Git {
    Git::new(directory).with_timeout(GIT_TIMEOUT)
}

/// The changed, untracked and ignored files of a working tree and of its changed submodules.
pub(crate) fn working_tree(root: &Path) -> io::Result<Vec<Listed>> {
    let mut listed = status(root, root, "-uall --ignored=matching", &[])?;
    for submodule in GitConfig::submodules(root) {
        if listed.iter().any(|it| it.path == submodule) && submodule.join(".git").exists() {
            listed.extend(working_tree(&submodule)?);
        }
    }
    Ok(listed)
}

/// The files whose changes a discard throws away.
pub(crate) fn reached_by(discard: &Discard, root: &Path) -> io::Result<Vec<Listed>> {
    let options = match discard.extent {
        Extent::Anything => "-uall --ignored=traditional",
        Extent::Untracked => "-uall",
        Extent::UntrackedAndIgnored => "-uall --ignored=matching",
        _ => "-uno",
    };
    let mut listed = status(&discard.directory, root, options, &discard.pathspecs)?;
    listed.retain(|it| it.is_within(discard.extent));
    Ok(listed)
}

/// The files that a revision has and the present commit lacks. A word that is no revision, here or
/// on `origin`, adds none.
pub(crate) fn added_by(revision: &str, root: &Path) -> Vec<PathBuf> {
    let added = |revision: &str| {
        let words =
            "diff-tree -r -z --name-only --no-renames --diff-filter=A --end-of-options HEAD";
        git_in(root).run(words.split(' ').chain([revision, "--"]))
    };
    let names = added(revision).or_else(|_| added(&format!("origin/{revision}")));
    let names = names.unwrap_or_default();
    let names = names
        .split(|byte| *byte == 0)
        .filter(|name| !name.is_empty());
    names.map(|name| root.join(path_of(name))).collect()
}

/// The tracked files that are as the last commit has them, from the root.
pub(crate) fn clean_files(root: &Path) -> HashSet<PathBuf> {
    let run = |words: &str| git_in(root).run(words.split(' ')).ok();
    let names = |output: &[u8], prefix: &[u8]| {
        let lines = output.split(|byte| *byte == 0);
        let names = lines.filter_map(|line| line.strip_prefix(prefix));
        names.map(|name| path_of(name).to_owned()).collect()
    };
    let listings = run("ls-files -v -z").zip(run("diff --name-only -z --no-renames HEAD --"));
    listings.map_or_else(Default::default, |(tracked, changed)| {
        // Any other tag means that git was told not to look at the file.
        let tracked: HashSet<_> = names(&tracked, b"H ");
        &tracked - &names(&changed, b"")
    })
}

fn status(
    directory: &Path,
    root: &Path,
    options: &str,
    pathspecs: &[String],
) -> io::Result<Vec<Listed>> {
    let words = STATUS.split(' ').chain(options.split(' ')).chain(["--"]);
    let output = git_in(directory)
        .run(words.chain(pathspecs.iter().map(String::as_str)))
        .map_err(io::Error::other)?;
    let parse = |line: &[u8]| match line {
        [index, working_tree, b' ', name @ ..] => Some(Listed {
            path: root.join(path_of(name.strip_suffix(b"/").unwrap_or(name))),
            letters: [*index, *working_tree],
        }),
        _ => None,
    };
    Ok(output.split(|byte| *byte == 0).filter_map(parse).collect())
}
