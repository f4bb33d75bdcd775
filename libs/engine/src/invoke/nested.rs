//! Programs that start other programs: wrappers, shells and interpreters.

use super::{Run, Site};
use crate::list::has;
use crate::programs::Role;
use crate::shell::{Argument, Known, Shell, Value, is_builtin};
use crate::{Cause, EffectKind};
use std::rc::Rc;

/// The command may go on after these return, or they may run it many times.
const DETACHING: &str = "nohup setsid watch";

/// What reading one word of a nested command costs, in bytes of work.
const WORD_COST: usize = 24;

impl Shell<'_, '_> {
    /// Judges the command that starts at this word.
    pub(super) fn invoke_from(&mut self, start: usize, run: &Run) -> Value {
        self.invoke_inside(
            run.reading.words.get(start..).unwrap_or_default(),
            start,
            run,
        )
    }

    fn invoke_inside(&mut self, words: &[Argument], start: usize, run: &Run) -> Value {
        let listed = run.listed.filter(|listed| listed.reach > start);
        let spelled = listed.map_or(0, |listed| listed.reach - start);
        let site = Site {
            rule: listed.map(|listed| listed.rule),
            spelled,
            ..run.site
        };
        let output = self
            .spend(words.len() * WORD_COST, site.span)
            .then(|| self.deeper(site.span, |shell| shell.invoke(words, &site)));
        output.flatten().unwrap_or_else(Value::unknown)
    }

    /// No builtin can be started this way, so a name such as `eval` is some script's.
    pub(super) fn possible_command(&mut self, start: usize, run: &Run) {
        self.for_denials(|shell| match run.reading.words.get(start..) {
            Some([line, ..]) if line.text.contains(' ') => shell.argument(Role::Script, line, run),
            Some([name, ..]) if is_builtin(&name.text) => {}
            _ => _ = shell.invoke_from(start, run),
        });
    }

    pub(super) fn wrapped(&mut self, start: usize, run: &Run) -> Value {
        let name = run.reading.name.as_str();
        if let Some(inner) = run.reading.words.get(start).filter(|inner| {
            has("builtin command noglob nocorrect time", name) && is_builtin(&inner.text)
        }) {
            self.judge
                .note(EffectKind::Run, &inner.text, Cause::Environment, inner.span);
        }
        if run.reading.follows_unknown_flag(start) && !run.spells(start) {
            self.judge.note(
                EffectKind::Run,
                run.reading.family(),
                Cause::UnknownFlag,
                run.site.span,
            );
        }
        if has(DETACHING, name) {
            self.concurrent = true;
            self.unproven(|shell| shell.invoke_from(start, run));
            return Value::unknown();
        }
        // Some runners take a whole command line as one word.
        if let [only] = run.reading.nested_words()
            && only.text.contains(' ')
        {
            self.argument(Role::Script, only, run);
        }
        let output = self.invoke_from(start, run);
        if has("command exec nice stdbuf", name) {
            output
        } else {
            Value::unknown()
        }
    }

    pub(super) fn env(&mut self, run: &Run) -> Value {
        let reading = run.reading;
        let mut state = run.site.state.clone();
        if !reading.flags.is_empty() {
            ["HOME", "TMPDIR"]
                .into_iter()
                .for_each(|name| state.set(name, Value::unknown()));
        }
        reading
            .values_of("-u --unset")
            .for_each(|name| self.check_export(&name.text, &Value::unknown(), name.span));
        let mut start = reading.nested.unwrap_or(reading.words.len());
        while let Some(word) = reading.words.get(start)
            && let Some((name, value)) = word
                .text
                .split_once('=')
                .or((word.text == "-").then_some(("", "")))
        {
            if word.may_split() || word.is_unsure_in(name) && !crate::syntax::is_name(name) {
                self.unknown_value(EffectKind::Set, word, word.span);
            }
            self.check_export(name, &word.with_text(value), word.span);
            state.set(name, Value::unknown());
            start += 1;
            if !self.spend(state.size(), word.span) {
                break;
            }
        }
        // `-S` splits its text by rules of its own.
        if reading.has_flag("-S --split-string") {
            self.judge
                .note(EffectKind::Run, "env -S", Cause::ActingFlag, run.site.span);
        }
        if start == reading.words.len() && reading.name == "env" {
            self.judge.reveal(EffectKind::Run, "env", run.site.span);
        }
        self.invoke_from(
            start,
            &Run {
                site: Site {
                    state: &state,
                    ..run.site
                },
                ..*run
            },
        )
    }

