//! Which files a command line runs as scripts, and in which language.

use crate::list::has;
use crate::programs::{CommandLine, Handler};
use crate::values::Argument;

/// What a script is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    /// Bash or zsh.
    Bash,
    /// A plain `sh`.
    Posix,
    Python,
    Other,
}

/// A file that a command line runs.
pub(crate) struct Named {
    /// Its place among the words.
    pub(super) at: usize,
    /// `None` where the file's first line decides.
    pub(super) language: Option<Language>,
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
    pub(super) fn of_text(text: &str) -> (Self, bool) {
        let Some(first) = text
            .split('\n')
            .next()
            .and_then(|line| line.strip_prefix("#!"))
        else {
            // A shell would run it, but which one depends on who starts it.
            return (Self::Posix, false);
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
pub(super) fn is_systems(program: &str) -> bool {
    program
        .rsplit_once('/')
        .is_none_or(|(directory, _)| has("/bin /usr/bin", directory))
}

/// Whether a text's first line names a shell.
pub(crate) fn is_for_shell(text: &str) -> bool {
    matches!(Language::of_text(text).0, Language::Bash | Language::Posix)
}

/// Whether a file's name makes it a script for PowerShell or `cmd.exe`.
pub(super) fn is_for_windows(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|it| it.1.to_lowercase());
    extension.is_some_and(|it| has("bat cmd ps1", &it))
}

/// The files that a command line may run as scripts.
pub(crate) fn named_by(line: &CommandLine) -> Vec<Named> {
    let Some(program) = line.words.first() else {
        return Vec::new();
    };
    let mut named = Vec::new();
    if is_for_windows(&program.text) {
        named.push(Named {
            at: 0,
            language: Some(Language::Other),
        });
    } else if !is_systems(&program.text) {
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
    // PowerShell takes its options by any start, so the script may be any word.
    let windows_script = has("powershell pwsh", &line.base)
        .then(|| line.words.iter().position(|it| is_for_windows(&it.text)))
        .flatten();
    let operand = match line.program.handler {
        _ if windows_script.is_some() => windows_script.map(|at| (at, Language::Other)),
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
