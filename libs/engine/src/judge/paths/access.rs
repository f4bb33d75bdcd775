//! Judges one use of one path, as written and with symlinks resolved.

use crate::judge::limits::Limit;
use crate::judge::paths::{Directory, OnDisk, as_written};
use crate::judge::{Judge, limits};
use crate::{Cause, Effect, Span, Target};
use scout_redact::{is_secret_name, printable};
use scout_sys::OsBytes;
use scout_sys::path::plain;
use std::path::Path;

const STREAMS: &[&str] = &[
    "/dev/null",
    "/dev/stdout",
    "/dev/stderr",
    "/dev/tty",
    "/dev/fd/1",
    "/dev/fd/2",
];
const SOURCES: &[&str] = &[
    "/dev/stdin",
    "/dev/fd/0",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    List,
    Read,
    /// Reads a file, or all the files beneath a directory.
    Search,
    /// A search that follows the symlinks it meets.
    SearchThroughLinks,
    Write,
    /// Makes a directory, or fills one with new files.
    Populate,
}

impl Access {
    /// Whether it changes anything.
    pub(crate) fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Populate)
    }

    /// The effect of using `target` in this way.
    pub(crate) fn on(self, target: Target) -> Effect {
        match self {
            Self::List => Effect::List(target),
            Self::Read | Self::Search | Self::SearchThroughLinks => Effect::Read(target),
            Self::Write | Self::Populate => Effect::Write(target),
        }
    }
}

impl Judge<'_> {
    pub(crate) fn access(
        &mut self,
        access: Access,
        from: Option<&Directory>,
        path: &Path,
        span: Option<Span>,
    ) {
        let is_among = |devices: &[&str]| devices.iter().any(|device| path.as_os_str() == *device);
        let written = as_written(from, path);
        if access.writes() {
            self.check_blocked_write(&written, span);
        }
        if self.only_denials || is_among(STREAMS) || (!access.writes() && is_among(SOURCES)) {
            return;
        }
        let Some((real, entry)) = self.disk.resolve(from, path) else {
            let spelt = Target::Unresolved(printable(path.as_os_str().as_bytes()));
            // A device, or a share of another machine.
            let is_no_file = plain(path, &self.context.checkout.root).is_none();
            let cause = if is_no_file {
                Cause::OutsideRepo
            } else {
                Cause::UnknownValue
            };
            return self.note(access.on(spelt), cause, span);
        };
        let is_directory =
            entry == OnDisk::Directory || self.disk.changed_to(&real) == Some(OnDisk::Directory);
        // Outside the repository a path's spelling says nothing more than where it leads, unless it
        // names a secret.
        // On Windows a path that leads through no link differs from the real one only in spelling.
        let is_respelt =
            cfg!(windows) && written != real && !written.ancestors().any(Path::is_symlink);
        if written != real
            && !is_respelt
            && (self.places.in_repo(&written).is_some() || is_secret_name(&written))
        {
            self.judge_place(access, &written, is_directory, span);
        }
        self.judge_place(access, &real, is_directory, span);
        match access {
            Access::Write => {
                self.note_loss(from, path, &real, entry);
                self.disk.change(real, OnDisk::File);
            }
            Access::Populate => {
                self.mark_made(&real);
                // `mkdir -p a/../b` makes `a` too.
                let mut detours = path
                    .ancestors()
                    .filter(|start| start.ends_with(".."))
                    .filter_map(Path::parent);
                if detours.any(|detour| {
                    !matches!(
                        self.disk.resolve(from, detour),
                        Some((_, OnDisk::Directory))
                    )
                }) {
                    self.note(Effect::Tree(self.target(&written)), Cause::Directory, span);
                }
            }
            Access::SearchThroughLinks if is_directory => self.search_links(&real, span),
            Access::Read | Access::Search | Access::SearchThroughLinks if entry == OnDisk::File => {
                self.look_into(&real, span);
            }
            _ => {}
        }
    }

    fn mark_made(&mut self, directory: &Path) {
        for ancestor in directory.ancestors() {
            if self.disk.entry(ancestor) == OnDisk::Directory
                || self.disk.changed_to(ancestor) == Some(OnDisk::Directory)
            {
                break;
            }
            self.disk.change(ancestor.to_owned(), OnDisk::Directory);
        }
    }

    fn search_links(&mut self, top: &Path, span: Option<Span>) {
        let (mut allowance, mut pending, mut trees) = (
            limits::EXPANSION,
            vec![top.to_owned()],
            vec![top.to_owned()],
        );
        while let Some(directory) = pending.pop() {
            let Some(entries) = self.disk.list(&directory, &mut allowance) else {
                return self.past_limit(Limit::Entries, span);
            };
            for (name, entry) in entries {
                let path = directory.join(name);
                if entry == OnDisk::Directory {
                    pending.push(path);
                } else if entry == OnDisk::Link {
                    self.access(Access::Search, None, &path, span);
                    if let Some((real, OnDisk::Directory)) = self.disk.resolve(None, &path)
                        && !trees.iter().any(|tree| real.starts_with(tree))
                    {
                        if let Some((search, searcher)) = self.progress.search.clone() {
                            self.search_for_secrets((&search, searcher), None, &real, span);
                        }
                        trees.push(real.clone());
                        pending.push(real);
                    }
                }
            }
        }
    }

    pub(super) fn check_blocked_write(&mut self, path: &Path, span: Option<Span>) {
        let home = self.context.home.as_deref();
        if let Some(rule) = self
            .rules
            .wide
            .write_to(path, &self.context.checkout.root, home)
        {
            self.record(rule.ruling(Effect::Write(self.target(path))), span);
        }
    }

    fn judge_place(&mut self, access: Access, path: &Path, is_directory: bool, span: Option<Span>) {
        let ruling = match access {
            Access::Populate => self.write_inside_ruling(path),
            Access::Write => {
                self.check_blocked_write(path, span);
                self.writes.insert(self.location(path).to_string());
                if is_directory {
                    self.tree_ruling(path)
                } else {
                    self.write_ruling(path)
                }
            }
            Access::List => self.read_ruling(access, path),
            Access::Read | Access::Search | Access::SearchThroughLinks => {
                self.reads.insert(self.location(path).to_string());
                self.read_ruling(access, path)
            }
        };
        self.record(ruling, span);
    }
}
