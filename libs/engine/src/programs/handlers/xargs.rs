//! `xargs`, which runs a command for the items of its input.

use crate::judge::Judging;
use crate::list::has;
use crate::programs::run::{Run, RunContext, Site, substitute};
use crate::values::{Argument, Known, Value};
use crate::{Cause, Effect, Invocation};

pub(super) fn xargs(context: &mut RunContext, run: &Run) {
    let (line, input) = (run.line, run.site.input);
    let (Some(start), template) = (line.nested, line.nested_words()) else {
        return;
    };
    let mut marks = line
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
        return context.judge.note(
            Effect::Run(Invocation::with("xargs", "-I")),
            Cause::UnknownValue,
            run.site.span,
        );
    }
    context.judge.progress.concurrent |= line.has_flag("-P --max-procs");
    let is_piped = input.known == Known::Listing && !line.has_flag("-a --arg-file -d --delimiter");
    // With a later `-n` or `-L`, GNU xargs ignores the mark and appends after all.
    let appends = mark.is_none() || line.has_flag("-n -L -l --max-args --max-lines -J");
    let mut items: Vec<_> = if is_piped {
        input.listed_paths().collect()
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
        context.unproven(|context| context.invoke_inside(template, start, run));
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
        if !context.invoke_with_item(&words, start, run) {
            break;
        }
    }
}
