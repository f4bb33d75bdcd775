//! Judges one use of one path, as written and with symlinks resolved.

use super::places::Place;
use super::{Directory, Entry, is_secret_name, normalise};
use crate::judge::Judge;
use crate::limits::Limit;
use crate::{Cause, Effect, EffectKind, Span, limits};
use scout_policy::{Gate, PathClass, Scope};
use scout_redact::printable;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Stands for any file in a directory.
pub(crate) const ANY_FILE: &str = "…";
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
    pub(crate) fn kind(self) -> EffectKind {
        match self {
            Self::List => EffectKind::List,
            Self::Read | Self::Search | Self::SearchThroughLinks => EffectKind::Read,
            Self::Write | Self::Populate => EffectKind::Write,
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
        let kind = access.kind();
        let is_among = |devices: &[&str]| devices.iter().any(|device| path.as_os_str() == *device);
        let written = normalise(&from.map_or(Path::new(""), |from| &from.logical).join(path));
        if kind == EffectKind::Write {
            self.check_blocked_write(&written, span);
        }
        if self.only_denials
            || is_among(STREAMS)
            || (kind != EffectKind::Write && is_among(SOURCES))
        {
            return;
        }
        let Some((real, entry)) = self.disk.resolve(from, path) else {
            return self.note(
                kind,
                &printable(path.as_os_str().as_bytes()),
                Cause::UnknownValue,
                span,
            );
        };
        let is_directory =
            entry == Entry::Directory || self.disk.changed_to(&real) == Some(Entry::Directory);
        // Outside the repository a path's spelling says nothing more than where it leads, unless it names a secret.
        if written != real && (self.places.in_repo(&written).is_some() || is_secret_name(&written))
        {
            self.judge_place(access, &written, is_directory, span);
        }
        self.judge_place(access, &real, is_directory, span);
        match access {
            Access::Write => self.disk.change(real, Entry::File),
            Access::Populate => {
                self.mark_made(&real);
                // `mkdir -p a/../b` makes `a` too.
                let mut detours = path
                    .ancestors()
                    .filter(|start| start.ends_with(".."))
                    .filter_map(Path::parent);
                if detours.any(|detour| {
                    !matches!(self.disk.resolve(from, detour), Some((_, Entry::Directory)))
                }) {
                    self.note(kind, &self.shown(&written), Cause::Directory, span);
                }
            }
            Access::SearchThroughLinks if is_directory => self.search_links(&real, span),
            _ => {}
        }
    }

    fn mark_made(&mut self, directory: &Path) {
        for ancestor in directory.ancestors() {
            if self.disk.entry(ancestor) == Entry::Directory
                || self.disk.changed_to(ancestor) == Some(Entry::Directory)
            {
                break;
            }
            self.disk.change(ancestor.to_owned(), Entry::Directory);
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
                if entry == Entry::Directory {
                    pending.push(path);
                } else if entry == Entry::Link {
                    self.access(Access::Search, None, &path, span);
                    if let Some((real, Entry::Directory)) = self.disk.resolve(None, &path)
                        && !trees.iter().any(|tree| real.starts_with(tree))
                    {
                        trees.push(real.clone());
                        pending.push(real);
                    }
                }
            }
        }
    }

    fn check_blocked_write(&mut self, path: &Path, span: Option<Span>) {
        let home = self.context.home.as_deref();
        if let Some(rule) = self
            .rules
            .blocked
            .write_to(path, &self.context.checkout.root, home)
        {
            let effect = Effect::new(EffectKind::Write, self.shown(path), Cause::BlockedCommand);
            self.record(effect.by("blocked_shell_commands", rule), span);
        }
    }

    fn judge_place(&mut self, access: Access, path: &Path, is_directory: bool, span: Option<Span>) {
        let effect = match access {
            Access::Populate => self.write_effect(&path.join(ANY_FILE)),
            Access::Write => {
                self.check_blocked_write(path, span);
                let effect = self.write_effect(path);
                self.writes.insert(effect.subject.clone());
                if is_directory {
                    self.directory_effect(path, effect)
                } else {
                    effect
                }
            }
            _ => {
                let effect = self.read_effect(access, path);
                if access != Access::List {
                    self.reads.insert(effect.subject.clone());
                }
                effect
            }
        };
        self.record(effect, span);
    }

    /// Changing a whole directory is at least as grave as writing its name, or any file inside it.
    fn directory_effect(&self, path: &Path, as_file: Effect) -> Effect {
        let inside = self.write_effect(&path.join(ANY_FILE));
        if inside.cause > as_file.cause.max(Cause::Directory) {
            Effect {
                subject: as_file.subject,
                ..inside
            }
        } else if as_file.cause > Cause::Directory {
            as_file
        } else {
            Effect::new(as_file.kind, as_file.subject, Cause::Directory)
        }
    }

    /// Relative to the session's working tree where it is inside.
    pub(crate) fn shown(&self, path: &Path) -> String {
        let relative = self
            .places
            .in_repo(path)
            .filter(|_| !self.places.is_in_other_checkout(path));
        let path = relative.unwrap_or(path).as_os_str();
        path.to_str().map_or_else(
            || printable(path.as_bytes()),
            |text| if text.is_empty() { "." } else { text }.to_owned(),
        )
    }

    /// What writing a file at this real path would come to.
    pub(crate) fn write_effect(&self, path: &Path) -> Effect {
        let effect = |cause| Effect::new(EffectKind::Write, self.shown(path), cause);
        let Some(relative) = self.places.in_repo(path) else {
            return effect(match self.places.outside(&self.disk, path) {
                Place::Guard | Place::ToolResults => Cause::SelfProtection,
                Place::AgentNotes => Cause::AgentState,
                Place::Temp if Scope::always_protected(path.as_os_str().as_bytes()).is_some() => {
                    Cause::SelfProtection
                }
                Place::Temp => Cause::TempSpace,
                Place::Shared | Place::Listable | Place::Elsewhere => Cause::OutsideRepo,
            });
        };
        let relative = relative.as_os_str().as_bytes();
        if Scope::always_protected(relative).is_some() || self.places.is_guards(path) {
            return effect(Cause::SelfProtection);
        }
        match self.scope.classify(relative) {
            PathClass::Protected(glob) => effect(Cause::Protected).by("protected_file_globs", glob),
            _ if self.places.is_in_other_checkout(path) => effect(Cause::OutsideRepo),
            PathClass::Allowed(glob) => effect(Cause::InScope).by("allowed_file_globs", glob),
            PathClass::OutOfScope => {
                let glob =
                    globset::escape(&String::from_utf8_lossy(relative)).replace(ANY_FILE, "**");
                let rooted = if glob.contains('/') {
                    glob
                } else {
                    format!("/{glob}")
                };
                effect(Cause::OutOfScope).mended_by("allowed_file_globs", rooted)
            }
        }
    }

    /// What reading or listing this real path would come to.
    pub(crate) fn read_effect(&self, access: Access, path: &Path) -> Effect {
        let effect = |cause| Effect::new(access.kind(), self.shown(path), cause);
        let opens = access != Access::List;
        if let Some(relative) = self.places.in_repo(path) {
            return if opens && self.policy.has_gate(Gate::Credential) && is_secret_name(relative) {
                effect(Cause::Secret).by("approval_gates", "credential")
            } else {
                effect(Cause::Readable)
            };
        }
        if opens && is_secret_name(path) {
            return effect(Cause::Secret);
        }
        let under_home = self.places.under_home(&self.disk, path);
        if let Some(glob) = self.rules.readable.find(path, under_home) {
            return effect(Cause::Readable).by("readable_globs", glob);
        }
        let descends = matches!(access, Access::Search | Access::SearchThroughLinks);
        match self.places.outside(&self.disk, path) {
            _ if descends && self.places.holds_private_tree(&self.disk, path) => {
                effect(Cause::OutsideRepo)
            }
            Place::AgentNotes | Place::ToolResults => effect(Cause::AgentState),
            Place::Temp | Place::Shared => effect(Cause::Readable),
            Place::Listable if !opens => effect(Cause::Readable),
            Place::Guard | Place::Listable | Place::Elsewhere => {
                let spelt = under_home
                    .map_or_else(|| path.to_owned(), |relative| Path::new("~").join(relative));
                let beneath = if self.disk.entry(path) == Entry::Directory {
                    "/**"
                } else {
                    ""
                };
                let glob = globset::escape(spelt.to_string_lossy().trim_end_matches('/')) + beneath;
                effect(Cause::OutsideRepo).mended_by("readable_globs", glob)
            }
        }
    }
}
