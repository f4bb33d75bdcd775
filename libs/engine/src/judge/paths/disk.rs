//! The file system as it is, overlaid with what the command has changed so far.

use crate::judge::limits;
use crate::tasks::Rewrites;
use scout_sys::path::{plain, push, respell_last_name};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

/// What is at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnDisk {
    Missing,
    File,
    Directory,
    Link,
}

/// A working directory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Directory {
    /// As the shell shows it in `$PWD`.
    pub logical: PathBuf,
    pub real: PathBuf,
}

impl Directory {
    pub(crate) fn at(disk: &Disk, path: &Path) -> Option<Self> {
        let logical = normalise(path);
        Some(Self {
            real: disk.resolve(None, &logical)?.0,
            logical,
        })
    }
}

pub(crate) struct Disk<'a> {
    /// Known to be a real directory, as are those above it.
    root: &'a Path,
    /// What each changed path may now be. The command that changes it may fail or be skipped.
    changed: BTreeMap<PathBuf, OnDisk>,
    has_new_links: bool,
    /// The trees that may be gone.
    removed: BTreeSet<PathBuf>,
    look_ups: Cell<usize>,
    pub rewrites: Rewrites,
}

impl<'a> Disk<'a> {
    pub(crate) fn new(root: &'a Path) -> Self {
        Self {
            root,
            changed: BTreeMap::new(),
            has_new_links: false,
            removed: BTreeSet::new(),
            look_ups: Cell::new(0),
            rewrites: Rewrites::default(),
        }
    }

    /// Follows every symlink, dangling ones too. `None` where the result cannot be known.
    pub(crate) fn resolve(
        &self,
        from: Option<&Directory>,
        path: &Path,
    ) -> Option<(PathBuf, OnDisk)> {
        if path.as_os_str().len() > limits::PATH_BYTES
            || path.as_os_str().as_encoded_bytes().contains(&0)
        {
            return None;
        }
        let path = &*plain(path, from.map_or(self.root, |from| &from.real))?;
        let (mut real, rest) = match path.strip_prefix(self.root) {
            Ok(rest) => (self.root.to_owned(), rest),
            Err(_) if path.is_absolute() => (PathBuf::new(), path),
            Err(_) => (from?.real.clone(), path),
        };
        let entry = self.follow(&mut real, rest, &mut 0)?;
        Some((real, entry))
    }

