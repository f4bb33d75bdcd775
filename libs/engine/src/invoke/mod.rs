//! Judges one run of one program: whether it may run at all, then what its arguments do.

mod arguments;
mod awk;
mod bsd;
mod files;
mod find;
mod find_filter;
mod flag_values;
mod git;
mod github;
mod guard;
mod nested;
mod ordinary;
mod output;
mod ps;
mod remedy;
mod scripts;
mod sed;
mod utilities;

use crate::list::has;
use crate::paths::{Access, Directory};
use crate::programs::{Handler, Reading, Role, Trust, is_version_query};
use crate::rules::{Listed, Match};
use crate::shell::{Argument, Shell, State, Value};
use crate::{Cause, Effect, EffectKind, Span};

/// With one of these, a check ends well without having checked anything.
const IDLE_FLAGS: &str =
    "--co --collect-only --dry-run --help --list --listTests --no-run --version -h";

/// Where and how a program is started.
#[derive(Clone, Copy)]
pub(crate) struct Site<'s> {
    pub directory: Option<&'s Directory>,
    pub state: &'s State,
    pub input: &'s Value,
    pub span: Span,
    /// The rule of an outer command that reaches into this one, as `uv run pytest` does, and over how many words.
    pub rule: Option<&'s str>,
    pub spelled: usize,
}

/// A program's command line, with what the policy says of it.
#[derive(Clone, Copy)]
struct Run<'r> {
    reading: &'r Reading<'r>,
    site: Site<'r>,
    listed: Option<Listed<'r>>,
}

impl Run<'_> {
    /// Whether the listed rule itself holds the word at this place.
    fn spells(&self, at: usize) -> bool {
        self.listed.is_some_and(|listed| at < listed.reach)
    }
}

