//! Judges flags and operands by the roles that a program's row gives them.

use crate::judge::paths::{Access, Directory, OnDisk, could_name_secret};
use crate::judge::{Judging, Writing};
use crate::programs::handlers::{git, scripts};
use crate::programs::run::{Run, RunContext};
use crate::programs::{CommandLine, Flag, Handler, Role, Trust};
use crate::values::{Argument, Known, Value};
use crate::{Cause, Effect, Invocation, Secret, Target};
use scout_redact::is_secret_variable;
use std::path::Path;

impl RunContext<'_, '_> {
    /// Where flags such as `-C` take the program, if anywhere. The inner `None` is a directory that
    /// is not known.
    pub(crate) fn working_directory(
        &self,
        line: &CommandLine,
        from: Option<&Directory>,
    ) -> Option<Option<Directory>> {
        let flags = line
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

    pub(crate) fn flags(&mut self, run: &Run) {
        // These two read their arguments by rules of their own.
        if matches!(
            run.line.program.handler,
            Some(Handler::Test | Handler::Printf)
        ) {
            return;
        }
        if let Some(unsure) = run.line.unsure {
            self.unknown_argument(unsure, run);
        }
        for bundle in run.line.flags.chunk_by(|flag, next| flag.at == next.at) {
            bundle.iter().for_each(|flag| self.flag(flag, run));
            if run.line.program.trust == Trust::Listed {
                self.unnamed_flags(bundle, run);
            }
            // What looks like more letters may be a path, as in `-f.env`.
            if let [Flag { role: None, at, .. }, _, ..] = bundle
                && let Some(word) = run
                    .line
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
            .line
            .words
            .get(flag.at)
            .map_or(run.site.span, |word| word.span);
        let invocation = || Invocation::with(&run.line.name, &flag.name);
        match (flag.role, &flag.value) {
            (Some(Role::Risky | Role::RiskyWithValue) | None, _) if run.spells(flag.at) => {}
            (Some(Role::Risky | Role::RiskyWithValue), _) => self.risky_flag(flag, run, span),
            (Some(Role::Host), _) => self.host(flag.at + flag.length - 1, run),
            (None, _) if !flag.tolerated => {
                self.judge
                    .note(Effect::Run(invocation()), Cause::UnknownFlag, span)
            }
            (None, value) if run.line.program.trust == Trust::Listed => {
                value.iter().for_each(|value| self.mention(value, run));
            }
            (Some(Role::Inline), _) if run.listed.is_none() => {
                self.judge
                    .note(Effect::Run(invocation()), Cause::InlineCode, span)
            }
            (Some(Role::Reveals), _) => self
                .judge
                .reveal(Effect::Reveal(Secret::PrintedBy(invocation())), span),
            (Some(role), Some(value)) if role.takes_value() => self.argument(role, value, run),
            _ => {}
        }
    }

    pub(crate) fn operands(&mut self, run: &Run) {
        let line = run.line;
        let mut follows_unordered = false;
        for (position, operand) in line.operands.iter().enumerate() {
            let (role, argument) = (line.role_at(position), operand.argument);
            // Any of a glob's matches could land in this place, and the earlier ones were judged
            // for another.
            if follows_unordered
                && argument.unordered
                && role != line.role_at(position.saturating_sub(1))
                && role == Role::Write
            {
                self.judge
                    .unknown_path(Access::Write, argument, argument.span);
            }
            follows_unordered = argument.unordered;
            match role {
                Role::Host => self.host(operand.at, run),
                Role::Checkout | Role::Revision => {
                    git::git_operand(self, role, argument, operand.after_separator, run)
                }
                _ if position == 0 && self.only_runs_first_operand(run) => {
                    self.argument(Role::Read, argument, run)
                }
                _ if run.listed.is_some_and(|listed| listed.is_personal) => {
                    self.argument(role, argument, run)
                }
                Role::Risky | Role::Mention | Role::Remote | Role::Repository | Role::Refspec
                    if run.spells(operand.at) => {}
                _ => self.argument(role, argument, run),
            }
            if line.program.trust == Trust::Listed && !run.spells(operand.at) {
                self.flag_among_operands(operand, run);
            }
        }
        if let Some((role, text)) = line.implied_operand() {
            self.argument(role, &Argument::new(Value::of(text), run.site.span), run);
        }
    }

    pub(crate) fn argument(&mut self, role: Role, argument: &Argument, run: &Run) {
        let (directory, span) = (run.site.directory, argument.span);
        let follows = || {
            run.line
                .flags
                .iter()
                .any(|flag| flag.role == Some(Role::Follows))
        };
        match role {
            Role::Read | Role::Search if argument.exact() == Some("-") => {}
            Role::Read => self.judge.path(Access::Read, argument, directory),
            Role::Search => self.judge.path(
                if follows() {
                    Access::SearchThroughLinks
                } else {
                    Access::Search
                },
                argument,
                directory,
            ),
            Role::List => self.judge.path(Access::List, argument, directory),
            Role::Write => self.judge.path(Access::Write, argument, directory),
            Role::Populate => self.judge.path(Access::Populate, argument, directory),
            Role::Output => self.output_path(argument, run),
            Role::Builds if self.entry_at(argument, run) == Some(OnDisk::Directory) => {
                self.judge.path(Access::Populate, argument, directory)
            }
            Role::Builds => (self.judge).writing(Writing::Builds, |judge| {
                judge.path(Access::Write, argument, directory)
            }),
            Role::Setting => git::git_setting(self, argument, run),
            Role::Linker
                if argument.known > Known::Name
                    || argument.text.contains("extld")
                    || argument.text.contains("extar") =>
            {
                self.acts(
                    Invocation::of(&run.line.name),
                    "can link with another program",
                    span,
                );
            }
            Role::Query => scripts::query(self, argument, run),
            Role::Formats => self.formatted(argument, run),
            Role::Project => self.project(argument, run),
            Role::Revision | Role::Checkout | Role::Pathspec => {
                git::git_operand(self, role, argument, false, run)
            }
            Role::Script => {
                _ = self.unproven(|context| {
                    context.nested_script(argument, run.site.state.child(directory), true, span)
                })
            }
            Role::Filter if argument.exact().is_none_or(could_name_secret) => self
                .judge
                .reveal(Effect::Read(Target::Pattern(argument.shown())), span),
            Role::Variable if argument.exact().is_none_or(is_secret_variable) => {
                self.judge
                    .reveal(Effect::Reveal(Secret::Variable(argument.shown())), span);
            }
            Role::Reveals => self.judge.reveal(
                Effect::Reveal(Secret::PrintedBy(Invocation::of(&run.line.name))),
                run.site.span,
            ),
            Role::Risky => self.acts(
                Invocation::of(&run.line.name),
                "changes a setting",
                run.site.span,
            ),
            Role::Locations => {
                self.mention(argument, run);
                self.paths_in_value(argument, run);
            }
            Role::Repository | Role::Refspec if argument.known > Known::Name => {
                self.unknown_argument(argument, run)
            }
            Role::Mention | Role::Remote | Role::NeedsListing | Role::NeedsListingWithValue => {
                self.mention(argument, run)
            }
            _ => {}
        }
    }
}
