//! Judges flags and operands by the roles that a program's row gives them.

use super::Run;
use crate::paths::{
    ANY_FILE, Access, Directory, Entry, could_name_secret, is_secret_name, is_secret_variable,
};
use crate::programs::{Flag, Handler, Reading, Role, Trust};
use crate::shell::{Argument, Known, Shell, Value};
use crate::{Cause, Effect, EffectKind};
use std::path::Path;

impl Shell<'_, '_> {
    /// Where flags such as `-C` take the program, if anywhere. The inner `None` is a directory that is not known.
    pub(super) fn working_directory(
        &self,
        reading: &Reading,
        from: Option<&Directory>,
    ) -> Option<Option<Directory>> {
        let flags = reading
            .flags
            .iter()
            .filter(|flag| flag.role == Some(Role::Directory));
        flags.filter_map(|flag| flag.value.as_ref()).fold(
            None,
            |moved: Option<Option<Directory>>, target| {
                let from = moved.as_ref().map_or(from, Option::as_ref);
                let real = target
                    .exact()
                    .and_then(|target| self.judge.disk.resolve(from, Path::new(target)));
                Some(real.map(|(real, _)| Directory {
                    logical: real.clone(),
                    real,
                }))
            },
        )
    }

    pub(super) fn flags(&mut self, run: &Run) {
        // These two read their arguments by rules of their own.
        if matches!(
            run.reading.program.handler,
            Some(Handler::Test | Handler::Printf)
        ) {
            return;
        }
        if let Some(unsure) = run.reading.unsure {
            self.unknown_argument(unsure, run);
        }
        for bundle in run.reading.flags.chunk_by(|flag, next| flag.at == next.at) {
            bundle.iter().for_each(|flag| self.flag(flag, run));
            if run.reading.program.trust == Trust::Listed {
                self.unnamed_flags(bundle, run);
            }
            // What looks like more letters may be a path, as in `-f.env`.
            if let [Flag { role: None, at, .. }, _, ..] = bundle
                && let Some(word) = run
                    .reading
                    .words
                    .get(*at)
                    .filter(|word| word.text.contains(['.', '/']))
            {
                self.mention(&word.with_text(word.text.get(2..).unwrap_or_default()), run);
            }
        }
    }

    fn flag(&mut self, flag: &Flag, run: &Run) {
        let span = run
            .reading
            .words
            .get(flag.at)
            .map_or(run.site.span, |word| word.span);
        let subject = || format!("{} {}", run.reading.name, flag.name);
        match (flag.role, &flag.value) {
            (Some(Role::Acts | Role::ActsWith) | None, _) if run.spells(flag.at) => {}
            (Some(Role::Acts | Role::ActsWith), _) => {
                self.judge
                    .note(EffectKind::Run, &subject(), Cause::ActingFlag, span)
            }
            (None, _) if !flag.tolerated => {
                self.judge
                    .note(EffectKind::Run, &subject(), Cause::UnknownFlag, span)
            }
            (None, value) if run.reading.program.trust == Trust::Listed => {
                value.iter().for_each(|value| self.mention(value, run));
            }
            (Some(Role::Inline), _) if run.listed.is_none() => {
                self.judge
                    .note(EffectKind::Run, &subject(), Cause::InlineCode, span)
            }
            (Some(Role::Reveals), _) => self.judge.reveal(EffectKind::Run, &subject(), span),
            (Some(role), Some(value)) if role.takes_value() => self.argument(role, value, run),
            _ => {}
        }
    }

    pub(super) fn operands(&mut self, run: &Run) {
        let reading = run.reading;
        let mut follows_unordered = false;
        for (position, operand) in reading.operands.iter().enumerate() {
            let (role, argument) = (reading.role_at(position), operand.argument);
            // Any of a glob's matches could land in this place, and the earlier ones were judged for another.
            if follows_unordered
                && argument.unordered
                && role != reading.role_at(position.saturating_sub(1))
                && role == Role::Write
            {
                self.unknown_value(EffectKind::Write, argument, argument.span);
            }
            follows_unordered = argument.unordered;
            match role {
                Role::Checkout | Role::Revision => {
                    self.git_operand(role, argument, operand.after_separator, run)
                }
                Role::Acts | Role::Mention | Role::Remote | Role::Repository | Role::Refspec
                    if run.spells(operand.at) => {}
                _ => self.argument(role, argument, run),
            }
            if reading.program.trust == Trust::Listed && !run.spells(operand.at) {
                self.flag_among_operands(operand, run);
            }
        }
        if let Some((role, text)) = reading.implied_operand() {
            self.argument(role, &Argument::new(Value::of(text), run.site.span), run);
        }
    }

