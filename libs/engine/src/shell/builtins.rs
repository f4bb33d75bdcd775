//! The builtins that change the shell itself. The others are rows in the program tables.

use super::Shell;
use super::flow::{Flow, either};
use crate::judge::Judging;
use crate::judge::paths::{Directory, OnDisk, as_written};
use crate::list::has;
use crate::programs::CommandLine;
use crate::programs::run::Site;
use crate::syntax::is_name;
use crate::values::{Argument, Directories, State, Value};
use crate::{Cause, Effect, Invocation, Secret, Span};
use std::path::Path;

const HARMLESS_OPTIONS: &str = "errexit errtrace noclobber nounset pipefail verbose xtrace";

impl Shell<'_, '_> {
    pub(super) fn builtin(&mut self, words: &[Argument], mut state: State, span: Span) -> Flow {
        let Some((name, arguments)) = words.split_first() else {
            return Flow::any_status(state);
        };
        let name = name.text.as_str();
        self.judge
            .check_wide_patterns(&CommandLine::of(words), span, |_| false);
        let is_followed = match name {
            "cd" | "pushd" | "popd" => return self.change_directory(name, arguments, state, span),
            "exit" | "return" | "break" | "continue" | "shift" => {
                return self.jump(name, arguments, state, span);
            }
            "export" | "local" | "declare" | "typeset" => {
                self.declare_names(words, &mut state, span)
            }
            "read" | "mapfile" | "readarray" | "unset" => {
                self.judge.progress.input.note_reader();
                self.set_names(words, &mut state, span)
            }
            "set" => self.set_options(arguments, &mut state, span),
            "trap" => self.trap(arguments),
            "eval" => {
                // Its text may hold a blocked command.
                let mut text = Value::of("");
                arguments
                    .iter()
                    .flat_map(|word| [word.value.clone(), Value::of(" ")])
                    .for_each(|part| text.append(&part));
                self.unproven(|shell| shell.nested_script(&text, state.clone(), false, span));
                false
            }
            "alias" => {
                let bodies = arguments
                    .iter()
                    .filter_map(|word| Some(word.with_text(word.text.split_once('=')?.1)));
                self.for_denials(|shell| {
                    bodies
                        .for_each(|body| _ = shell.nested_script(&body, state.clone(), false, span))
                });
                false
            }
            "source" | "." => self.source(words, &mut state, span),
            _ => false,
        };
        if !is_followed {
            self.judge.progress.success.may_hide_failure = true;
            self.judge.note(Effect::run(name), Cause::Environment, span);
        }
        Flow::any_status(state)
    }

    /// A sourced file can do anything to the shell, so only a listed one passes, and nothing is
    /// known after it. The one exception activates a virtual environment of the repository.
    fn source(&mut self, words: &[Argument], state: &mut State, span: Span) -> bool {
        let directory = state.directories.first().cloned().flatten();
        if let [_, file] = words
            && file.exact().is_some_and(|file| file.ends_with("/activate"))
            && self
                .judge
                .is_in_virtual_environment(directory.as_ref(), &file.text)
            && !self.judge.policy.shell_allowlist_only
        {
            self.judge
                .note(Effect::run("activate"), Cause::KnownProgram, span);
            state.set("VIRTUAL_ENV", Value::unknown());
            return true;
        }
        let input = Value::unknown();
        self.invoke(
            words,
            &Site {
                directory: directory.as_ref(),
                state,
                input: &input,
                span,
                spelled: 0,
                rule: None,
            },
        );
        *state = state.child(directory.as_ref());
        self.judge.rules.listed.find(words, None).is_some()
    }

    fn jump(&mut self, name: &str, arguments: &[Argument], mut state: State, span: Span) -> Flow {
        // zsh evaluates the argument as arithmetic.
        if let Some(unsure) = arguments.iter().find(|argument| !argument.is_numeric()) {
            self.judge
                .note(Effect::run(unsure.shown()), Cause::UnknownValue, span);
        }
        let fails = matches!(arguments, [status] if status.exact().is_some_and(|status| matches!(status.parse(), Ok(1_u8..))));
        match name {
            "shift" => state.arguments = None,
            "exit" => self.judge.progress.success.may_hide_failure |= !fails,
            _ => {
                self.judge.progress.success.may_hide_failure |=
                    name == "return" && self.calls.is_empty();
                self.jumps = either(self.jumps.take(), Some(state.clone()));
            }
        }
        Flow::any_status(Some(state).filter(|_| name != "exit" || arguments.len() > 1))
    }