    /// `flock FILE COMMAND` and `flock FILE -c TEXT`.
    pub(super) fn flock(&mut self, run: &Run) {
        for lock in run.reading.arguments() {
            if !lock.is_numeric() || run.reading.words.len() > 2 {
                self.argument(Role::Write, lock, run);
            }
        }
    }

    pub(super) fn joined_script(&mut self, run: &Run) {
        self.concurrent = true;
        let mut text = Argument::new(Value::of(""), run.site.span);
        for word in run.reading.arguments() {
            text.value.append(word);
            text.value.append(&Value::of(" "));
        }
        // The second round sees what the first has changed.
        (0..2).for_each(|_| self.argument(Role::Script, &text, run));
    }

    pub(super) fn shell(&mut self, run: &Run) -> Value {
        let (reading, site) = (run.reading, run.site);
        let operands = reading.arguments();
        if let Some(option) = reading
            .values_of("-o")
            .find(|option| !has("errexit nounset pipefail xtrace", &option.text))
        {
            self.judge.note(
                EffectKind::Set,
                &option.text,
                Cause::Environment,
                option.span,
            );
        }
        // An option may also start with `+`, and then switches one off.
        if let Some(option) = operands.first().filter(|first| first.text.starts_with('+')) {
            self.judge.note(
                EffectKind::Run,
                &reading.name,
                Cause::UnknownFlag,
                option.span,
            );
        }
        let mut state = site.state.child(site.directory);
        state.pipefail = reading
            .values_of("-o")
            .any(|option| option.text == "pipefail");
        let is_posix = !has("bash zsh", &reading.base);
        match operands.split_first() {
            Some((text, arguments)) if reading.has_flag("-c") => {
                let are_countable = !arguments
                    .iter()
                    .any(|argument| argument.may_split() || argument.unordered);
                state.arguments = are_countable.then(|| {
                    arguments
                        .iter()
                        .skip(1)
                        .map(|it| it.value.clone())
                        .collect::<Rc<_>>()
                });

                return self.nested_script(text, state, is_posix, text.span);
            }
            Some((script, _))
                if !reading.has_flag("-s") && !has("- /dev/stdin /dev/null", &script.text) =>
            {
                if reading.has_flag("-n") {
                    self.argument(Role::Read, script, run);
                } else {
                    self.script_file(run);
                    reading
                        .operands
                        .iter()
                        .take(1)
                        .for_each(|script| self.possible_command(script.at, run));
                }
            }
            _ => {
                // A command in the script could read the lines after it, and so change what they mean.
                let is_one_line = site
                    .input
                    .exact()
                    .is_some_and(|text| !text.trim_end().contains('\n'));
                if (!is_one_line || !operands.is_empty() || self.pipes.inside)
                    && run.listed.is_none()
                {
                    self.unlisted_code(run, Cause::InlineCode);
                }
                if site.input.text.len() > Value::unknown().text.len()
                    || site.input.known == Known::Exact
                {
                    self.nested_script(site.input, state, is_posix, site.span);
                }
            }
        }
        Value::unknown()
    }

    fn script_file(&mut self, run: &Run) {
        if run.listed.is_none() {
            self.unlisted_code(run, Cause::ProgramByPath);
        }
        self.require_repo(run);
        run.reading
            .operands
            .iter()
            .filter(|operand| !run.spells(operand.at))
            .for_each(|operand| self.mention(operand.argument, run));
    }

