//! Judges one run of one program: whether it may run at all, then what its arguments do.

use super::remedy;
use crate::judge::Ruling;
use crate::judge::paths::{Access, OnDisk};
use crate::judge::rules::Listed;
use crate::list::has;
use crate::programs::handlers::{fetch, files, git, losses, python};
use crate::programs::run::{Run, RunContext, Site};
use crate::programs::without_windows_suffix;
use crate::programs::{CommandLine, Flag, Handler, Role, Trust, handlers};
use crate::values::{Argument, Value};
use crate::{Cause, Effect, Invocation, Target, tasks};
use scout_policy::Key;
use std::mem;
use std::path::{Path, PathBuf};

impl RunContext<'_, '_> {
    /// Returns what the program prints.
    pub(crate) fn invoke(&mut self, words: &[Argument], site: &Site) -> Value {
        let before = self.judge.raised.unclaimed();
        let output = self.judge_run(words, site);
        if self.judge.raised.unclaimed() > before {
            let (line, site, listed) = (&CommandLine::of(words), *site, None);
            let repeat = self.repeat_of(&Run { line, site, listed });
            self.judge.raised.claim(before, repeat);
        }
        output
    }

    fn judge_run(&mut self, words: &[Argument], site: &Site) -> Value {
        let Some(program) = words.first() else {
            return Value::unknown();
        };
        if program.exact().is_none() {
            self.judge.note(
                Effect::Run(Invocation::of_words(vec![program.shown()])),
                Cause::UnknownValue,
                program.span,
            );
            return Value::unknown();
        }
        let line = CommandLine::of(words);
        if tasks::is_teams_own(self, &line, site) {
            return Value::unknown();
        }
        self.judge.check_wide_patterns(&line, site.span, |judge| {
            !is_foreign(program) && files::removes_only_disposables(judge, &line, site.directory)
        });
        if line.may_read_input() {
            self.judge.progress.input.note_reader();
        }
        // Judging an operand may look through all of the flags.
        if !self
            .judge
            .spend(line.flags.len() * line.operands.len() / 8, site.span)
        {
            return Value::unknown();
        }
        let rules = self.judge.rules;
        let inherited = site.rule.map(|rule| Listed {
            rule,
            reach: site.spelled,
            is_personal: false,
        });
        let in_task = self.judge.tasks.also_listed();
        let listed = rules
            .listed
            .find(words, Some(&line))
            .into_iter()
            .chain(inherited)
            .chain(
                in_task
                    .as_ref()
                    .and_then(|also| also.find(words, Some(&line))),
            )
            .chain(
                self.judge
                    .also_listed
                    .and_then(|also| also.find(words, Some(&line))),
            )
            .max_by_key(|listed| listed.reach)
            .map(|listed| Listed {
                is_personal: self
                    .judge
                    .is_personal(Key::AllowedShellCommands, listed.rule),
                ..listed
            });
        if listed.is_none()
            && let Some(words) = self.as_if_activated(words, site)
        {
            return self.invoke(&words, site);
        }
        self.judge.note_checks(&line);
        if let Some(wrapper) = rules
            .wrappers
            .find(words, None)
            .filter(|wrapper| wrapper.reach < words.len())
        {
            let ruling = Ruling::new(Effect::run(wrapper.rule), Cause::ListedCommand)
                .by(Key::CommandWrappers, wrapper.rule);
            self.judge.record(ruling, program.span);
            self.judge.progress.has_run_unproved = true;
            let start = wrapper.reach
                + usize::from(
                    words
                        .get(wrapper.reach)
                        .is_some_and(|word| word.text == "--"),
                );
            let run = Run {
                line: &line,
                site: *site,
                listed,
            };
            self.invoke_from(start, &run);
            // The wrapper's own options are not known, so the command may start after them.
            let options = words
                .iter()
                .skip(start)
                .take_while(|word| word.text.starts_with('-'))
                .count();
            (start + options..start + options + options.min(2))
                .for_each(|start| self.possible_command(start, &run));
            return Value::unknown();
        }
        let may_be_known = !is_foreign(program) && !self.judge.policy.shell_allowlist_only;
        if line.is_version_query() && may_be_known && !self.judge.has_module_path() {
            self.judge
                .note(Effect::run(&line.name), Cause::KnownProgram, site.span);
            return Value::unknown();
        }
        if tasks::look_inside(self, &line, site, listed) {
            // A script's name is taken at its word, whatever its text.
            let (line, site) = (&line, *site);
            self.stakes(&Run { line, site, listed });
            return Value::unknown();
        }
        let moved = self.working_directory(&line, site.directory);
        let directory = moved.as_ref().map_or(site.directory, Option::as_ref);
        let run = Run {
            line: &line,
            site: Site { directory, ..*site },
            listed,
        };
        handlers::secrets::judge_leaks(self, &run);
        if listed.is_none()
            && !is_foreign(program)
            && let Some(fetching) = fetch::plain_fetch(&run)
        {
            fetching.judge(self, &run);
            return Value::unknown();
        }
        if line.name == "python"
            && may_be_known
            && listed.is_none()
            && !self.judge.only_denials
            && python::judge_if_proved(self, &run)
        {
            return Value::unknown();
        }
        let is_followed = is_fully_known(&line) && !is_foreign(program);
        let tidies = self.note_upkeep(&line, is_followed);
        let outer = mem::replace(&mut self.judge.upkeep.is_tidying, tidies);
        let outer_writing = losses::begin_run(self.judge, &run, is_followed, tidies);
        self.judge_permission(&run, program);
        crate::powershell::launchers::look_inside(self, &run);
        if !is_followed || line.program.handler == Some(Handler::Shell) {
            self.stakes(&run);
        }
        line.possible_commands()
            .into_iter()
            .for_each(|start| self.possible_command(start, &run));
        self.judge.disk.rewrites.keeps_contents = has("chmod rm touch", &line.name);
        let output = handlers::judge_arguments(self, &run);
        self.judge.disk.rewrites.keeps_contents = false;
        self.judge.upkeep.is_tidying = outer;
        self.judge.at_risk.writing = outer_writing;
        output
    }