    fn change_directory(
        &mut self,
        name: &str,
        arguments: &[Argument],
        state: State,
        span: Span,
    ) -> Flow {
        let here = state.directories.first().and_then(Option::as_ref);
        let is_physical = matches!(arguments, [option, _] if option.text == "-P");
        let operands = match arguments {
            [option, rest @ ..] if name == "cd" && has("-- -L -P", &option.text) => rest,
            _ => arguments,
        };
        let unknown = || (Directories::from([None]), true);
        let remembered = |directories: &Option<Directories>| {
            directories
                .clone()
                .map_or_else(unknown, |known| (known, false))
        };
        let (directories, may_fail) = match (name, operands) {
            ("popd", []) => remembered(&state.pushed),
            ("cd", [target]) if target.text == "-" => remembered(&state.previous),
            ("cd", []) => self
                .variable("HOME", &state, span)
                .exact()
                .map_or_else(unknown, |home| self.destinations(here, home, false)),
            ("cd" | "pushd", [target]) if !target.text.starts_with(['-', '+']) => {
                target.exact().map_or_else(unknown, |target| {
                    self.destinations(here, target, is_physical)
                })
            }
            _ => unknown(),
        };
        let left = Some(state.directories.clone());
        let pushed = match name {
            "pushd" if operands.len() == 1 && directories.iter().all(Option::is_some) => {
                left.clone()
            }
            "cd" => state.pushed.clone(),
            _ => None,
        };
        let moved = State {
            directories,
            previous: left,
            pushed,
            ..state.clone()
        };
        Flow {
            succeeded: Some(moved),
            failed: (may_fail || self.judge.disk.has_lost_trees()).then_some(state),
            output: Value::unknown(),
        }
    }

    /// Where `cd` may end up, and whether it may fail.
    fn destinations(
        &self,
        from: Option<&Directory>,
        target: &str,
        is_physical: bool,
    ) -> (Directories, bool) {
        let disk = &self.judge.disk;
        let physical = || {
            disk.resolve(from, Path::new(target))
                .map(|(real, _)| Directory {
                    logical: real.clone(),
                    real,
                })
        };
        let spelt = as_written(from, Path::new(target));
        let logical = if is_physical {
            physical()
        } else {
            Directory::at(disk, &spelt)
        };
        // Looking up `.` inside a directory needs the same permission as entering it.
        let can_enter = |path: &Path| disk.entry(&path.join(".")) == OnDisk::Directory;
        let as_typed = from.map_or(Path::new(""), |from| &from.real).join(target);
        if logical
            .as_ref()
            .is_some_and(|logical| can_enter(&logical.real))
            && can_enter(&as_typed)
        {
            return ([logical].into(), false);
        }
        // When the path without its `..` is no directory, bash tries it as typed.
        let fallback = physical().filter(|physical| {
            logical
                .as_ref()
                .is_none_or(|logical| logical.real != physical.real)
        });
        (
            [logical].into_iter().chain(fallback.map(Some)).collect(),
            true,
        )
    }

    fn declare_names(&mut self, words: &[Argument], state: &mut State, span: Span) -> bool {
        let Some((builtin, arguments)) = words.split_first() else {
            return false;
        };
        let mut is_followed = true;
        for argument in arguments {
            match argument.exact() {
                Some("-a" | "-x" | "--") => {}
                Some(name) if is_name(name) && builtin.text == "export" => {
                    self.judge.check_export(name, &Value::unknown(), span)
                }
                // Outside a function zsh prints the variable.
                Some(name) if is_name(name) && !self.calls.is_empty() => {
                    self.judge.check_export(name, &Value::unknown(), span);
                    self.assign(name, Value::unknown(), state, span);
                    self.calls
                        .iter_mut()
                        .for_each(|call| call.locals.push(name.to_owned()));
                }
                _ => is_followed = false,
            }
        }
        is_followed
    }

    /// `read`, `mapfile` and `unset` evaluate a subscript in a name, so only plain names pass.
    fn set_names(&mut self, words: &[Argument], state: &mut State, span: Span) -> bool {
        let line = CommandLine::of(words);
        let names = line.arguments().into_iter().chain(line.values_of("-a"));
        let mut is_followed =
            line.unsure.is_none() && line.flags.iter().all(|flag| flag.role.is_some());
        is_followed &= line
            .values_of("-n -N -t -u")
            .all(|number| number.is_numeric());
        for name in names {
            match name.exact().filter(|name| is_name(name)) {
                // With no such variable, `unset` removes the function.
                Some(name) if !state.functions.contains_key(name) => {
                    self.assign(name, Value::unknown(), state, span)
                }
                _ => is_followed = false,
            }
        }
        for implied in ["REPLY", "MAPFILE", "reply"] {
            if state.get(implied).is_some() {
                state.set(implied, Value::unknown());
            }
        }
        is_followed
    }

    fn set_options(&mut self, arguments: &[Argument], state: &mut State, span: Span) -> bool {
        if arguments.is_empty() {
            self.judge.reveal(
                Effect::Reveal(Secret::PrintedBy(Invocation::of("set"))),
                span,
            );
        }
        let mut words = arguments.iter().map(|argument| argument.exact());
        while let Some(word) = words.next() {
            let Some(word) = word else { return false };
            let Some(letters) = word
                .strip_prefix(['-', '+'])
                .filter(|letters| !matches!(*letters, "-" | ""))
            else {
                state.arguments = None;
                return true;
            };
            for letter in letters.chars().filter(|letter| !"euvxCE".contains(*letter)) {
                match words
                    .next()
                    .flatten()
                    .filter(|option| letter == 'o' && has(HARMLESS_OPTIONS, option))
                {
                    Some("pipefail") => state.pipefail = word.starts_with('-'),
                    Some(_) => {}
                    None => return false,
                }
            }
        }
        true
    }
}
