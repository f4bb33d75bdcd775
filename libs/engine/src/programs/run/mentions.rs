//! Judges arguments that may or may not be paths.

use super::stakes::uses_of;
use crate::judge::paths::{Access, OnDisk};
use crate::judge::{Ruling, limits};
use crate::programs::Stake;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::Words;
use crate::values::{Argument, Known};
use crate::{Cause, Effect, Invocation, Target};
use scout_policy::{Gate, Scope};
use scout_redact::is_secret_name;
use std::path::Path;

impl RunContext<'_, '_> {
    pub(crate) fn entry_at(&self, path: &Argument, run: &Run) -> Option<OnDisk> {
        Some(
            self.judge
                .disk
                .resolve(run.site.directory, Path::new(path.exact()?))?
                .1,
        )
    }

    pub(crate) fn output_path(&mut self, path: &Argument, run: &Run) {
        match self.entry_at(path, run) {
            Some(OnDisk::Missing) if !path.text.contains(['/', '.']) => {}
            // A template or a query, as in `-o jsonpath={.items}`.
            Some(OnDisk::Missing) if path.text.contains(['=', '{']) => self.mention(path, run),
            Some(OnDisk::Directory) => self.judge.path(Access::Populate, path, run.site.directory),
            _ => self.judge.path(Access::Write, path, run.site.directory),
        }
    }

    /// A formatter picks its own files in a directory, so only a protected or outside one asks.
    pub(crate) fn formatted(&mut self, path: &Argument, run: &Run) {
        match self.entry_at(path, run) {
            Some(OnDisk::Missing) if self.is_place_for_a_worktree(path, run) => {}
            Some(OnDisk::Directory | OnDisk::Missing) => {
                let real = self
                    .judge
                    .disk
                    .resolve(run.site.directory, Path::new(&path.text));
                let ruling = real.map(|(real, _)| self.judge.write_inside_ruling(&real));
                if let Some(ruling) = ruling.filter(|ruling| ruling.cause > Cause::OutOfScope) {
                    self.judge.record(ruling, path.span);
                }
            }
            _ => self.judge.path(Access::Write, path, run.site.directory),
        }
    }

    /// Whether an agent would itself make a worktree at this path. Nothing of the guard's is there.
    fn is_place_for_a_worktree(&self, path: &Argument, run: &Run) -> bool {
        let real = path
            .exact()
            .and_then(|it| self.judge.disk.resolve(run.site.directory, Path::new(it)));
        let parent = real
            .as_ref()
            .and_then(|(real, _)| self.judge.places.in_repo(real)?.parent());
        parent.is_some_and(Scope::holds_agents_worktrees)
    }

    pub(crate) fn project(&mut self, path: &Argument, run: &Run) {
        if path.text.contains("://") || path.text.starts_with("git@") {
            let says = "takes its code or settings from another machine";
            return self.acts(Invocation::of(&run.line.name), says, path.span);
        }
        match path
            .exact()
            .filter(|path| *path != "-")
            .and_then(|path| self.judge.disk.resolve(run.site.directory, Path::new(path)))
        {
            // That the file is protected only makes it safer to run by.
            Some((real, OnDisk::File))
                if self.judge.places.is_in_repo(&real)
                    && self.judge.write_ruling(&real).cause == Cause::Protected =>
            {
                self.judge.path(Access::Read, path, run.site.directory)
            }
            Some((real, _)) if self.judge.places.is_in_repo(&real) => self.mention(path, run),
            Some((real, _)) => self.judge.note(
                Effect::Pass(self.judge.target(&real)),
                Cause::OutsideRepo,
                path.span,
            ),
            None => self.unknown_argument(path, run),
        }
    }

    /// An argument whose use is not known. It asks where it names a path that is not the program's
    /// to touch.
    pub(crate) fn mention(&mut self, argument: &Argument, run: &Run) {
        if argument.known > Known::Name {
            return self.unknown_argument(argument, run);
        }
        let text = argument.text.as_str();
        let after = |separator| text.split_once(separator).map(|(_, rest)| rest);
        // aws reads a binary file at `fileb://`.
        let url_path = text
            .strip_prefix("file://")
            .or(text.strip_prefix("fileb://"));
        let names = [
            Some(text).filter(|_| !text.contains("://")),
            url_path,
            after('='),
            after('@'),
        ];
        for name in names
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty() && !name.contains('\n'))
        {
            if !self.judge.spend(name.len(), argument.span) {
                return;
            }
            if let Some(ruling) = self.objection_to(name, run) {
                self.judge.record(ruling.passed(), argument.span);
            } else if let Some((file, OnDisk::File)) =
                self.judge.disk.resolve(run.site.directory, Path::new(name))
            {
                self.judge.look_into(&file, Some(argument.span));
            }
        }
    }

    fn objection_to(&self, name: &str, run: &Run) -> Option<Ruling> {
        let (judge, path) = (&self.judge, Path::new(name));
        let Some((real, entry)) = judge.disk.resolve(run.site.directory, path) else {
            let could_be_path = name.len() <= limits::PATH_BYTES && run.site.directory.is_some();
            return could_be_path.then(|| {
                Ruling::new(
                    Effect::Pass(Target::Unresolved(name.to_owned())),
                    Cause::UnknownValue,
                )
            });
        };
        let is_inside = judge.places.is_in_repo(&real);
        // Words such as `credentials` and `/api/users` are paths only if something is there.
        let exists = entry != OnDisk::Missing || judge.disk.changed_to(&real).is_some();
        let has_parent = || {
            real.ancestors()
                .any(|above| above.parent().is_some() && judge.disk.entry(above) != OnDisk::Missing)
        };
        let looks_like_path =
            !name.contains(' ') && name.contains(['/', '.']) && (is_inside || has_parent());
        if !exists && !looks_like_path {
            return None;
        }
        let read = judge.read_ruling(Access::Read, &real);
        let is_dotfile = real
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !read.cause.allows() && (exists || !is_inside || is_dotfile || run.listed.is_none()) {
            return Some(read);
        }
        if exists && is_secret_name(path) && judge.policy.has_gate(Gate::Credential) {
            return Some(Ruling::new(
                Effect::Pass(Target::Pattern(name.to_owned())),
                Cause::Secret,
            ));
        }
        let as_file = judge.write_ruling(&real);
        let write = if entry == OnDisk::Directory && as_file.cause < Cause::Protected {
            judge.write_inside_ruling(&real)
        } else {
            as_file
        };
        let only_reads = || {
            let uses = uses_of(&Words::of(run.line), run);
            uses.iter().all(|found| found.risk.stake == Stake::Reads)
        };
        let least = if run.listed.is_some() || (write.cause == Cause::Protected && only_reads()) {
            Cause::SelfProtection
        } else {
            Cause::OutsideRepo
        };
        let is_device = name.starts_with("/dev/");
        Some(write).filter(|write| write.cause >= least && !is_device)
    }
}
