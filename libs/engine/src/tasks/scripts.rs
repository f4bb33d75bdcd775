//! Script files. One that is new or changed gets the decision that its text would get inline.

use super::inside::within;
use super::origin::{Difference, Origin};
use super::rehearsal::Rehearsal;
use super::versions::Comparison;
use super::{Caller, Start};
use crate::judge::limits;
use crate::judge::paths::{Access, Entry};
use crate::list::has;
use crate::programs::run::{RunContext, Site};
use crate::programs::{CommandLine, Handler, judge_python_file};
use crate::values::{Argument, State, Value};
use crate::{Cause, Effect, Invocation};
use scout_repo::committed::MAX_COMPARED_BYTES;
use scout_repo::files::read_limited;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

/// In these directories lie the product and its tests, which are the agent's daily work.
const PRODUCT_DIRECTORIES: &str = "__tests__ app build dist e2e lib out spec src test tests";
/// The flags of a shell or of Python that leave a script's meaning as it is.
const PLAIN_FLAGS: &str = "-B -e -u -v -x";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Language {
    /// Bash or zsh.
    Bash,
    /// A plain `sh`.
    Posix,
    Python,
    Other,
}

/// A file that a command line runs.
pub(super) struct Named {
    /// Its place among the words.
    at: usize,
    /// `None` where the file's first line decides.
    language: Option<Language>,
}

impl Language {
    fn of(program: &str) -> Self {
        match program
            .rsplit('/')
            .next()
            .unwrap_or(program)
            .trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
        {
            "bash" | "zsh" => Self::Bash,
            "ash" | "dash" | "ksh" | "sh" => Self::Posix,
            "python" => Self::Python,
            _ => Self::Other,
        }
    }

    /// The language that a text's first line names, and whether that line does nothing else.
    fn of_text(text: &str) -> (Self, bool) {
        let Some(first) = text
            .split('\n')
            .next()
            .and_then(|line| line.strip_prefix("#!"))
        else {
            return (Self::Posix, true);
        };
        let words: Vec<_> = first.split_whitespace().collect();
        let (program, flags) = match words.as_slice() {
            ["/usr/bin/env", "-S", program, flags @ ..]
            | ["/usr/bin/env", program, flags @ ..]
            | [program, flags @ ..] => (*program, flags),
            [] => ("sh", &[][..]),
        };
        let is_plain =
            |flag: &&str| flag.starts_with('-') && flag.chars().all(|it| "-euvx".contains(it));
        let is_by_name = program.contains('/') || first.contains("env ");
        (
            Self::of(program),
            is_by_name && is_systems(program) && flags.iter().all(is_plain),
        )
    }
}

/// Whether a program is named so that its name says what it is.
fn is_systems(program: &str) -> bool {
    program
        .rsplit_once('/')
        .is_none_or(|(directory, _)| has("/bin /usr/bin", directory))
}

/// Whether a text's first line names a shell.
pub(super) fn is_for_shell(text: &str) -> bool {
    matches!(Language::of_text(text).0, Language::Bash | Language::Posix)
}

/// The files that a command line may run as scripts.
pub(super) fn named_by(line: &CommandLine) -> Vec<Named> {
    let Some(program) = line.words.first() else {
        return Vec::new();
    };
    let mut named = Vec::new();
    if !is_systems(&program.text) {
        named.push(Named {
            at: 0,
            language: None,
        });
    } else if program.text.ends_with(".py") {
        // As in `uv run tool.py`.
        named.push(Named {
            at: 0,
            language: Some(Language::Python),
        });
    }
    let has_extension = |word: &Argument| {
        let extension = word.text.rsplit_once('.').map_or("", |it| it.1);
        has("cjs js mjs mts sh ts", extension)
    };
    let operand = match line.program.handler {
        Some(Handler::Shell) if line.has_flag("-c -n -s") => None,
        Some(Handler::Interpreter) if line.has_flag("-c -e -m -p --eval --print --test") => None,
        Some(Handler::Shell | Handler::Interpreter) => line
            .operands
            .first()
            .map(|it| (it.at, Language::of(&line.base))),
        _ if has(". source", &program.text) => Some((1, Language::Bash)),
        _ if has("bun deno", line.family())
            && !line
                .words
                .iter()
                .any(|it| has("bench build check compile fmt lint test x", &it.text)) =>
        {
            line.words
                .iter()
                .position(has_extension)
                .map(|at| (at, Language::Other))
        }
        _ => None,
    };
    named.extend(operand.map(|(at, language)| Named {
        at,
        language: Some(language),
    }));
    named
}