    fn follow(&self, real: &mut PathBuf, path: &Path, links: &mut usize) -> Option<OnDisk> {
        let mut entry = OnDisk::Directory;
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => {
                    real.pop();
                    entry = OnDisk::Directory;
                }
                Component::RootDir | Component::Prefix(_) => push(real, component),
                Component::Normal(name) => {
                    push(real, name);
                    if is_per_process(real) || self.is_new_link(real) {
                        return None;
                    }
                    entry = if entry == OnDisk::Missing {
                        entry
                    } else {
                        self.entry(real)
                    };
                    if entry != OnDisk::Missing {
                        respell_last_name(real);
                    }
                    if entry == OnDisk::Link {
                        if real.ancestors().any(|tree| self.removed.contains(tree)) {
                            return None;
                        }
                        *links += 1;
                        let target = fs::read_link(&real)
                            .ok()
                            .filter(|_| *links <= limits::SYMLINKS)?;
                        real.pop();
                        entry = self.follow_link(real, &target, links)?;
                    }
                }
            }
        }
        Some(entry)
    }

    fn follow_link(&self, real: &mut PathBuf, target: &Path, links: &mut usize) -> Option<OnDisk> {
        let target = plain(target, real)?;
        if target.is_absolute() {
            real.clear();
        }
        self.follow(real, &target, links)
    }

    fn is_new_link(&self, path: &Path) -> bool {
        self.has_new_links && {
            self.count_look_up();
            self.changed_to(path) == Some(OnDisk::Link)
        }
    }

    /// What is at a real path now, without following a symlink there.
    pub(crate) fn entry(&self, path: &Path) -> OnDisk {
        self.count_look_up();
        path.symlink_metadata()
            .map_or(OnDisk::Missing, |metadata| entry_of(metadata.file_type()))
    }

    /// The path of a directory entry itself, even when it is a symlink.
    pub(crate) fn locate(&self, from: Option<&Directory>, path: &Path) -> Option<PathBuf> {
        let path = &*plain(path, from.map_or(self.root, |from| &from.real))?;
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => {
                let (mut located, _) = self.resolve(from, parent)?;
                push(&mut located, name);
                if cfg!(windows) && self.entry(&located) != OnDisk::Missing {
                    respell_last_name(&mut located);
                }
                Some(located)
            }
            _ => Some(self.resolve(from, path)?.0),
        }
    }

    /// A directory's entries, taken out of `allowance`. `None` when that runs out or a name is not
    /// text.
    pub(crate) fn list(
        &self,
        directory: &Path,
        allowance: &mut usize,
    ) -> Option<Vec<(String, OnDisk)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            self.count_look_up();
            *allowance = allowance.checked_sub(1)?;
            entries.push((
                entry.file_name().into_string().ok()?,
                entry_of(entry.file_type().ok()?),
            ));
        }
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        Some(entries)
    }

    pub(crate) fn change(&mut self, path: PathBuf, entry: OnDisk) {
        if entry != OnDisk::Directory {
            self.rewrites.note(&path);
        }
        self.has_new_links |= entry == OnDisk::Link;
        let known = self.changed.entry(path).or_insert(entry);
        if *known != OnDisk::Link && matches!(entry, OnDisk::Link | OnDisk::Directory) {
            *known = entry;
        }
    }

    /// Notes that all beneath a path may be gone, so that no symlink in there can be relied on.
    pub(crate) fn remove_tree(&mut self, path: PathBuf) {
        self.removed.insert(path.clone());
        self.change(path, OnDisk::File);
    }

    /// Whether a directory that is there now may be gone by this point of the command.
    pub(crate) fn has_lost_trees(&self) -> bool {
        !self.removed.is_empty()
    }

    pub(crate) fn changed_to(&self, path: &Path) -> Option<OnDisk> {
        self.changed.get(path).copied()
    }

    /// The changed paths at or beneath `directory`, relative to it.
    pub(crate) fn changes_under<'b>(
        &'b self,
        directory: &'b Path,
    ) -> impl Iterator<Item = &'b Path> {
        let onward = self
            .changed
            .range::<Path, _>((Bound::Included(directory), Bound::Unbounded));
        onward
            .map_while(move |(path, _)| path.strip_prefix(directory).ok())
            .inspect(|_| self.count_look_up())
    }

    pub(crate) fn change_count(&self) -> usize {
        self.changed.len() + self.removed.len()
    }

    pub(crate) fn look_ups(&self) -> usize {
        self.look_ups.get()
    }

    fn count_look_up(&self) {
        self.look_ups.set(self.look_ups.get() + 1);
    }
}

fn entry_of(kind: fs::FileType) -> OnDisk {
    match (kind.is_symlink(), kind.is_dir()) {
        (true, _) => OnDisk::Link,
        (_, true) => OnDisk::Directory,
        _ => OnDisk::File,
    }
}

/// These lead somewhere else for the agent than for us.
fn is_per_process(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes
        .strip_prefix(b"/proc/")
        .is_some_and(|name| name.ends_with(b"self") || name.iter().all(u8::is_ascii_digit))
        || bytes == b"/dev/fd"
}

/// The absolute path that the text of `path` gives in a working directory, with no symlink followed.
pub(crate) fn as_written(from: Option<&Directory>, path: &Path) -> PathBuf {
    let from = from.map_or(Path::new(""), |from| &from.logical);
    normalise(&from.join(plain(path, from).unwrap_or(path.into())))
}

/// Removes `.` and `..` from the text of an absolute path.
pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => push(&mut normal, component),
        }
    }
    normal
}
