//! Shells and language interpreters.

use crate::list::has;
use crate::programs::Role;
use crate::programs::run::{Run, RunContext};
use crate::values::{Known, Value};
use crate::{Cause, Effect};
use std::rc::Rc;

pub(super) fn shell(context: &mut RunContext, run: &Run) -> Value {
    let (line, site) = (run.line, run.site);
    let operands = line.arguments();
    if let Some(option) = line
        .values_of("-o")
        .find(|option| !has("errexit nounset pipefail xtrace", &option.text))
    {
        context.judge.note(
            Effect::Set(option.text.clone()),
            Cause::Environment,
            option.span,
        );
    }
    // An option may also start with `+`, and then switches one off.
    if let Some(option) = operands.first().filter(|first| first.text.starts_with('+')) {
        context
            .judge
            .note(Effect::run(&line.name), Cause::UnknownFlag, option.span);
    }
    let mut state = site.state.child(site.directory);
    state.pipefail = line.values_of("-o").any(|option| option.text == "pipefail");
    let is_posix = !has("bash zsh", &line.base);
    match operands.split_first() {
        Some((text, arguments)) if line.has_flag("-c") => {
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

            return context.nested_script(text, state, is_posix, text.span);
        }
        Some((script, _))
            if !line.has_flag("-s") && !has("- /dev/stdin /dev/null", &script.text) =>
        {
            if line.has_flag("-n") {
                context.argument(Role::Read, script, run);
            } else {
                script_file(context, run);
                line.operands
                    .iter()
                    .take(1)
                    .for_each(|script| context.possible_command(script.at, run));
            }
        }
        _ => {
            // A command in the script could read the lines after it, and so change what they mean.
            let is_one_line = site
                .input
                .exact()
                .is_some_and(|text| !text.trim_end().contains('\n'));
            if (!is_one_line || !operands.is_empty() || context.judge.progress.pipes.inside)
                && run.listed.is_none()
            {
                unlisted_code(context, run, Cause::InlineCode);
            }
            if site.input.has_known_text() || site.input.known == Known::Exact {
                context.nested_script(site.input, state, is_posix, site.span);
            }
        }
    }
    Value::unknown()
}

fn script_file(context: &mut RunContext, run: &Run) {
    if run.listed.is_none() {
        unlisted_code(context, run, Cause::ProgramByPath);
    }
    context.require_repo(run);
    for (position, operand) in run.line.operands.iter().enumerate() {
        if position == 0 && context.only_runs_first_operand(run) {
            context.argument(Role::Read, operand.argument, run);
        } else if !run.spells(operand.at) {
            context.mention(operand.argument, run);
        }
    }
}

fn unlisted_code(context: &mut RunContext, run: &Run, cause: Cause) {
    context.unlisted(run, Cause::Unlisted);
    context.unlisted(run, cause);
}

/// With no script to run, an interpreter takes its code from standard input.
pub(super) fn interpreter(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let is_inline = line
        .flags
        .iter()
        .any(|flag| flag.role == Some(Role::Inline));
    let has_script = line
        .operands
        .first()
        .is_some_and(|script| !has("- /dev/stdin /dev/null", &script.argument.text));
    if run.listed.is_none()
        && !is_inline
        && !has_script
        && line.nested.is_none()
        && !line.has_flag("--test")
    {
        context
            .judge
            .note(Effect::run(&line.name), Cause::InlineCode, run.site.span);
    }
    context.operands(run);
}
