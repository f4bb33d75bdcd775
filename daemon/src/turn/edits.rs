//! The versions of files that git holds, and the edits that lead from one to another.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use scout_repo::git::Git;
use scout_sys::OsBytes;

use super::name::{is_literal, name_of};

/// Keeps a command line well under the system's limit.
const PATHS_PER_COMMAND: usize = 200;

/// A file's mode and contents, as git names them. None stands for a file that is absent.
pub(super) type Version = Option<Blob>;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Blob {
    mode: String,
    pub(super) id: String,
}

pub(super) struct Edit {
    pub(super) name: String,
    pub(super) path: PathBuf,
    old: Version,
    pub(super) new: Version,
}

/// Edits by the name of their file.
#[derive(Default)]
pub(super) struct Edits(pub(super) BTreeMap<String, Vec<Edit>>);

impl Edits {
    /// Each line of `pairs` names a commit, and then the one to compare it with if that is not its
    /// parent.
    pub(super) fn of(git: &Git, pairs: &str) -> io::Result<Self> {
        const DIFF: &str = "diff-tree --stdin --root -r -z --raw --no-abbrev --no-commit-id \
            --no-renames --ignore-submodules=none";
        let mut edits = Self::default();
        if pairs.is_empty() {
            return Ok(edits);
        }
        let listing = git
            .run_with_input(DIFF.split(' '), pairs.as_bytes())
            .map_err(io::Error::other)?;
        let mut fields = listing.split(|byte| *byte == 0);
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let header = String::from_utf8_lossy(header);
            let words: Vec<_> = header.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, _] = words[..] else {
                return Err(io::Error::other(
                    "git's diff is not in the form that was asked for",
                ));
            };
            let (name, old, new) = (
                name_of(path),
                version(old_mode, old_id),
                version(new_mode, new_id),
            );
            edits.0.entry(name.clone()).or_default().push(Edit {
                name,
                path: OsStr::from_bytes(path).into(),
                old,
                new,
            });
        }
        Ok(edits)
    }

    /// What `theirs` has changed since it parted from `ours`.
    pub(super) fn since_parting(git: &Git, ours: &str, theirs: &str) -> io::Result<Self> {
        match git.text(["merge-base", ours, theirs]) {
            Ok(base) => Self::of(git, &format!("{theirs} {base}\n")),
            Err(_) => Self::of(git, &format!("{theirs} {ours}\n")),
        }
    }

    /// The versions that these edits give a file.
    pub(super) fn results(&self, name: &str) -> impl Iterator<Item = &Version> {
        self.0.get(name).into_iter().flatten().map(|edit| &edit.new)
    }

    /// Drops each edit that only repeats one of `incoming`, even on top of other changes to the
    /// same file.
    pub(super) fn drop_repeats_of(&mut self, incoming: &Self, git: &Git) {
        self.retain(|edit| {
            let mut theirs = incoming.0.get(&edit.name).into_iter().flatten();
            let is_same_result = theirs.clone().any(|theirs| theirs.new == edit.new);
            !(is_same_result || theirs.any(|theirs| edit.has_the_lines_of(theirs, git)))
        });
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Edit) -> bool) {
        self.0.retain(|_, edits| {
            edits.retain(&keep);
            !edits.is_empty()
        });
    }
}

impl Edit {
    fn has_the_lines_of(&self, other: &Self, git: &Git) -> bool {
        let mode = |version: &Version| version.as_ref().map(|blob| blob.mode.clone());
        let is_mode_explained = [&self.old, &other.new].map(mode).contains(&mode(&self.new));
        is_mode_explained
            && self
                .lines(git)
                .is_some_and(|ours| Some(ours) == other.lines(git))
    }

    /// The lines that are added and removed, without their places.
    fn lines(&self, git: &Git) -> Option<Vec<Vec<u8>>> {
        const DIFF: &str = "diff --no-ext-diff --no-textconv --no-color --text --unified=0";
        let blobs = [&self.old.as_ref()?.id, &self.new.as_ref()?.id].map(String::as_str);
        let patch = git.run(DIFF.split(' ').chain(blobs)).ok()?;
        let hunks = patch
            .split(|byte| *byte == b'\n')
            .skip_while(|line| !line.starts_with(b"@@"));
        let changed = hunks.filter(|line| line.starts_with(b"+") || line.starts_with(b"-"));
        Some(changed.map(<[u8]>::to_vec).collect())
    }
}

fn version(mode: &str, id: &str) -> Version {
    (mode != "000000").then(|| Blob {
        mode: mode.to_owned(),
        id: id.to_owned(),
    })
}

/// The version that a commit or tree has of each file. A name that is not literal gets no answer.
pub(super) fn versions_in(
    git: &Git,
    tree: &str,
    names: &[&str],
) -> io::Result<HashMap<String, Version>> {
    let names: Vec<_> = names
        .iter()
        .copied()
        .filter(|name| is_literal(name))
        .collect();
    let mut versions: HashMap<_, _> = names
        .iter()
        .map(|name| ((*name).to_owned(), None))
        .collect();
    for batch in names.chunks(PATHS_PER_COMMAND) {
        let command = ["--literal-pathspecs", "ls-tree", "-r", "-z", tree, "--"];
        let listing = git
            .run(command.iter().chain(batch))
            .map_err(io::Error::other)?;
        for line in String::from_utf8_lossy(&listing).split('\0') {
            if let Some((header, name)) = line.split_once('\t')
                && let [mode, _, id] = header.split(' ').collect::<Vec<_>>()[..]
            {
                versions.insert(name.to_owned(), version(mode, id));
            }
        }
    }
    Ok(versions)
}

/// The version that `git add` would make of each file. Any other kind of entry gets no answer.
pub(super) fn versions_on_disk(
    root: &Path,
    names: &[&str],
) -> io::Result<HashMap<String, Version>> {
    let (git, mut versions, mut files) = (Git::new(root), HashMap::new(), Vec::new());
    for name in names.iter().copied().filter(|name| is_literal(name)) {
        match root.join(name).symlink_metadata() {
            Ok(metadata) if metadata.is_file() => {
                files.push((name, scout_sys::files::mode(&metadata) & 0o100 != 0))
            }
            Ok(metadata) if metadata.is_symlink() => {
                let target = fs::read_link(root.join(name))?;
                let id = git.run_with_input(
                    ["hash-object", "--stdin"],
                    OsStr::as_bytes(target.as_os_str()),
                );
                let id = id.map_err(io::Error::other)?;
                versions.insert(
                    name.to_owned(),
                    version("120000", String::from_utf8_lossy(&id).trim_end()),
                );
            }
            Ok(_) => {}
            Err(_) => {
                versions.insert(name.to_owned(), None);
            }
        }
    }
    let ignores_modes = !files.is_empty()
        && git
            .text(["config", "--bool", "core.fileMode"])
            .is_ok_and(|it| it == "false");
    for batch in files.chunks(PATHS_PER_COMMAND) {
        let names = batch.iter().map(|(name, _)| *name);
        let ids = git
            .text(["hash-object", "--"].into_iter().chain(names))
            .map_err(io::Error::other)?;
        for ((name, is_executable), id) in batch.iter().zip(ids.lines()) {
            let mode = if *is_executable && !ignores_modes {
                "100755"
            } else {
                "100644"
            };
            versions.insert((*name).to_owned(), version(mode, id));
        }
    }
    Ok(versions)
}
