//! Python that is given its code in the command, or runs a module that is known.

use crate::code::python::{self, FileAccess, Surroundings};
use crate::judge::paths::Access;
use crate::judge::{Judge, Writing};
use crate::list::has;
use crate::programs::run::{Run, RunContext, Site};
use crate::programs::{CommandLine, Role, Trust};
use crate::values::{Argument, Value};
use crate::{Cause, Effect};
use std::path::Path;

/// The options that bring in no code and open no prompt.
const HARMLESS_LETTERS: &str = "BEIOSbqsu";
const JSON_TOOL_SWITCHES: &str = "--compact --json-lines --no-ensure-ascii --sort-keys --tab";

/// What the interpreter is told to run, with the words that follow.
enum Task<'r> {
    /// The first word is the code.
    Code(&'r [Argument]),
    Input(&'r [Argument]),
    /// The first word is the module.
    Module(&'r [Argument]),
}

/// Judges the run and returns true, if all that it does can be proved.
pub(in crate::programs) fn judge_if_proved(context: &mut RunContext, run: &Run) -> bool {
    let Some((task, is_isolated)) = read_options(run.line.words) else {
        return false;
    };
    let Some(directory) = run.site.directory else {
        return false;
    };
    let is_proved = match task {
        Task::Code([code, arguments @ ..]) if !code.unordered => {
            judge_code(context, code, "-c", arguments, &run.site)
        }
        Task::Input(arguments) => {
            // With no `-`, the first item of `sys.argv` is empty.
            let has_dash = run.line.words.iter().any(|word| word.text == "-");
            let first_argument = if has_dash { "-" } else { "" };
            judge_code(
                context,
                run.site.input,
                first_argument,
                arguments,
                &run.site,
            )
        }
        Task::Module([module, arguments @ ..]) if module.exact() == Some("json.tool") => {
            json_tool(context, arguments, run)
        }
        Task::Module(words @ [module, ..]) if module.exact() == Some("pip") => {
            pip(context, words, run)
        }
        _ => false,
    };
    if is_proved {
        let (judge, span) = (&mut context.judge, run.site.span);
        judge.note(Effect::run("python"), Cause::KnownProgram, span);
        judge.check_locations(Some(directory), span);
        if !is_isolated {
            judge.import_from(&directory.real, span);
        }
    }
    is_proved
}

/// Judges the text of a script that lies in `directory`, and returns true if all that it does can be
/// proved.
pub(crate) fn judge_file(
    context: &mut RunContext,
    text: &str,
    script: &Argument,
    arguments: &[Argument],
    directory: &Path,
    site: &Site,
) -> bool {
    let is_proved = judge_code(context, &Value::of(text), &script.text, arguments, site);
    if is_proved {
        context.judge.check_locations(site.directory, site.span);
        context.judge.import_from(directory, site.span);
    }
    is_proved
}

/// The task, and whether `-I` keeps the working directory off the module path.
fn read_options(words: &[Argument]) -> Option<(Task<'_>, bool)> {
    let mut rest = words.get(1..)?;
    let mut is_isolated = false;
    while let Some(word) = rest.split_off_first() {
        let letters = word.exact()?.strip_prefix('-')?;
        if letters.is_empty() {
            break;
        }
        is_isolated |= letters.contains('I');
        match letters.trim_start_matches(|letter| HARMLESS_LETTERS.contains(letter)) {
            "" => {}
            "c" => return Some((Task::Code(rest), is_isolated)),
            "m" => return Some((Task::Module(rest), is_isolated)),
            // A longer filter names a category, whose module is imported.
            "W" if has("default error ignore", rest.split_off_first()?.exact()?) => {}
            _ => return None,
        }
    }
    Some((Task::Input(rest), is_isolated))
}

fn judge_code(
    context: &mut RunContext,
    code: &Value,
    first_argument: &str,
    arguments: &[Argument],
    site: &Site,
) -> bool {
    let Some(source) = code.exact() else {
        return false;
    };
    let mut argv = Some(vec![first_argument.to_owned()]);
    for argument in arguments {
        match (&mut argv, argument.exact()) {
            (Some(argv), Some(text)) if !argument.unordered => argv.push(text.to_owned()),
            _ => argv = None,
        }
    }
    let inherited_home = context.judge.context.home.as_deref().and_then(Path::to_str);
    let surroundings = Surroundings {
        arguments: argv.as_deref(),
        home: site.state.get("HOME").map_or(inherited_home, Value::exact),
    };
    if !context.judge.spend(python::work_for(source), site.span) {
        return false;
    }
    let Ok(uses) = python::file_uses(source, surroundings) else {
        return false;
    };
    for file in uses {
        let access = match file.access {
            FileAccess::List => Access::List,
            FileAccess::Read => Access::Read,
            FileAccess::Write => Access::Write,
        };
        let path = Argument::new(Value::of(file.path), site.span);
        let judge_path = |judge: &mut Judge| judge.path(access, &path, site.directory);
        context.judge.writing(Writing::Replaces, judge_path);
    }
    true
}

/// `python -m json.tool [INPUT [OUTPUT]]`.
fn json_tool(context: &mut RunContext, mut words: &[Argument], run: &Run) -> bool {
    let mut files = Vec::new();
    while let Some(word) = words.split_off_first() {
        match word.exact() {
            Some(switch) if has(JSON_TOOL_SWITCHES, switch) => {}
            Some("--indent")
                if words
                    .split_off_first()
                    .is_some_and(|width| width.is_numeric()) => {}
            Some(file) if !file.starts_with('-') && !word.unordered => files.push(word),
            _ => return false,
        }
    }
    for (position, file) in files.into_iter().enumerate() {
        let role = if position == 0 {
            Role::Read
        } else {
            Role::Write
        };
        context.argument(role, file, run);
    }
    true
}

/// `python -m pip` with one of pip's queries.
fn pip(context: &mut RunContext, words: &[Argument], run: &Run) -> bool {
    let is_query = CommandLine::of(words).program.trust == Trust::Known;
    if is_query {
        context.invoke_inside(words, usize::MAX, run);
    }
    is_query
}
