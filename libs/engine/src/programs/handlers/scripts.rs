//! Programs whose first operand is a little program: sed, awk and jq.

use super::files;
use crate::code::{awk, jq, sed};
use crate::programs::Role;
use crate::programs::run::{Run, RunContext};
use crate::programs::{Risk, Stake};
use crate::syntax::is_name;
use crate::values::{Argument, Known, Value};
use crate::{Effect, Invocation, Secret};

fn check_script(
    context: &mut RunContext,
    script: &Argument,
    is_harmless: fn(&str) -> bool,
    run: &Run,
) {
    if script.known > Known::Number {
        context.unknown_argument(script, run);
    } else if !is_harmless(&script.text) {
        context.at_stake(
            Invocation::with(&run.line.name, script.shown()),
            Risk::new(
                Stake::RunsAnything,
                "has a script that may run a command, or read or write a file",
            ),
            script.span,
        );
    }
}

pub(super) fn sed(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let in_place = line
        .flags
        .iter()
        .rfind(|flag| matches!(flag.name.as_str(), "-i" | "--in-place"));
    // BSD sed takes the backup's suffix as a word of its own, which is usually empty.
    let is_bsd_suffix =
        |at: usize, text: &str| text.is_empty() && in_place.is_some_and(|flag| flag.at + 1 == at);
    let operands = line
        .operands
        .iter()
        .filter(|operand| !is_bsd_suffix(operand.at, &operand.argument.text));
    let mut files = operands.map(|operand| operand.argument);
    let mut pieces: Vec<_> = line.values_of("-e --expression").collect();
    if pieces.is_empty() && !line.has_flag("-f --file") {
        pieces.extend(files.next());
    }
    let mut script = Argument::new(
        Value::of(""),
        pieces.first().map_or(run.site.span, |first| first.span),
    );
    for (position, piece) in pieces.iter().enumerate() {
        script
            .value
            .append(&Value::of(if position == 0 { "" } else { "\n" }));
        script.value.append(piece);
    }
    check_script(context, &script, sed::only_edits, run);
    for file in files {
        context.argument(Role::Read, file, run);
        let Some(in_place) = in_place else { continue };
        context.argument(Role::Write, file, run);
        if let Some(suffix) = &in_place.value {
            let mut backup = file.clone();
            // A `*` in the suffix stands for the file's name, and puts the backup anywhere.
            backup.value.append(&if suffix.text.contains(['*', '/']) {
                Value::unknown()
            } else {
                suffix.value.clone()
            });
            context.argument(Role::Write, &backup, run);
        }
        files::forget_link(context, file, run);
    }
}

pub(super) fn awk(context: &mut RunContext, run: &Run) {
    let mut operands = run.line.arguments().into_iter();
    if let Some(program) = operands.next() {
        check_script(context, program, awk::only_prints, run);
    }
    let is_setting = |operand: &&Argument| {
        operand
            .text
            .split_once('=')
            .is_some_and(|(name, _)| is_name(name))
    };
    operands
        .filter(|operand| !is_setting(operand))
        .for_each(|file| context.argument(Role::Read, file, run));
}

/// `--arg name value` and its kin take two words, of which the row can describe only the first.
pub(super) fn jq(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let owner = |at: usize| {
        let before = line
            .flags
            .get(..line.flags.partition_point(|flag| flag.at < at))?
            .last()?;
        Some(before.name.as_str()).filter(|_| before.at + 2 == at && before.length == 2)
    };
    let mut has_filter = false;
    for operand in &line.operands {
        let argument = operand.argument;
        match owner(operand.at) {
            Some("--arg" | "--argjson") => {}
            Some("--rawfile" | "--slurpfile") => context.argument(Role::Read, argument, run),
            _ if has_filter => context.argument(Role::Read, argument, run),
            _ => {
                has_filter = true;
                query(context, argument, run);
            }
        }
    }
}

pub(crate) fn query(context: &mut RunContext, filter: &Argument, run: &Run) {
    check_script(context, filter, jq::only_filters, run);
    if jq::reads_environment(&filter.text) {
        context.judge.reveal(
            Effect::Reveal(Secret::PrintedBy(Invocation::of("jq env"))),
            filter.span,
        );
    }
}