    /// The command with its program by name, if that lies in a virtual environment of the
    /// repository or in one of conda's.
    fn as_if_activated(&self, words: &[Argument], site: &Site) -> Option<Vec<Argument>> {
        let (program, arguments) = words.split_first()?;
        let (_, name) = program.text.rsplit_once('/')?;
        let is_installed = self
            .judge
            .is_in_virtual_environment(site.directory, &program.text)
            || self.judge.is_in_conda_environment(&program.text);
        is_installed.then(|| [&[program.with_text(name)], arguments].concat())
    }

    /// Records whether the program may run at all.
    fn judge_permission(&mut self, run: &Run, program: &Argument) {
        let (line, span) = (run.line, run.site.span);

        let may_be_replaced = self.judge.has_module_path() && line.file.written_in_python;
        let is_known = is_fully_known(line) && !is_foreign(program) && !may_be_replaced;
        if !is_known || line.program.handler == Some(Handler::ProjectTool) {
            self.judge.check_locations(run.site.directory, span);
        }
        self.judge.progress.has_run_unproved |= !is_known;
        match run.listed {
            Some(listed) => {
                let ruling = Ruling::new(Effect::run(listed.rule), Cause::ListedCommand);
                self.judge
                    .record(ruling.by(Key::AllowedShellCommands, listed.rule), span);
            }
            None if is_known && !self.judge.policy.shell_allowlist_only => {
                self.judge
                    .note(Effect::run(&line.name), Cause::KnownProgram, span);
            }
            None => {
                self.unlisted(run, Cause::Unlisted);
                if program.text.contains('/') && !is_known {
                    self.unlisted(run, Cause::ProgramByPath);
                }
            }
        }
        if !is_known || line.family() == "git" {
            self.require_repo(run);
        }
    }

    /// Names the program, because the redactor would not recognise a secret in the argument alone.
    pub(crate) fn unknown_argument(&mut self, argument: &Argument, run: &Run) {
        self.judge.note(
            Effect::run(run.line.family()),
            Cause::UnknownValue,
            argument.span,
        );
    }

