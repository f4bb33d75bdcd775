//! Runs of programs, and of cmdlets that are not known. They go to the same program files as the
//! shell's commands.

use super::PowerShell;
use super::data::Data;
use super::paths::environment_variable;
use super::requoting::split_again;
use super::syntax::ast::{Element, Expression, Form, Quoting};
use crate::judge::Ruling;
use crate::judge::paths::Directory;
use crate::list::has;
use crate::programs::run::Site;
use crate::programs::{is_windows_executable, without_windows_suffix};
use crate::shell;
use crate::values::{Argument, Known, Value};
use crate::{Cause, Effect, Span, Stake};
use std::mem;
use std::rc::Rc;

/// What `cmd.exe` would act on.
const CMD_SIGNS: [char; 7] = ['&', '|', '<', '>', '^', '%', '\n'];

/// An argument before its wildcards and its `~` are expanded.
struct Word {
    argument: Argument,
    quoting: Quoting,
}

/// The name by which the policy and the program files know a program.
pub(super) fn program_name(spelt: &str) -> String {
    let (path, lower) = (spelt.replace('\\', "/"), spelt.to_lowercase());
    let stem = without_windows_suffix(&lower);
    let is_kept = path.contains('/') || (is_cmdlet_name(spelt) && stem == lower);
    if is_kept { path } else { stem.to_owned() }
}

/// Whether a name is written like `Set-Alias`.
fn is_cmdlet_name(name: &str) -> bool {
    name.contains('-') && name.starts_with(char::is_uppercase)
}

impl PowerShell<'_, '_> {
    /// Judges a command that is not a known cmdlet, and gives what it puts out.
    pub(super) fn native(
        &mut self,
        spelt: &str,
        elements: &[Element],
        input: Option<&Data>,
        span: Span,
    ) -> Data {
        let name = program_name(spelt);
        let words = self.native_words(elements);
        let is_piped = input.is_some();
        // How other text is encoded on its way to a program depends on settings.
        let text = input.and_then(Data::exact).filter(|text| text.is_ascii());
        let input = text.map_or_else(Value::unknown, |text| Value::of(format!("{text}\n")));
        if self.is_on_windows && !is_windows_executable(&name) {
            let is_open =
                |word: &Value| !word.text.contains(' ') || word.text.contains(['"', '%', '\n']);
            let risky = words
                .iter()
                .find(|word| word.argument.text.contains(CMD_SIGNS) && is_open(&word.argument));
            if let Some(word) = risky {
                self.unproved("an argument that `cmd.exe` may run", word.argument.span);
            }
        }
        for word in &words {
            if let Some(variable) = environment_variable(&word.argument) {
                self.show_environment(Some(variable), word.argument.span);
            }
        }
        // Only the stage itself is given the pipe, and not a program in its script block.
        let was_piped = mem::replace(&mut self.judge.progress.input.is_replaced, is_piped);
        self.in_each_directory(|shell, directory| {
            for arguments in shell.readings(&words, directory) {
                let program = Argument::new(Value::of(&name), span);
                shell.invoke(
                    &[&[program], arguments.as_slice()].concat(),
                    directory,
                    &input,
                    span,
                );
            }
        });
        self.judge.progress.input.is_replaced = was_piped;
        self.has_exit_code = true;
        let names_guard =
            |word: &Word| word.argument.text.to_lowercase().contains("frontier-scout");
        if has("stop-process taskkill", &name.to_lowercase()) && words.iter().any(names_guard) {
            self.judge
                .note(Effect::run(&name), Cause::SelfProtection, span);
        }
        if name.eq_ignore_ascii_case("Stop-Process") {
            self.stop_by_name(&words, is_piped, span);
        }
        // These are functions that change the directory.
        if has("cd.. cd/ cd~", &name) || name.ends_with(':') {
            self.change(span, |scope| scope.process.directories = [None].into());
        }
        if is_cmdlet_name(&name) || name.ends_with(".ps1") {
            // It runs in this process, so it may have set any variable.
            self.change(span, |scope| scope.variables = Rc::default());
            return Data::Any;
        }
        Data::Plain
    }

    /// Objects to stopping processes that are picked by anything but their ids.
    fn stop_by_name(&mut self, words: &[Word], is_piped: bool, span: Span) {
        let is_name_flag = |word: &Word| {
            let flag = word.argument.text.to_lowercase();
            flag.len() > 1
                && ["-name", "-processname"]
                    .iter()
                    .any(|it| it.starts_with(&flag))
        };
        if is_piped || words.iter().any(is_name_flag) {
            let ruling = Ruling {
                stake: Some(Stake::Destroys),
                ..Ruling::new(Effect::run("Stop-Process"), Cause::Grave)
            };
            let says = "stops every process that it finds, your own too";
            self.judge.record(ruling.saying(says), span);
        }
    }