/// Judges a script if it is new or changed, and returns whether that proves the whole command.
pub(super) fn look_at(context: &mut RunContext, start: Start, named: &Named) -> bool {
    let Start { line, site, caller } = start;
    let judge = &mut *context.judge;
    let Some([word, arguments @ ..]) = line.words.get(named.at..) else {
        return false;
    };
    let Some(path) = word.exact().map(Path::new) else {
        return false;
    };
    let (Some(located), resolved) = (
        judge.disk.locate(site.directory, path),
        judge.disk.resolve(site.directory, path),
    ) else {
        return false;
    };
    // A rule that stops short of the script, such as `python`, covers inline code too.
    let is_vouched =
        caller == Caller::Team || matches!(caller, Caller::Rule(reach) if reach > named.at);
    let on_disk = match &resolved {
        Some((real, _)) if !judge.read_ruling(Access::Read, real).cause.allows() => return false,
        Some((real, Entry::File)) if is_binary(real) => return false,
        Some((real, Entry::File)) => read_limited(real, MAX_COMPARED_BYTES).ok(),
        _ => None,
    };
    let on_disk = on_disk.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let texts = resolved
        .as_ref()
        .and_then(|(real, _)| judge.disk.rewrites.texts(real, on_disk));
    let (Some(texts), Some((real, _)), false) = (texts, resolved, judge.may_arrive(&located))
    else {
        if is_vouched && !is_product(judge.location(&located).short()) {
            judge.object_to_rewritten(&located, site.span);
        }
        return false;
    };
    let program = line.words.first().map_or("", |it| it.text.as_str());
    let mut is_proved = caller == Caller::Nobody
        && !texts.is_empty()
        && !judge.progress.has_run_unproved
        && !judge.policy.shell_allowlist_only
        && match named.at {
            0 => named.language.is_none() && program.contains('/'),
            at => {
                is_systems(program)
                    && !has(". source", program)
                    && line
                        .words
                        .iter()
                        .take(at)
                        .skip(1)
                        .all(|it| has(PLAIN_FLAGS, &it.text))
            }
        };
    let writes_before = judge.disk.rewrites.total();
    for text in &texts {
        let (own, is_plain) = Language::of_text(text);
        let script = Script {
            text,
            language: named.language.unwrap_or(own),
            spelt: word,
            arguments,
            directory: real.parent(),
            site,
        };
        let is_judged =
            script.judge_if_changed(context, &located, is_vouched, caller == Caller::Nobody);
        is_proved &= is_judged && (is_plain || named.language.is_some());
    }
    if is_proved {
        let invocation = Invocation::of_words(vec![word.text.clone()]);
        context
            .judge
            .note(Effect::Run(invocation), Cause::KnownProgram, site.span);
        context.judge.path(Access::Read, word, site.directory);
        context
            .judge
            .tasks
            .proved
            .retain(|(earlier, _)| *earlier != real);
        context.judge.tasks.proved.push((real, writes_before));
    }
    is_proved
}

/// Judges a recipe that starts with `#!`.
pub(super) fn judge_recipe(context: &mut RunContext, site: Site, text: &str, origin: Arc<Origin>) {
    let (language, is_plain) = Language::of_text(text);
    let script = Script {
        text,
        language,
        spelt: &Argument::new(Value::unknown(), site.span),
        arguments: &[Argument::new(Value::unknown().split_anyhow(), site.span)],
        directory: site.directory.map(|it| it.real.as_path()),
        site,
    };
    if !script.judge(context) || !is_plain {
        context.judge.object_to_unread(origin, site.span);
    }
}

/// One run of one text.
struct Script<'s> {
    text: &'s str,
    language: Language,
    /// The word that names it.
    spelt: &'s Argument,
    arguments: &'s [Argument],
    /// The directory that holds it.
    directory: Option<&'s Path>,
    site: Site<'s>,
}

