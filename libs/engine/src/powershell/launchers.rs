//! Looks inside the text that `pwsh`, `powershell` and `cmd` are given, from either shell. What is
//! found there only adds objections: the launcher itself still needs its own permission.

use super::PowerShell;
use super::native::program_name;
use crate::judge::Judging;
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::values::{Argument, Value};
use crate::{Cause, Effect, Span, Unknown};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use std::mem;

/// PowerShell's own options that take a value, with the fewest letters that name each.
const OPTIONS_WITH_VALUES: [(&str, usize); 13] = [
    ("configurationname", 6),
    ("custompipename", 3),
    ("ep", 2),
    ("executionpolicy", 2),
    ("if", 2),
    ("inputformat", 3),
    ("of", 2),
    ("outputformat", 1),
    ("settingsfile", 8),
    ("version", 1),
    ("wd", 2),
    ("windowstyle", 1),
    ("workingdirectory", 2),
];

/// Judges the text that this run would have PowerShell or `cmd.exe` carry out, if it is such a run.
pub(crate) fn look_inside(context: &mut RunContext, run: &Run) {
    let name = run.line.base.rsplit('\\').next().unwrap_or_default();
    let arguments = run.line.words.get(1..).unwrap_or_default();
    match name {
        "cmd" => cmd(context, arguments, run),
        "pwsh" | "powershell" => powershell(context, name == "powershell", arguments, run),
        _ => {}
    }
}

fn powershell(context: &mut RunContext, is_old: bool, arguments: &[Argument], run: &Run) {
    let Some(text) = script_in(arguments, run.site.input, is_old) else {
        return;
    };
    let (state, span) = (run.site.state.child(run.site.directory), run.site.span);
    let judge_text = |context: &mut RunContext| {
        context.deeper(span, |context| {
            PowerShell::new(context.judge, state, is_old || cfg!(windows))
                .script(&text, Some(span));
        });
    };
    if run.listed.is_some() {
        context.for_denials(judge_text);
    } else {
        context.skippable(judge_text);
    }
}

/// The script on PowerShell's command line or its standard input.
fn script_in(arguments: &[Argument], input: &Value, is_old: bool) -> Option<String> {
    let mut rest = arguments;
    while let Some((first, after)) = rest.split_first() {
        let option = first.text.to_lowercase();
        let option = option.trim_start_matches(['-', '/', '–', '—', '―']);
        let is = |name: &str, least: usize| option.len() >= least && name.starts_with(option);
        match () {
            // Windows PowerShell takes a bare word for a command, and later versions for a file.
            () if option.len() == first.text.len() => return is_old.then(|| joined(rest)),
            () if is("command", 1) && after.first().is_some_and(|next| next.text == "-") => break,
            () if is("command", 1) => return Some(joined(after)),
            () if is("commandwithargs", 8) || option == "cwa" => {
                return Some(after.first()?.text.clone());
            }
            () if is("encodedcommand", 1) || option == "ec" => {
                return decoded(&after.first()?.text);
            }
            () if is("file", 1) && after.first().is_some_and(|next| next.text != "-") => {
                return None;
            }
            () if OPTIONS_WITH_VALUES
                .iter()
                .any(|(name, least)| is(name, *least)) =>
            {
                rest = after.get(1..)?
            }
            () => rest = after,
        }
    }
    input.has_known_text().then(|| input.text.clone())
}

fn joined(words: &[Argument]) -> String {
    words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// `-EncodedCommand` takes UTF-16 in Base64.
fn decoded(text: &str) -> Option<String> {
    let bytes = STANDARD_PAD_INDIFFERENT
        .decode(text.split_whitespace().collect::<String>())
        .ok()?;
    let units: Vec<_> = bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u16::from_le_bytes)
        .collect();
    Some(String::from_utf16_lossy(&units))
}

fn cmd(context: &mut RunContext, arguments: &[Argument], run: &Run) {
    // Git Bash needs `//c`, and the command may follow with no space.
    let after_switch = |word: &Argument| {
        let switch = word.text.strip_prefix('/')?.trim_start_matches('/');
        switch
            .strip_prefix(['c', 'C', 'k', 'K', 'r', 'R'])
            .map(str::to_owned)
    };
    let start = arguments
        .iter()
        .enumerate()
        .find_map(|(at, word)| Some((at, after_switch(word)?)));
    let text = match start {
        Some((at, first)) => format!(
            "{first} {}",
            joined(arguments.get(at + 1..).unwrap_or_default())
        ),
        None => run.site.input.text.clone(),
    };
    let span = run.site.span;
    if run
        .listed
        .is_none_or(|listed| listed.reach < run.line.words.len())
    {
        context.judge.note(
            Effect::Unknown(Unknown::Construct("text for `cmd.exe`")),
            Cause::InlineCode,
            span,
        );
    }
    for words in cmd_commands(&text) {
        let words = as_posix(&words, span);
        if !context
            .judge
            .spend(text.len().min(256) + words.len() * 24, span)
        {
            return;
        }
        if run.listed.is_none() {
            words
                .iter()
                .skip(1)
                .for_each(|word| context.mention(word, run));
        }
        context.for_denials(|context| {
            _ = context.deeper(span, |context| context.invoke(&words, &run.site))
        });
    }
}

/// The words of each command in a text for `cmd.exe`.
fn cmd_commands(text: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut is_quoted = false;
    let mut characters = text.chars();
    while let Some(next) = characters.next() {
        match next {
            '"' => is_quoted = !is_quoted,
            '^' if !is_quoted => word.extend(characters.next()),
            _ if !is_quoted && (next.is_whitespace() || "&|()<>".contains(next)) => {
                words.push(mem::take(&mut word));
                if "&|()\n".contains(next) {
                    commands.push(mem::take(&mut words));
                }
            }
            _ => word.push(next),
        }
    }
    words.push(word);
    commands.push(words);
    commands
        .iter_mut()
        .for_each(|words| words.retain(|word| !word.is_empty()));
    commands
}

/// The same command as the program files know it: `rd /s /q` is `rm -r -f`.
fn as_posix(mut words: &[String], span: Span) -> Vec<Argument> {
    let (name, switches) = loop {
        let Some((first, rest)) = words.split_first() else {
            return Vec::new();
        };
        let first = first.trim_start_matches('@').to_lowercase();
        let skipped = match first.as_str() {
            "call" | "do" | "else" | "if" | "not" | "start" => 0,
            "defined" | "errorlevel" | "exist" => 1,
            _ if first.starts_with('/') || first.contains("==") => 0,
            _ => {
                words = rest;
                let (name, switches) = first.split_once('/').unwrap_or((&first, ""));
                break (program_name(name), switches.to_owned());
            }
        };
        words = rest.get(skipped..).unwrap_or_default();
    };
    let word = |text: &str| Argument::new(Value::of(text.replace('\\', "/")), span);
    if !has("del erase rd rmdir", &name) {
        return [&name]
            .into_iter()
            .chain(words)
            .map(|text| word(text))
            .collect();
    }
    let (flags, paths): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.starts_with('/'));
    let letters = flags
        .iter()
        .copied()
        .chain([&switches])
        .flat_map(|flag| flag.split('/'));
    let flags = letters.filter_map(|letter| match letter {
        "s" | "S" => Some("-r"),
        "f" | "F" | "q" | "Q" => Some("-f"),
        _ => None,
    });
    ["rm"]
        .into_iter()
        .chain(flags)
        .chain(paths.iter().map(|path| path.as_str()))
        .map(word)
        .collect()
}
