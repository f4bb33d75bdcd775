//! Wrappers whose rows cannot say all: `env`, `flock`, and those that join their words into a
//! script.

use crate::programs::Role;
use crate::programs::run::{Run, RunContext, Site};
use crate::syntax::is_name;
use crate::values::{Argument, Value};
use crate::{Cause, Effect, Invocation, Secret};

pub(super) fn env(context: &mut RunContext, run: &Run) -> Value {
    let line = run.line;
    let mut state = run.site.state.clone();
    if !line.flags.is_empty() {
        ["HOME", "TMPDIR"]
            .into_iter()
            .for_each(|name| state.set(name, Value::unknown()));
    }
    line.values_of("-u --unset").for_each(|name| {
        context
            .judge
            .check_export(&name.text, &Value::unknown(), name.span)
    });
    let mut start = line.nested.unwrap_or(line.words.len());
    while let Some(word) = line.words.get(start)
        && let Some((name, value)) = word
            .text
            .split_once('=')
            .or((word.text == "-").then_some(("", "")))
    {
        if word.may_split() || word.is_unsure_in(name) && !is_name(name) {
            context
                .judge
                .note(Effect::Set(word.shown()), Cause::UnknownValue, word.span);
        }
        context
            .judge
            .check_export(name, &word.with_text(value), word.span);
        state.set(name, word.with_text(value).value);
        start += 1;
        if !context.judge.spend(state.size(), word.span) {
            break;
        }
    }
    // `-S` splits its text by rules of its own.
    if line.has_flag("-S --split-string") {
        context.acts(
            Invocation::with("env", "-S"),
            "runs a command that it splits by rules of its own",
            run.site.span,
        );
    }
    if start == line.words.len() && line.name == "env" {
        context.judge.reveal(
            Effect::Reveal(Secret::PrintedBy(Invocation::of("env"))),
            run.site.span,
        );
    }
    context.invoke_from(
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
pub(super) fn flock(context: &mut RunContext, run: &Run) {
    for lock in run.line.arguments() {
        if !lock.is_numeric() || run.line.words.len() > 2 {
            context.argument(Role::Write, lock, run);
        }
    }
}

pub(super) fn joined_script(context: &mut RunContext, run: &Run) {
    context.judge.progress.concurrent = true;
    let mut text = Argument::new(Value::of(""), run.site.span);
    for word in run.line.arguments() {
        text.value.append(word);
        text.value.append(&Value::of(" "));
    }
    // The second round sees what the first has changed.
    (0..2).for_each(|_| context.argument(Role::Script, &text, run));
}
