//! What is known of a program's output, for `$(...)` and for the next stage of a pipeline.

use crate::judge::paths::{Access, OnDisk};
use crate::programs::run::{Run, RunContext};
use crate::values::{Argument, Known, Value};
use std::path::Path;

pub(super) fn output(context: &mut RunContext, run: &Run) -> Value {
    if run.line.name == "mktemp" {
        return temporary_path(context, run);
    }
    if let Some(names) = super::listings::listing(context, run) {
        return names;
    }
    // Nothing takes it unless the command is in a substitution or a pipeline.
    let is_taken = (context.judge.progress.wants_names || context.judge.progress.pipes.inside)
        && run.line.unsure.is_none_or(|_| run.line.name == "echo");
    is_taken
        .then(|| known_output(context, run))
        .flatten()
        .unwrap_or_else(Value::unknown)
}

fn known_output(context: &RunContext, run: &Run) -> Option<Value> {
    let (line, input) = (run.line, run.site.input);
    let operands = line.arguments();
    let texts: Vec<_> = operands
        .iter()
        .map(|operand| operand.text.as_str())
        .collect();
    let is_plain = line.flags.is_empty();
    let of_path = |path: &Path| Some(Value::of(path.to_str()?));
    let some = |known| Some(Value::some(known));
    let keeps_lines = matches!(input.known, Known::Number | Known::Name | Known::Listing)
        && !line.has_flag("-c --bytes");
    match (line.name.as_str(), texts.as_slice()) {
        ("true" | ":", _) => Some(Value::of("")),
        ("echo", _) => echoed(line.words.get(1..)?),
        ("printf", _) if is_plain => printed(&operands),
        ("ls", [_, ..]) if line.has_only_flags("-1 -t -r -S") => {
            listed_files(context, &operands, run)
        }
        ("cat", []) if is_plain => Some(input.clone()),
        ("head" | "tail", [])
            if keeps_lines
                && line
                    .flags
                    .iter()
                    .all(|flag| flag.name == "-n" || is_count(&flag.name)) =>
        {
            Some(input.clone())
        }
        ("sort", []) if keeps_lines && line.has_only_flags("-r -u -n -V") => Some(input.clone()),
        ("grep", [_]) if keeps_lines && line.has_only_flags("-v -i -E -F -w") => {
            Some(input.clone())
        }
        ("tr", [" " | "\\n" | "[:space:]"])
            if input.known == Known::Number && line.has_only_flags("-d") =>
        {
            some(Known::Number)
        }
        ("wc", []) if line.flags.len() == 1 && line.has_only_flags("-l -c -w -m") => {
            some(Known::Number)
        }
        ("grep", [_] | [_, _])
            if line.has_flag("-c") && line.has_only_flags("-c -i -v -E -F -w -a") =>
        {
            some(Known::Number)
        }
        ("date", ["+%s"]) | ("nproc", []) => some(Known::Number),
        ("date", [format]) if is_compact_date(format) => some(Known::Name),
        ("id", []) if line.has_flag("-u -g") && line.has_only_flags("-u -g") => some(Known::Number),
        ("go env", ["GOPATH"]) if is_plain => Some(Value::go_path()),
        ("go env", ["GOMODCACHE"]) if is_plain => Some(Value::go_modules()),
        ("gh issue list" | "gh pr list" | "gh pr view" | "gh run list" | "gh run view", _) => {
            some(super::forges::printed_field(line)?)
        }
        ("whoami" | "hostname", []) if is_plain => some(Known::Name),
        ("pwd", []) => of_path(if line.has_flag("-P") {
            &run.site.directory?.real
        } else {
            &run.site.directory?.logical
        }),
        ("basename", [path]) if is_plain => of_path(Path::new(
            Path::new(operands.first()?.exact()?)
                .file_name()
                .filter(|_| !path.ends_with('.'))?,
        )),
        ("dirname", [path]) if is_plain && !path.ends_with(['.', '/']) => {
            let parent = operands
                .first()?
                .exact()?
                .rsplit_once('/')
                .map_or(".", |(parent, _)| parent);
            Some(Value::of(if parent.is_empty() { "/" } else { parent }))
        }
        ("seq", [_] | [_, _]) if is_plain => sequence(&operands),
        ("git rev-parse", [])
            if line.has_flag("--show-toplevel") && line.has_only_flags("--show-toplevel -C") =>
        {
            let is_top = |directory: &&Path| {
                context.judge.disk.entry(&directory.join(".git")) != OnDisk::Missing
            };
            of_path(run.site.directory?.real.ancestors().find(is_top)?)
        }
        // `rev-parse` echoes back what it does not understand.
        ("git rev-parse", [name])
            if line.has_only_flags("--short --abbrev-ref --verify -q -C") && is_revision(name) =>
        {
            some(Known::Name)
        }
        // A tag's name can start with a dash only if it was forced in with plumbing commands.
        ("git describe", _) if line.has_only_flags("--abbrev --always --tags -C") => {
            some(Known::Name)
        }
        ("git merge-base", _) if line.has_only_flags("--fork-point -C") => some(Known::Name),
        ("git branch", []) if line.has_flag("--show-current") => some(Known::Name),
        ("git rev-list", _) if line.has_flag("--count") && line.has_only_flags("--count -C") => {
            some(Known::Number)
        }
        _ => None,
    }
}