    pub(super) fn argument(&mut self, role: Role, argument: &Argument, run: &Run) {
        let (directory, span) = (run.site.directory, argument.span);
        let follows = || {
            run.reading
                .flags
                .iter()
                .any(|flag| flag.role == Some(Role::Follows))
        };
        match role {
            Role::Read | Role::Search if argument.exact() == Some("-") => {}
            Role::Read => self.path(Access::Read, argument, directory),
            Role::Search => self.path(
                if follows() {
                    Access::SearchThroughLinks
                } else {
                    Access::Search
                },
                argument,
                directory,
            ),
            Role::List => self.path(Access::List, argument, directory),
            Role::Write => self.path(Access::Write, argument, directory),
            Role::Populate => self.path(Access::Populate, argument, directory),
            Role::Output => self.output_path(argument, run),
            Role::Builds if self.entry_at(argument, run) == Some(Entry::Directory) => {
                self.path(Access::Populate, argument, directory)
            }
            Role::Builds => self.path(Access::Write, argument, directory),
            Role::Setting => self.git_setting(argument, run),
            Role::Linker
                if argument.known > Known::Name
                    || argument.text.contains("extld")
                    || argument.text.contains("extar") =>
            {
                self.judge
                    .note(EffectKind::Run, &run.reading.name, Cause::ActingFlag, span);
            }
            Role::Query => self.query(argument, run),
            Role::Formats => self.formatted(argument, run),
            Role::Project => self.project(argument, run),
            Role::Revision | Role::Checkout | Role::Pathspec => {
                self.git_operand(role, argument, false, run)
            }
            Role::Script => {
                _ = self.unproven(|shell| {
                    shell.nested_script(argument, run.site.state.child(directory), true, span)
                })
            }
            Role::Filter if argument.exact().is_none_or(could_name_secret) => {
                self.judge.reveal(EffectKind::Read, &argument.text, span)
            }
            Role::Variable if argument.exact().is_none_or(is_secret_variable) => {
                self.judge
                    .reveal(EffectKind::Read, &format!("${}", argument.text), span);
            }
            Role::Reveals => self
                .judge
                .reveal(EffectKind::Run, &run.reading.name, run.site.span),
            Role::Acts => self.judge.note(
                EffectKind::Run,
                &run.reading.name,
                Cause::ActingFlag,
                run.site.span,
            ),
            Role::Locations => {
                self.mention(argument, run);
                self.paths_in_value(argument, run);
            }
            Role::Repository | Role::Refspec if argument.known > Known::Name => {
                self.unknown_argument(argument, run)
            }
            Role::Mention | Role::Remote | Role::Beyond | Role::BeyondWith => {
                self.mention(argument, run)
            }
            _ => {}
        }
    }

    pub(crate) fn path(&mut self, access: Access, path: &Argument, directory: Option<&Directory>) {
        let depth = directory.map_or(0, |directory| directory.real.as_os_str().len() / 8);
        if !self.spend(path.text.len() + depth, path.span) {
            return;
        }
        // A glob that was judged earlier may be expanded later, and would take this name for a flag.
        let is_like_flag = || {
            path.text
                .rsplit('/')
                .next()
                .is_some_and(|name| name.starts_with('-'))
        };
        let is_racy = (self.concurrent || self.pipes.inside) && is_like_flag();
        if access.kind() == EffectKind::Write && (is_racy || path.text.contains(ANY_FILE)) {
            return self.unknown_value(EffectKind::Write, path, path.span);
        }
        if path.known == Known::Exact || self.is_numbered_temp_file(path, directory) {
            self.judge
                .access(access, directory, Path::new(&path.text), Some(path.span));
        } else {
            self.unknown_value(access.kind(), path, path.span);
        }
    }

    /// As in `/tmp/run-$$.log`, where no number could make it another kind of path.
    fn is_numbered_temp_file(&self, path: &Argument, directory: Option<&Directory>) -> bool {
        let Some((parent, name)) = path
            .text
            .rsplit_once('/')
            .filter(|_| path.known == Known::Number)
        else {
            return false;
        };
        let is_temp = |(real, _): (std::path::PathBuf, _)| {
            self.judge.write_effect(&real).cause == Cause::TempSpace
        };
        !path.is_unsure_in(parent)
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && self
                .judge
                .disk
                .resolve(directory, Path::new(&path.text))
                .is_some_and(is_temp)
    }

