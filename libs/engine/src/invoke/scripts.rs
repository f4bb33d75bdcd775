//! Programs whose first operand is a little program: sed, awk and jq.

use super::{Run, awk, sed};
use crate::programs::Role;
use crate::shell::{Argument, Known, Shell, Value};
use crate::syntax::{is_name, is_name_char};
use crate::{Cause, EffectKind};

impl Shell<'_, '_> {
    fn check_script(&mut self, script: &Argument, is_harmless: fn(&str) -> bool, run: &Run) {
        if script.known > Known::Number {
            self.unknown_argument(script, run);
        } else if !is_harmless(&script.text) {
            self.judge.note(
                EffectKind::Run,
                &format!("{} {}", run.reading.name, script.shown()),
                Cause::ActingFlag,
                script.span,
            );
        }
    }

    pub(super) fn sed(&mut self, run: &Run) {
        let reading = run.reading;
        let in_place = reading
            .flags
            .iter()
            .rfind(|flag| matches!(flag.name.as_str(), "-i" | "--in-place"));
        // BSD sed takes the backup's suffix as a word of its own, which is usually empty.
        let is_bsd_suffix = |at: usize, text: &str| {
            text.is_empty() && in_place.is_some_and(|flag| flag.at + 1 == at)
        };
        let operands = reading
            .operands
            .iter()
            .filter(|operand| !is_bsd_suffix(operand.at, &operand.argument.text));
        let mut files = operands.map(|operand| operand.argument);
        let mut pieces: Vec<_> = reading.values_of("-e --expression").collect();
        if pieces.is_empty() && !reading.has_flag("-f --file") {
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
        self.check_script(&script, sed::only_edits, run);
        for file in files {
            self.argument(Role::Read, file, run);
            let Some(in_place) = in_place else { continue };
            self.argument(Role::Write, file, run);
            if let Some(suffix) = &in_place.value {
                let mut backup = file.clone();
                // A `*` in the suffix stands for the file's name, and puts the backup anywhere.
                backup.value.append(&if suffix.text.contains(['*', '/']) {
                    Value::unknown()
                } else {
                    suffix.value.clone()
                });
                self.argument(Role::Write, &backup, run);
            }
            self.forget_link(file, run);
        }
    }

    pub(super) fn awk(&mut self, run: &Run) {
        let mut operands = run.reading.arguments().into_iter();
        if let Some(program) = operands.next() {
            self.check_script(program, awk::only_prints, run);
        }
        let is_setting = |operand: &&Argument| {
            operand
                .text
                .split_once('=')
                .is_some_and(|(name, _)| is_name(name))
        };
        operands
            .filter(|operand| !is_setting(operand))
            .for_each(|file| self.argument(Role::Read, file, run));
    }

    /// `--arg name value` and its kin take two words, of which the row can describe only the first.
    pub(super) fn jq(&mut self, run: &Run) {
        let reading = run.reading;
        let owner = |at: usize| {
            let before = reading
                .flags
                .get(..reading.flags.partition_point(|flag| flag.at < at))?
                .last()?;
            Some(before.name.as_str()).filter(|_| before.at + 2 == at && before.length == 2)
        };
        let mut has_filter = false;
        for operand in &reading.operands {
            let argument = operand.argument;
            match owner(operand.at) {
                Some("--arg" | "--argjson") => {}
                Some("--rawfile" | "--slurpfile") => self.argument(Role::Read, argument, run),
                _ if has_filter => self.argument(Role::Read, argument, run),
                _ => {
                    has_filter = true;
                    self.query(argument, run);
                }
            }
        }
    }

    pub(super) fn query(&mut self, filter: &Argument, run: &Run) {
        self.check_script(
            filter,
            |filter| !names_any(filter, &["import", "include", "modulemeta"]),
            run,
        );
        if names_any(&filter.text, &["env", "ENV"]) {
            self.judge.reveal(EffectKind::Run, "jq env", filter.span);
        }
    }
}

/// Whether a jq filter uses one of these names other than as a field, as in `.env`.
fn names_any(filter: &str, names: &[&str]) -> bool {
    names
        .iter()
        .flat_map(|name| filter.match_indices(name))
        .any(|(at, name)| {
            let (before, after) = (
                filter.get(..at).unwrap_or_default(),
                filter.get(at + name.len()..).unwrap_or_default(),
            );
            let is_field = before.ends_with('.') && !before.ends_with("..");
            !is_field && !before.ends_with(is_name_char) && !after.starts_with(is_name_char)
        })
}
