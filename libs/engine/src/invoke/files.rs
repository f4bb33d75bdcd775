//! Programs that copy, move, link and remove files.

use super::Run;
use crate::paths::{Access, Entry};
use crate::programs::{Handler, Role};
use crate::shell::{Argument, Shell, Value};
use crate::{Cause, EffectKind};
use std::path::Path;

impl Shell<'_, '_> {
    /// `cp`, `mv` and `ln`.
    pub(super) fn transfer(&mut self, run: &Run) {
        let reading = run.reading;
        let mut sources = reading.arguments();
        let here = Argument::new(Value::of("."), run.site.span);
        let named = reading.values_of("-t --target-directory").last();
        let destination = match named {
            None if sources.len() > 1 => sources.pop(),
            None => Some(&here).filter(|_| reading.program.handler == Some(Handler::Link)),
            named => named,
        };
        let Some(destination) = destination else {
            return;
        };
        let resolved = destination
            .exact()
            .and_then(|path| self.judge.disk.resolve(run.site.directory, Path::new(path)));
        if destination.unordered {
            self.unknown_value(EffectKind::Write, destination, destination.span);
        }
        let is_directory = named.is_some()
            || sources.len() > 1
            || destination.text.ends_with('/')
            || matches!(resolved, Some((_, Entry::Directory)));
        // A directory that this call makes may or may not be there in time.
        let may_become_directory = resolved.as_ref().is_some_and(|(real, entry)| {
            self.judge.disk.changed_to(real) == Some(Entry::Directory)
                || (self.concurrent && *entry == Entry::Missing)
        });
        let replaces = reading.has_flag("-T --no-target-directory -n --no-dereference -h")
            && reading.program.handler != Some(Handler::Copy);
        for source in sources {
            let name = source
                .text
                .trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap_or_default();
            let mut inside = destination.clone();
            inside.value.append(&Value::of("/"));
            inside.value.append(&source.with_text(name));
            if is_directory || may_become_directory {
                self.transfer_one(source, &inside, run);
            }
            let is_made = resolved.as_ref().is_some_and(|(real, _)| {
                self.judge.disk.changed_to(real) == Some(Entry::Directory)
            });
            if (!is_directory && !is_made) || replaces {
                self.transfer_one(source, destination, run);
            } else if let Some((real, _)) = resolved.as_ref().filter(|_| !is_directory) {
                let effect = self.judge.write_effect(real);
                self.judge.record(effect, destination.span);
            }
        }
    }

    fn transfer_one(&mut self, source: &Argument, destination: &Argument, run: &Run) {
        let (reading, directory) = (run.reading, run.site.directory);
        let is_symbolic =
            reading.program.handler == Some(Handler::Link) && reading.has_flag("-s --symbolic");
        let located = self.judge.disk.locate(directory, Path::new(&source.text));
        let is_link = located.is_some_and(|path| self.judge.disk.entry(&path) == Entry::Link);
        let is_recursive = reading.has_flag("-r -R -a --recursive --archive");
        let keeps_links = reading.program.handler != Some(Handler::Copy)
            || is_recursive
            || reading.has_flag("-P -d --no-dereference");
        if is_recursive {
            self.require_file(source, destination, run);
        }
        if is_symbolic {
            // A symlink's target is relative to the link, and whoever can write the link can write the target.
            let parent = Path::new(&destination.text)
                .parent()
                .unwrap_or(Path::new(""));
            let target = source.with_text(parent.join(&source.text).to_string_lossy());
            self.reachable_through_link(&target, run);
        } else {
            self.path(Access::Read, source, directory);
            if reading.program.handler != Some(Handler::Copy) {
                self.path(Access::Write, source, directory);
            }
        }
        self.path(Access::Write, destination, directory);
        if is_symbolic || (is_link && keeps_links) {
            if self.concurrent || self.pipes.inside || !is_symbolic {
                self.unknown_value(EffectKind::Write, destination, destination.span);
            }
            self.mark_link(destination, run);
        }
        self.forget_link(destination, run);
    }

    fn reachable_through_link(&mut self, target: &Argument, run: &Run) {
        let Some((real, entry)) = target
            .exact()
            .and_then(|path| self.judge.disk.resolve(run.site.directory, Path::new(path)))
        else {
            return self.unknown_value(EffectKind::Write, target, target.span);
        };
        if entry == Entry::Directory {
            self.judge.note(
                EffectKind::Write,
                &self.judge.shown(&real),
                Cause::Directory,
                target.span,
            );
        }
        for effect in [
            self.judge.read_effect(Access::Read, &real),
            self.judge.write_effect(&real),
        ] {
            if effect.cause > Cause::Unlisted {
                self.judge.record(effect, target.span);
            }
        }
    }

    /// From here on, nothing is known of a path that leads through this one.
    fn mark_link(&mut self, path: &Argument, run: &Run) {
        if let Some(located) = self
            .judge
            .disk
            .locate(run.site.directory, Path::new(&path.text))
        {
            self.judge.disk.change(located, Entry::Link);
        }
    }

    /// A symlink that is removed or replaced no longer leads where the disk says.
    pub(super) fn forget_link(&mut self, path: &Argument, run: &Run) {
        let disk = &self.judge.disk;
        if disk
            .locate(run.site.directory, Path::new(&path.text))
            .is_some_and(|located| disk.entry(&located) == Entry::Link)
        {
            self.mark_link(path, run);
        }
    }

    /// With a recursive flag, anything but a plain file may be a whole tree.
    fn require_file(&mut self, path: &Argument, changed: &Argument, run: &Run) {
        let entry = self
            .judge
            .disk
            .resolve(run.site.directory, Path::new(&path.text))
            .map(|(_, entry)| entry);
        if entry != Some(Entry::File) {
            self.judge.note(
                EffectKind::Write,
                &changed.shown(),
                Cause::Directory,
                changed.span,
            );
        }
    }

    pub(super) fn remove(&mut self, run: &Run) {
        for path in run.reading.arguments() {
            if run.reading.name == "rmdir" || run.reading.has_flag("-r -R -d --recursive --dir") {
                self.require_file(path, path, run);
            }
            self.path(Access::Write, path, run.site.directory);
            self.forget_link(path, run);
        }
    }

    /// `chmod`, whose mode may look like a flag, as `-x` and `-777` do.
    pub(super) fn change_mode(&mut self, run: &Run) {
        let mut operands = run.reading.arguments().into_iter();
        let has_mode = run.reading.has_flag("-r -w -x -0 -1 -2 -3 -4 -5 -6 -7");
        if let Some(mode) = if has_mode { None } else { operands.next() } {
            let has_special_bits = |clause: &str| {
                let digits = clause.trim_start_matches(['+', '=', '0']);
                digits.len() > 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
            };
            let is_special =
                mode.text.contains(['s', 't']) || mode.text.split(',').any(has_special_bits);
            if mode.exact().is_none() || is_special {
                self.judge.note(
                    EffectKind::Run,
                    &format!("chmod {}", mode.shown()),
                    Cause::ActingFlag,
                    mode.span,
                );
            }
        }
        for path in operands {
            if run.reading.has_flag("-R --recursive") {
                self.require_file(path, path, run);
            }
            self.path(Access::Write, path, run.site.directory);
        }
    }

    pub(super) fn dd(&mut self, run: &Run) {
        for operand in run.reading.arguments() {
            match operand.text.split_once('=') {
                Some(("if", path)) => self.argument(Role::Read, &operand.with_text(path), run),
                Some(("of", path)) => self.argument(Role::Write, &operand.with_text(path), run),
                _ => self.mention(operand, run),
            }
        }
    }
}