    pub(crate) fn unlisted(&mut self, run: &Run, cause: Cause) {
        let invocation = Invocation {
            script: self.script_of(run),
            ..Invocation::of_words(remedy::narrowest_pattern(run.line))
        };
        let ruling = remedy::advised(Ruling::new(Effect::Run(invocation), cause), run);
        self.judge.record(ruling, run.site.span);
    }

    /// Whether the first operand is an unlisted script that a shell or interpreter only reads and
    /// runs.
    pub(crate) fn only_runs_first_operand(&self, run: &Run) -> bool {
        let takes_script = matches!(
            run.line.program.handler,
            Some(Handler::Interpreter | Handler::Shell)
        );
        let is_unlisted = run.listed.is_none() || self.judge.also_listed.is_some();
        takes_script && is_unlisted && run.line.flags.is_empty() && self.script_of(run).is_some()
    }

    /// The file that holds the code to run, where the command names one by its path.
    fn script_of(&self, run: &Run) -> Option<PathBuf> {
        let line = run.line;
        let takes_script = matches!(
            line.program.handler,
            Some(Handler::Interpreter | Handler::Shell)
        ) || line.name == "bun run";
        let script = if takes_script {
            line.operands
                .first()
                .filter(|_| line.nested.is_none())?
                .argument
        } else {
            line.words
                .first()
                .filter(|program| program.text.contains('/'))?
        };
        let (real, entry) = self
            .judge
            .disk
            .resolve(run.site.directory, Path::new(script.exact()?))?;
        let is_made_here = self.judge.disk.changed_to(&real).is_some();
        (entry == OnDisk::File || is_made_here).then_some(real)
    }

    /// Objects unless the program runs inside the repository.
    pub(crate) fn require_repo(&mut self, run: &Run) {
        let span = run.site.span;
        match run.site.directory {
            Some(directory) if self.judge.places.is_in_repo(&directory.real) => {
                if run.line.family() == "git" {
                    git::check_git_directory(self, directory, span);
                }
            }
            // A session in a linked worktree may look at the repository's other checkouts.
            Some(directory)
                if run.line.family() == "git"
                    && is_fully_known(run.line)
                    && self.judge.places.is_in_other_checkout(&directory.real) =>
            {
                git::check_git_directory(self, directory, span);
            }
            // The user has opened this place for reading, and so vouches for its git settings.
            Some(directory)
                if run.line.family() == "git"
                    && is_fully_known(run.line)
                    && self
                        .judge
                        .read_ruling(Access::Search, &directory.real)
                        .rule
                        .is_some() => {}
            Some(directory) => self.judge.note(
                Effect::Enter(self.judge.target(&directory.real)),
                Cause::OutsideRepo,
                span,
            ),
            None => self.judge.note(
                Effect::Enter(Target::unresolved(&Value::unknown())),
                Cause::UnknownValue,
                span,
            ),
        }
    }
}

/// Named by a path other than the system's own, so that its name says nothing sure of what it does.
pub(super) fn is_foreign(program: &Argument) -> bool {
    program
        .text
        .rsplit_once('/')
        .is_some_and(|(directory, _)| !has("/bin /sbin /usr/bin /usr/sbin", directory))
        || program
            .text
            .contains(|next: char| next.is_uppercase() || next == '@')
        || without_windows_suffix(&program.text) != program.text
}

/// Whether the line's row describes all of its effects.
pub(super) fn is_fully_known(line: &CommandLine) -> bool {
    let needs_listing = |role| matches!(role, Role::NeedsListing | Role::NeedsListingWithValue);
    // A parent's row may accept flags that it does not know, and those could change what a
    // subcommand does.
    let is_unknown_global = |flag: &Flag| flag.role.is_none() && flag.level < line.subcommands;
    line.program.trust != Trust::Listed
        && !line
            .flags
            .iter()
            .any(|flag| flag.role.is_some_and(needs_listing) || is_unknown_global(flag))
        && !(0..line.operands.len()).any(|position| needs_listing(line.role_at(position)))
        && !line
            .implied_operand()
            .is_some_and(|(role, _)| needs_listing(role))
}