/// What a plain `cat`, `echo` or `printf` prints, if these words are one.
pub(crate) fn known_text(words: &[Argument], input: &Value) -> Option<Value> {
    let (program, arguments) = words.split_first()?;
    match (program.exact()?, arguments) {
        ("cat", []) => Some(input.clone()),
        ("echo", _) => echoed(arguments),
        ("printf", [format, ..]) if !format.text.starts_with('-') => {
            printed(&Vec::from_iter(arguments))
        }
        _ => None,
    }
}

/// `ls` prints the files that it is given as they are spelt.
fn listed_files(context: &RunContext, operands: &[&Argument], run: &Run) -> Option<Value> {
    let file = |operand: &&Argument| {
        let path = operand.exact().filter(|_| operand.is_listable())?;
        let (real, entry) = context
            .judge
            .disk
            .resolve(run.site.directory, Path::new(path))?;
        (entry != OnDisk::Directory && context.judge.disk.changed_to(&real).is_none())
            .then(|| Value::of(path))
    };
    Some(Value::listing(
        &operands.iter().map(file).collect::<Option<Vec<_>>>()?,
    ))
}

/// A fresh path that stands for the random one.
fn temporary_path(context: &mut RunContext, run: &Run) -> Value {
    let line = run.line;
    let temp = context
        .judge
        .context
        .temp_dir
        .as_deref()
        .and_then(Path::to_str)
        .unwrap_or("/tmp");
    let name = format!(
        "tmp.{}",
        "X".repeat(6 + context.judge.disk.change_count() % 200)
    );
    let mut path = match line.arguments().first() {
        Some(template) if !line.has_flag("-t") => (*template).clone(),
        Some(prefix) => {
            let mut path = Argument::new(Value::of(format!("{temp}/")), prefix.span);
            path.value.append(prefix);
            path
        }
        None => Argument::new(Value::of(format!("{temp}/{name}")), run.site.span),
    };
    line.values_of("--suffix")
        .for_each(|suffix| path.value.append(suffix));
    let fails = would_fail(context, &path, run);
    context.judge.path(
        if line.has_flag("-d --directory") {
            Access::Populate
        } else {
            Access::Write
        },
        &path,
        run.site.directory,
    );
    if fails { Value::unknown() } else { path.value }
}

/// A `mktemp` that fails prints nothing, and `"$T/home"` is then `/home`.
fn would_fail(context: &RunContext, template: &Argument, run: &Run) -> bool {
    let disk = &context.judge.disk;
    let path = Path::new(&template.text);
    let parent = disk.resolve(run.site.directory, path.parent().unwrap_or(Path::new("")));
    let has_parent = parent.is_some_and(|(real, entry)| {
        entry == OnDisk::Directory || disk.changed_to(&real) == Some(OnDisk::Directory)
    });
    let has_blanks = path
        .file_name()
        .is_some_and(|name| name.to_string_lossy().contains("XXX"));
    !has_parent || !has_blanks
}

fn is_count(flag: &str) -> bool {
    flag.ends_with(|last: char| last.is_ascii_digit())
}

fn is_revision(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '@')
        && !name.contains("..")
        && name
            .chars()
            .all(|next| next.is_ascii_alphanumeric() || "/_-.~@{}".contains(next))
}

fn is_compact_date(format: &str) -> bool {
    let is_field = |piece: &str| {
        piece.starts_with(|first| "YmdHMSFTsN".contains(first))
            && piece
                .chars()
                .all(|next| next.is_ascii_alphanumeric() || "-_:".contains(next))
    };
    format
        .strip_prefix("+%")
        .is_some_and(|fields| fields.split('%').all(is_field))
}

/// Shells differ over flags and backslashes, so only text without them is known.
fn echoed(words: &[Argument]) -> Option<Value> {
    let is_unsure =
        |word: &Argument| word.text.contains('\\') || word.may_split() || word.unordered;
    if words
        .first()
        .is_some_and(|first| first.text.starts_with('-'))
        || words.iter().any(is_unsure)
    {
        return None;
    }
    let mut output = Value::of("");
    for (position, word) in words.iter().enumerate() {
        output.append(&Value::of(if position == 0 { "" } else { " " }));
        output.append(word);
    }
    output.append(&Value::of("\n"));
    Some(output)
}

/// Only `%s` and `\n` are followed.
fn printed(operands: &[&Argument]) -> Option<Value> {
    let (format, mut arguments) = operands.split_first()?;
    let format = format
        .exact()
        .filter(|format| format.len() < 256 || arguments.is_empty())?
        .replace("\\n", "\n");
    if format.replace("%s", "").contains(['%', '\\'])
        || arguments
            .iter()
            .any(|word| word.may_split() || word.unordered)
    {
        return None;
    }
    let mut output = Value::of("");
    loop {
        for (position, text) in format.split("%s").enumerate() {
            if position > 0
                && let Some(argument) = arguments.split_off_first()
            {
                output.append(argument);
            }
            output.append(&Value::of(text));
        }
        if arguments.is_empty() || !format.contains("%s") {
            return Some(output);
        }
    }
}

fn sequence(bounds: &[&Argument]) -> Option<Value> {
    let bounds: Vec<u16> = bounds
        .iter()
        .map(|bound| bound.exact()?.parse().ok())
        .collect::<Option<_>>()?;
    let (first, last) = (
        if bounds.len() == 2 {
            *bounds.first()?
        } else {
            1
        },
        *bounds.last()?,
    );
    let numbers = (first..=last).map(|number| format!("{number}\n"));
    // BSD counts down where GNU prints nothing.
    (first <= last && last - first < 1000).then(|| Value::of(numbers.collect::<String>()))
}