    fn entry_at(&self, path: &Argument, run: &Run) -> Option<Entry> {
        Some(
            self.judge
                .disk
                .resolve(run.site.directory, Path::new(path.exact()?))?
                .1,
        )
    }

    pub(super) fn output_path(&mut self, path: &Argument, run: &Run) {
        match self.entry_at(path, run) {
            Some(Entry::Missing) if !path.text.contains(['/', '.']) => {}
            // A template or a query, as in `-o jsonpath={.items}`.
            Some(Entry::Missing) if path.text.contains(['=', '{']) => self.mention(path, run),
            Some(Entry::Directory) => self.path(Access::Populate, path, run.site.directory),
            _ => self.path(Access::Write, path, run.site.directory),
        }
    }

    /// A formatter picks its own files in a directory, so only a protected or outside one asks.
    fn formatted(&mut self, path: &Argument, run: &Run) {
        match self.entry_at(path, run) {
            Some(Entry::Directory | Entry::Missing) => {
                let real = self
                    .judge
                    .disk
                    .resolve(run.site.directory, Path::new(&path.text));
                let effect = real.map(|(real, _)| self.judge.write_effect(&real.join(ANY_FILE)));
                if let Some(effect) = effect.filter(|effect| effect.cause > Cause::OutOfScope) {
                    self.judge.record(effect, path.span);
                }
            }
            _ => self.path(Access::Write, path, run.site.directory),
        }
    }

    fn project(&mut self, path: &Argument, run: &Run) {
        match path
            .exact()
            .filter(|path| *path != "-")
            .and_then(|path| self.judge.disk.resolve(run.site.directory, Path::new(path)))
        {
            Some((real, _)) if self.judge.places.is_in_repo(&real) => self.mention(path, run),
            Some(_) => self
                .judge
                .note(EffectKind::Pass, &path.text, Cause::OutsideRepo, path.span),
            None => self.unknown_argument(path, run),
        }
    }

    /// An argument whose use is not known. It asks where it names a path that is not the program's to touch.
    pub(super) fn mention(&mut self, argument: &Argument, run: &Run) {
        if argument.known > Known::Name {
            return self.unknown_argument(argument, run);
        }
        let text = argument.text.as_str();
        let after = |separator| text.split_once(separator).map(|(_, rest)| rest);
        let url_path = text.strip_prefix("file://");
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
            if self.spend(name.len(), argument.span)
                && let Some(effect) = self.objection_to(name, run)
            {
                self.judge.record(
                    Effect {
                        kind: EffectKind::Pass,
                        ..effect
                    },
                    argument.span,
                );
            }
        }
    }

    fn objection_to(&self, name: &str, run: &Run) -> Option<Effect> {
        let (judge, path) = (&self.judge, Path::new(name));
        let Some((real, entry)) = judge.disk.resolve(run.site.directory, path) else {
            let could_be_path =
                name.len() <= crate::limits::PATH_BYTES && run.site.directory.is_some();
            return could_be_path.then(|| Effect::new(EffectKind::Pass, name, Cause::UnknownValue));
        };
        let is_inside = judge.places.is_in_repo(&real);
        // Words such as `credentials` and `/api/users` are paths only if something is there.
        let exists = entry != Entry::Missing || judge.disk.changed_to(&real).is_some();
        let has_parent = || {
            real.ancestors()
                .any(|above| above.parent().is_some() && judge.disk.entry(above) != Entry::Missing)
        };
        let looks_like_path =
            !name.contains(' ') && name.contains(['/', '.']) && (is_inside || has_parent());
        if !exists && !looks_like_path {
            return None;
        }
        let read = judge.read_effect(Access::Read, &real);
        let is_dotfile = real
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if read.cause > Cause::Unlisted
            && (exists || !is_inside || is_dotfile || run.listed.is_none())
        {
            return Some(read);
        }
        if exists && is_secret_name(path) && judge.policy.has_gate(scout_policy::Gate::Credential) {
            return Some(Effect::new(EffectKind::Pass, name, Cause::Secret));
        }
        let as_file = judge.write_effect(&real);
        let write = if entry == Entry::Directory && as_file.cause < Cause::Protected {
            judge.write_effect(&real.join(ANY_FILE))
        } else {
            as_file
        };
        let least = if run.listed.is_some() {
            Cause::SelfProtection
        } else {
            Cause::OutsideRepo
        };
        let is_device = name.starts_with("/dev/");
        Some(write).filter(|write| {
            write.cause >= least
                && !is_device
                && !(run.listed.is_some() && read.cause == Cause::AgentState)
        })
    }
}