impl Script<'_> {
    /// Returns whether the text differs from the team's, was read in full, and met no objection.
    fn judge_if_changed(
        &self,
        context: &mut RunContext,
        file: &Path,
        is_vouched: bool,
        is_unlisted: bool,
    ) -> bool {
        let compared = context
            .judge
            .compare_with_commit(&[(file, Some(self.text))])
            .pop();
        let is_known_to_be_new = compared != Some(Comparison::NoHistory) || !file.exists();
        let (difference, then) = match compared {
            Some(it)
                if it == Comparison::Same
                    || (it == Comparison::NoHistory
                        && is_vouched
                        && context.judge.predates_policy(file)) =>
            {
                self.rehearse(context, self.text).follow(context, self.site);
                return false;
            }
            Some(Comparison::NoHistory) if is_vouched => (Difference::NoHistory, None),
            Some(Comparison::Differs(then)) => (Difference::Lines, then),
            _ => (Difference::Lines, None),
        };
        let is_product = self.language == Language::Other || self.language == Language::Python;
        let is_product = is_product && self::is_product(context.judge.location(file).short());
        if difference == Difference::Lines && !is_product {
            context.judge.tasks.differences += 1;
        }
        let mut team = then
            .map(|then| self.rehearse(context, &then))
            .unwrap_or_default();
        // Nobody has said that an unlisted script may run, even as the team has it.
        if is_unlisted {
            team.commands.clear();
        }
        let arguments: Vec<_> = self.arguments.iter().map(|it| it.shown()).collect();
        let origin = Origin::new(
            context.judge,
            file,
            difference,
            &format!("{arguments:?}{}", self.text),
        );
        let mut is_read = false;
        let is_clean = within(context, origin.clone(), &Rc::new(team), |context| {
            is_read = self.judge(context)
        });
        if !is_read && is_vouched && !is_product {
            context.judge.object_to_unread(origin, self.site.span);
        }
        is_read && is_clean && is_known_to_be_new
    }

    /// The state of the shell that runs it.
    fn state(&self) -> State {
        let mut state = self.site.state.child(self.site.directory);
        let are_countable = !self
            .arguments
            .iter()
            .any(|it| it.may_split() || it.unordered);
        state.arguments =
            are_countable.then(|| self.arguments.iter().map(|it| it.value.clone()).collect());
        state.set("0", self.spelt.value.clone());
        state
    }

    fn rehearse(&self, context: &mut RunContext, text: &str) -> Rehearsal {
        if !matches!(self.language, Language::Bash | Language::Posix) {
            return Rehearsal::default();
        }
        // For finding the scripts beside it, this is as good as `$0`.
        let text = text
            .replace("BASH_SOURCE[0]", "0")
            .replace("BASH_SOURCE", "0");
        Rehearsal::of(context, &text, self.state(), self.site.span)
    }

    /// Judges the text as if it were inline, and returns whether it could be read.
    fn judge(&self, context: &mut RunContext) -> bool {
        let is_text = self.text.len() <= limits::COMMAND_BYTES
            && !self.text.contains(char::REPLACEMENT_CHARACTER);
        match (self.language, self.directory) {
            (Language::Bash | Language::Posix, _) => {
                let is_posix = self.language == Language::Posix;
                context.nested_script(
                    &Value::of(self.text),
                    self.state(),
                    is_posix,
                    self.site.span,
                );
                is_text
            }
            (Language::Python, Some(directory)) if is_text => judge_python_file(
                context,
                self.text,
                self.spelt,
                self.arguments,
                directory,
                &self.site,
            ),
            _ => false,
        }
    }
}

fn is_product(path: &Path) -> bool {
    let is_named =
        |name: &std::ffi::OsStr| name.to_str().is_some_and(|it| has(PRODUCT_DIRECTORIES, it));
    path.is_relative() && path.iter().any(is_named)
}

/// Whether a file is a compiled program, or no regular file at all.
fn is_binary(file: &Path) -> bool {
    let mut start = Vec::new();
    let opened = file
        .is_file()
        .then(|| std::fs::File::open(file).ok())
        .flatten();
    let is_read = opened.is_some_and(|it| it.take(64).read_to_end(&mut start).is_ok());
    let first_line = start
        .split(|byte| *byte == b'\n')
        .next()
        .unwrap_or_default();
    !is_read || (!start.starts_with(b"#") && first_line.contains(&0))
}
