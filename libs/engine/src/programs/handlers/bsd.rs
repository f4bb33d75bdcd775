//! Words that are options to GNU's tools and files to BSD's, which take no option after the first
//! operand.

use crate::code::sed;
use crate::judge::paths::{Access, OnDisk};
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::{Handler, Operand, Role};
use std::path::Path;

const STOP_AT_FIRST_OPERAND: &str = "b2sum base32 base64 cat cksum cmp column comm cp cut du head \
    hexdump iconv join ls md5 mkdir mktemp nl paste sed stat tail touch truncate uniq xxd";

/// On macOS, `touch a -r b` touches `b` too.
pub(super) fn late_options(context: &mut RunContext, run: &Run) {
    let line = run.line;
    // In `sed -i '' -e SCRIPT`, the empty word is the backup's suffix, and no operand.
    let is_suffix = |operand: &&Operand| {
        line.name == "sed"
            && operand.argument.exact() == Some("")
            && line
                .words
                .get(operand.at - 1)
                .is_some_and(|before| before.text == "-i")
    };
    let first = line.operands.iter().find(|operand| !is_suffix(operand));
    let (Some(first), Some(last)) = (first, line.operands.last()) else {
        return;
    };
    if !has(STOP_AT_FIRST_OPERAND, &line.name) {
        return;
    }
    let edits_in_place = line.program.handler == Some(Handler::Sed) && line.has_flag("-i");
    let role = if edits_in_place {
        script_after_suffix(context, run);
        Role::Write
    } else {
        line.role_at(usize::MAX)
    };
    let takes_next_word = line.flags.iter().filter(|flag| flag.length == 2);
    for flag in takes_next_word.filter(|flag| flag.at > first.at) {
        let Some(value) = &flag.value else { continue };
        if line.program.handler == Some(Handler::Copy) {
            // `-t` is one more source there, and the last operand is the destination.
            if last.at > flag.at {
                context
                    .judge
                    .path(Access::Populate, last.argument, run.site.directory);
            }
        } else if !value.is_numeric() || matches!(role, Role::Write | Role::Populate) {
            context.argument(role, value, run);
        }
    }
}

/// BSD's `sed -i` takes the next word for a suffix, so what GNU's takes for the first file is the
/// script.
fn script_after_suffix(context: &mut RunContext, run: &Run) {
    let [suffix, script, ..] = run.line.operands.as_slice() else {
        return;
    };
    if suffix.argument.text.is_empty() || run.line.has_flag("-e --expression") {
        return;
    }
    let Some((command, file)) = sed::first_file(&script.argument.text) else {
        return;
    };
    // `web/a.js` reads as a script that writes `eb/a.js`, which fails where there is no such
    // directory.
    let disk = &context.judge.disk;
    let parent = disk.resolve(
        run.site.directory,
        Path::new(file).parent().unwrap_or(Path::new("")),
    );
    if parent
        .is_some_and(|(real, entry)| entry == OnDisk::Missing && disk.changed_to(&real).is_none())
    {
        return;
    }
    let role = if command == 'w' {
        Role::Write
    } else {
        Role::Read
    };
    context.argument(role, &script.argument.with_text(file), run);
}