impl Shell<'_, '_> {
    /// Returns what the program prints.
    pub(crate) fn invoke(&mut self, words: &[Argument], site: &Site) -> Value {
        let Some(program) = words.first() else {
            return Value::unknown();
        };
        if program.exact().is_none() {
            self.unknown_value(EffectKind::Run, program, program.span);
            return Value::unknown();
        }
        let reading = Reading::of(words);
        self.check_blocked(&reading, site.span);
        // Judging an operand may look through all of the flags.
        if !self.spend(reading.flags.len() * reading.operands.len() / 8, site.span) {
            return Value::unknown();
        }
        let rules = self.judge.rules;
        let inherited = site.rule.map(|rule| Listed {
            rule,
            reach: site.spelled,
        });
        let listed = rules
            .listed
            .find(words, Some(&reading))
            .into_iter()
            .chain(inherited)
            .max_by_key(|listed| listed.reach);
        self.note_checks(&reading);
        if let Some(wrapper) = rules
            .wrappers
            .find(words, None)
            .filter(|wrapper| wrapper.reach < words.len())
        {
            let effect = Effect::new(EffectKind::Run, wrapper.rule, Cause::ListedCommand)
                .by("command_wrappers", wrapper.rule);
            self.judge.record(effect, program.span);
            let start = wrapper.reach
                + usize::from(
                    words
                        .get(wrapper.reach)
                        .is_some_and(|word| word.text == "--"),
                );
            let run = Run {
                reading: &reading,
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
        if is_version_query(&reading)
            && !is_foreign(program)
            && !self.judge.policy.shell_allowlist_only
        {
            self.judge.note(
                EffectKind::Run,
                &reading.name,
                Cause::KnownProgram,
                site.span,
            );
            return Value::unknown();
        }
        let moved = self.working_directory(&reading, site.directory);
        let directory = moved.as_ref().map_or(site.directory, Option::as_ref);
        let run = Run {
            reading: &reading,
            site: Site { directory, ..*site },
            listed,
        };
        self.standing(&run, program);
        reading
            .possible_commands()
            .into_iter()
            .for_each(|start| self.possible_command(start, &run));
        self.effects(&run)
    }

    pub(crate) fn check_blocked(&mut self, reading: &Reading, span: Span) {
        let (rules, home) = (self.judge.rules, self.judge.context.home.as_deref());
        for found in rules.blocked.matches(reading, home, &self.pipes.upstream) {
            match found {
                Match::Sure(rule) => {
                    let effect = Effect::new(EffectKind::Run, rule, Cause::BlockedCommand);
                    self.judge
                        .record(effect.by("blocked_shell_commands", rule), span);
                }
                Match::Possible => {
                    self.judge
                        .note(EffectKind::Run, reading.family(), Cause::UnknownValue, span)
                }
                Match::Upstream(progress) if self.pipes.this_stage.contains(&progress) => {}
                Match::Upstream(progress) => self.pipes.this_stage.push(progress),
            }
        }
    }

    fn note_checks(&mut self, reading: &Reading) {
        if self.success.covers_this && !self.success.spoilt {
            let is_idle_after = |reach: usize| {
                reading
                    .words
                    .iter()
                    .skip(reach)
                    .any(|word| has(IDLE_FLAGS, &word.text))
            };
            let checks = self
                .judge
                .rules
                .checks
                .matches(reading.words, Some(reading));
            self.success.passed.extend(
                checks
                    .iter()
                    .filter(|check| !is_idle_after(check.reach))
                    .map(|check| check.rule.to_owned()),
            );
        }
        self.success.spoilt |= reading.name == "exec" && reading.nested.is_some();
    }

    /// Records whether the program may run at all.
    fn standing(&mut self, run: &Run, program: &Argument) {
        let (reading, span) = (run.reading, run.site.span);

        let is_known = is_fully_known(reading) && !is_foreign(program);
        match run.listed {
            Some(listed) => {
                let effect = Effect::new(EffectKind::Run, listed.rule, Cause::ListedCommand);
                self.judge
                    .record(effect.by("allowed_shell_commands", listed.rule), span);
            }
            None if is_known && !self.judge.policy.shell_allowlist_only => {
                self.judge
                    .note(EffectKind::Run, &reading.name, Cause::KnownProgram, span);
            }
            None => {
                self.unlisted(run, Cause::Unlisted);
                if program.text.contains('/') && !is_known {
                    self.unlisted(run, Cause::ProgramByPath);
                }
            }
        }
        if !is_known || reading.family() == "git" {
            self.require_repo(run);
        }
    }

    /// Names the program, because the redactor would not recognise a secret in the argument alone.
    fn unknown_argument(&mut self, argument: &Argument, run: &Run) {
        self.judge.note(
            EffectKind::Run,
            run.reading.family(),
            Cause::UnknownValue,
            argument.span,
        );
    }

    fn unlisted(&mut self, run: &Run, cause: Cause) {
        let pattern = remedy::narrowest_pattern(run.reading);
        let effect = Effect::new(EffectKind::Run, &pattern, cause)
            .mended_by("allowed_shell_commands", pattern);
        self.judge.record(effect, run.site.span);
    }

    fn require_repo(&mut self, run: &Run) {
        let span = run.site.span;
        match run.site.directory {
            Some(directory) if self.judge.places.is_in_repo(&directory.real) => {
                if run.reading.family() == "git" {
                    self.check_git_directory(directory, span);
                }
            }
            // A session in a linked worktree may look at the repository's other checkouts.
            Some(directory)
                if run.reading.family() == "git"
                    && is_fully_known(run.reading)
                    && self.judge.places.is_in_other_checkout(&directory.real) =>
            {
                self.check_git_directory(directory, span);
            }
            // The user has opened this place for reading, and so vouches for its git settings.
            Some(directory)
                if run.reading.family() == "git"
                    && is_fully_known(run.reading)
                    && self
                        .judge
                        .read_effect(Access::Search, &directory.real)
                        .rule
                        .is_some() => {}
            Some(directory) => self.judge.note(
                EffectKind::Enter,
                &self.judge.shown(&directory.real),
                Cause::OutsideRepo,
                span,
            ),
            None => self.unknown_value(EffectKind::Enter, &Value::unknown(), span),
        }
    }

    fn effects(&mut self, run: &Run) -> Value {
        let program = run.reading.program;
        if program.trust == Trust::Inert {
            return self.output(run);
        }
        if program.handler == Some(Handler::Find) {
            return self.find(run);
        }
        self.flags(run);
        if run.listed.is_some() {
            for departure in ordinary::departures(run) {
                self.judge.note(
                    EffectKind::Run,
                    &departure.subject,
                    departure.cause,
                    run.site.span,
                );
            }
        }
        self.late_options(run);
        match program.handler {
            Some(Handler::Awk) => self.awk(run),
            Some(Handler::Copy | Handler::Move | Handler::Link) => self.transfer(run),
            Some(Handler::Date) => self.date(run),
            Some(Handler::GitConfig) => self.git_config(run),
            Some(Handler::Dd) => self.dd(run),
            Some(Handler::Env) => return self.env(run),
            Some(Handler::Flock) => self.flock(run),
            Some(Handler::Guard) => self.guard(run),
            Some(Handler::Interpreter) => self.interpreter(run),
            Some(Handler::JoinsScript) => self.joined_script(run),
            Some(Handler::Jq) => self.jq(run),
            Some(Handler::Kill) => self.kill(run),
            Some(Handler::Make) => self.targets(run),
            Some(Handler::Mode) => self.change_mode(run),
            Some(Handler::Printf) => self.printf(run),
            Some(Handler::Ps) => self.ps(run),
            Some(Handler::Remove) => self.remove(run),
            Some(Handler::Sed) => self.sed(run),
            Some(Handler::Shell) => return self.shell(run),
            Some(Handler::Test) => self.test_command(run),
            Some(Handler::Xargs) => self.xargs(run),
            Some(Handler::Find | Handler::GitHubApi) | None => self.operands(run),
        }
        match run
            .reading
            .nested
            .filter(|_| program.handler != Some(Handler::Xargs))
        {
            Some(start) => self.wrapped(start, run),
            None => self.output(run),
        }
    }
}

/// Named by a path other than the system's own, so that its name says nothing sure of what it does.
fn is_foreign(program: &Argument) -> bool {
    program
        .text
        .rsplit_once('/')
        .is_some_and(|(directory, _)| !has("/bin /sbin /usr/bin /usr/sbin", directory))
        || program
            .text
            .contains(|next: char| next.is_uppercase() || next == '@')
}

fn is_fully_known(reading: &Reading) -> bool {
    let is_beyond = |role| matches!(role, Role::Beyond | Role::BeyondWith);
    // A parent's row may accept flags that it does not know, and those could change what a subcommand does.
    let is_unknown_global =
        |flag: &crate::programs::Flag| flag.role.is_none() && flag.level < reading.subcommands;
    reading.program.trust != Trust::Listed
        && !reading
            .flags
            .iter()
            .any(|flag| flag.role.is_some_and(is_beyond) || is_unknown_global(flag))
        && !(0..reading.operands.len()).any(|position| is_beyond(reading.role_at(position)))
        && !reading
            .implied_operand()
            .is_some_and(|(role, _)| is_beyond(role))
}