    fn unlisted_code(&mut self, run: &Run, cause: Cause) {
        self.unlisted(run, Cause::Unlisted);
        self.unlisted(run, cause);
    }

    /// With no script to run, an interpreter takes its code from standard input.
    pub(super) fn interpreter(&mut self, run: &Run) {
        let reading = run.reading;
        let is_inline = reading
            .flags
            .iter()
            .any(|flag| flag.role == Some(Role::Inline));
        let has_script = reading
            .operands
            .first()
            .is_some_and(|script| !has("- /dev/stdin /dev/null", &script.argument.text));
        if run.listed.is_none()
            && !is_inline
            && !has_script
            && reading.nested.is_none()
            && !reading.has_flag("--test")
        {
            self.judge.note(
                EffectKind::Run,
                &reading.name,
                Cause::InlineCode,
                run.site.span,
            );
        }
        self.operands(run);
    }

    pub(super) fn xargs(&mut self, run: &Run) {
        let (reading, input) = (run.reading, run.site.input);
        let (Some(start), template) = (reading.nested, reading.nested_words()) else {
            return;
        };
        let mut marks = reading
            .flags
            .iter()
            .filter(|flag| has("-I -J -i --replace", &flag.name));
        let mark = marks.next_back().map(|flag| {
            flag.value
                .as_ref()
                .map_or(Value::of("{}"), |mark| mark.value.clone())
        });
        if mark
            .as_ref()
            .is_some_and(|mark| mark.exact().is_none_or(str::is_empty))
        {
            return self.judge.note(
                EffectKind::Run,
                "xargs -I",
                Cause::UnknownValue,
                run.site.span,
            );
        }
        self.concurrent |= reading.has_flag("-P --max-procs");
        let is_piped =
            input.known == Known::Listing && !reading.has_flag("-a --arg-file -d --delimiter");
        // With a later `-n` or `-L`, GNU xargs ignores the mark and appends after all.
        let appends = mark.is_none() || reading.has_flag("-n -L -l --max-args --max-lines -J");
        let mut items: Vec<_> = if is_piped {
            input.text.lines().map(Value::of).collect()
        } else {
            vec![Value::unknown()]
        };
        let unknown = Value::unknown();
        let run = &Run {
            site: Site {
                input: &unknown,
                ..run.site
            },
            ..*run
        };
        if appends || items.is_empty() {
            self.unproven(|shell| shell.invoke_inside(template, start, run));
        }
        for item in &mut items {
            let mut words = mark.as_ref().map_or_else(
                || template.to_vec(),
                |mark| substitute(template, &mark.text, item),
            );
            if appends {
                let value = if is_piped {
                    item.clone()
                } else {
                    Value::some(Known::Words)
                };
                words.extend(std::iter::repeat_n(
                    Argument {
                        value,
                        span: run.site.span,
                        unordered: true,
                    },
                    2,
                ));
            }
            if !self.invoke_with_item(&words, start, run) {
                break;
            }
        }
    }

    /// Judges one of the many commands of `xargs` or `find`, and returns whether there is room for another.
    pub(super) fn invoke_with_item(&mut self, words: &[Argument], start: usize, run: &Run) -> bool {
        let has_room = self.spend(
            words.iter().map(|word| word.text.len() + 1).sum(),
            run.site.span,
        );
        if has_room {
            self.unproven(|shell| shell.invoke_inside(words, start, run));
        }
        has_room
    }
}

/// The words with each `mark` in them replaced by `item`.
pub(super) fn substitute(template: &[Argument], mark: &str, item: &Value) -> Vec<Argument> {
    let replace = |word: &Argument| {
        let known = if word.text.contains(mark) {
            word.known.max(item.known)
        } else {
            word.known
        };
        Argument {
            value: Value {
                text: word.text.replace(mark, &item.text),
                known,
            },
            ..*word
        }
    };
    template.iter().map(replace).collect()
}
