//! Words that are options to GNU's tools and files to BSD's, which take no option after the first operand.

use super::{Run, sed};
use crate::list::has;
use crate::paths::{Access, Entry};
use crate::programs::{Handler, Role};
use crate::shell::Shell;
use std::path::Path;

const STOP_AT_FIRST_OPERAND: &str = "b2sum base32 base64 cat cksum cmp column comm cp cut du head hexdump iconv \
    join ls md5 mkdir mktemp nl paste sed stat tail touch truncate uniq xxd";

impl Shell<'_, '_> {
    /// On macOS, `touch a -r b` touches `b` too.
    pub(super) fn late_options(&mut self, run: &Run) {
        let reading = run.reading;
        let (Some(first), Some(last)) = (reading.operands.first(), reading.operands.last()) else {
            return;
        };
        if !has(STOP_AT_FIRST_OPERAND, &reading.name) {
            return;
        }
        let edits_in_place =
            reading.program.handler == Some(Handler::Sed) && reading.has_flag("-i");
        let role = if edits_in_place {
            self.script_after_suffix(run);
            Role::Write
        } else {
            reading.role_at(usize::MAX)
        };
        let takes_next_word = reading.flags.iter().filter(|flag| flag.length == 2);
        for flag in takes_next_word.filter(|flag| flag.at > first.at) {
            let Some(value) = &flag.value else { continue };
            if reading.program.handler == Some(Handler::Copy) {
                // `-t` is one more source there, and the last operand is the destination.
                if last.at > flag.at {
                    self.path(Access::Populate, last.argument, run.site.directory);
                }
            } else if !value.is_numeric() || matches!(role, Role::Write | Role::Populate) {
                self.argument(role, value, run);
            }
        }
    }

    /// BSD's `sed -i` takes the next word for a suffix, so what GNU's takes for the first file is the script.
    fn script_after_suffix(&mut self, run: &Run) {
        let [suffix, script, ..] = run.reading.operands.as_slice() else {
            return;
        };
        if suffix.argument.text.is_empty() || run.reading.has_flag("-e --expression") {
            return;
        }
        let Some((command, file)) = sed::first_file(&script.argument.text) else {
            return;
        };
        // `web/a.js` reads as a script that writes `eb/a.js`, which fails where there is no such directory.
        let disk = &self.judge.disk;
        let parent = disk.resolve(
            run.site.directory,
            Path::new(file).parent().unwrap_or(Path::new("")),
        );
        if parent.is_some_and(|(real, entry)| {
            entry == Entry::Missing && disk.changed_to(&real).is_none()
        }) {
            return;
        }
        let role = if command == 'w' {
            Role::Write
        } else {
            Role::Read
        };
        self.argument(role, &script.argument.with_text(file), run);
    }
}