    /// Judges one run of a program, as the shell would have it judged.
    pub(super) fn invoke(
        &mut self,
        words: &[Argument],
        directory: Option<&Directory>,
        input: &Value,
        span: Span,
    ) {
        if self
            .judge
            .spend(words.iter().map(|word| word.text.len() + 8).sum(), span)
        {
            let site = Site {
                directory,
                state: &self.scope.process,
                input,
                span,
                rule: None,
                spelled: 0,
            };
            shell::run_program(self.judge, words, &site);
        }
    }

    fn native_words(&mut self, elements: &[Element]) -> Vec<Word> {
        let mut words = Vec::new();
        let fixed = |value, span| Word {
            argument: Argument::new(value, span),
            quoting: Quoting::Quoted,
        };
        for element in elements {
            match element {
                Element::EndOfParameters(span) => {
                    words.push(fixed(Value::of("--"), *span));
                }
                Element::Parameter {
                    name,
                    value: None,
                    span,
                } => words.push(fixed(Value::of(format!("-{name}")), *span)),
                Element::Parameter {
                    name,
                    value: Some(value),
                    span,
                } => {
                    let mut joined = Value::of(format!("-{name}:"));
                    match self.native_value(value).as_slice() {
                        [only] => joined.append(&only.argument),
                        _ => joined.append(&Value::some(Known::Words)),
                    }
                    words.push(fixed(joined, *span));
                }
                Element::Argument(value) => words.extend(self.native_value(value)),
            }
        }
        words
    }

    fn native_value(&mut self, expression: &Expression) -> Vec<Word> {
        let value = self.value(expression);
        let (values, quoting) = match &expression.form {
            // A program gets `a,b` as it was written, and `a, b` as two words.
            Form::List(items) => {
                let bare: Option<Vec<_>> = items
                    .iter()
                    .map(|item| item.literal().filter(|_| item.is_bare()))
                    .collect();
                let joined = bare.map(|items| items.join(","));
                let is_tight =
                    |text: &String| text.len() == expression.span.end - expression.span.start;
                (
                    vec![
                        joined
                            .filter(is_tight)
                            .map_or(Value::some(Known::Words), Value::of),
                    ],
                    Quoting::Mixed,
                )
            }
            // It is not proved, but what it is known to hold may be blocked.
            Form::Splat(variable) => (self.read(variable).words(), Quoting::Mixed),
            Form::Text(_, quoting) => (value.words(), *quoting),
            _ => (value.words(), Quoting::Mixed),
        };
        values
            .into_iter()
            .map(|value| Word {
                argument: Argument::new(value, expression.span),
                quoting,
            })
            .collect()
    }

    /// Each list of arguments that the program may get. Elsewhere PowerShell expands the wildcards
    /// of a bare word, and on Windows a program may expand any.
    fn readings(&mut self, words: &[Word], directory: Option<&Directory>) -> Vec<Vec<Argument>> {
        let (mut expanded, mut written) = (Vec::new(), Vec::new());
        for Word { argument, quoting } in words {
            let may_expand =
                *quoting != Quoting::Quoted || (self.is_on_windows && !argument.text.contains(' '));
            let matches = if may_expand {
                self.expanded(argument, directory)
            } else {
                vec![argument.clone()]
            };
            if *quoting == Quoting::Bare && !self.is_on_windows {
                written.extend(matches.iter().cloned());
            } else {
                written.push(argument.clone());
            }
            expanded.extend(matches);
        }
        let mut readings = vec![expanded, written];
        if self.is_on_windows {
            readings.extend(readings.last().map(|written| split_again(written)));
        }
        readings.dedup_by(|left, right| {
            left.iter()
                .map(|word| &word.value)
                .eq(right.iter().map(|word| &word.value))
        });
        readings
    }

    fn expanded(&mut self, word: &Argument, directory: Option<&Directory>) -> Vec<Argument> {
        let mut path = word.value.clone();
        if word.text == "~"
            || word.text.starts_with("~/")
            || (self.is_on_windows && word.text.starts_with("~\\"))
        {
            let home = self
                .judge
                .context
                .home
                .as_ref()
                .and_then(|home| home.to_str());
            path = home.map_or_else(Value::unknown, Value::of);
            path.append(&word.part(word.text.trim_start_matches('~')));
        }
        if !path.text.contains(['*', '?', '['])
            || path.text.starts_with('-')
            || path.text.contains("://")
        {
            return vec![Argument::new(path, word.span)];
        }
        let Some(pattern) = path.exact().map(|text| text.replace('\\', "/")) else {
            return vec![Argument::new(path.split_anyhow(), word.span)];
        };
        // PowerShell and the system would take `..` to different places.
        if pattern.split('/').any(|name| name == "..") {
            return self.expand(&path, directory, word.span);
        }
        match self
            .matches(Value::of(&pattern), directory, word.span)
            .as_slice()
        {
            [only] if only.exact() == Some(&pattern) => vec![Argument::new(path, word.span)],
            matches => matches.to_vec(),
        }
    }
}
