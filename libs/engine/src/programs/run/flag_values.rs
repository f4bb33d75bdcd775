//! Finds paths in the values of flags that no row names. A listed program may write to any of them.

use crate::Cause;
use crate::judge::paths::{Access, OnDisk};
use crate::programs::run::{Run, RunContext};
use crate::programs::{Flag, Operand, Role, flag_names};
use crate::values::{Argument, Known};
use std::path::Path;

/// What programs put between the parts of an item in a value, as in `json:out.json` and `dest=out`.
const SEPARATORS: [char; 6] = ['=', ':', ';', '@', '"', '\''];
/// How many letters of a word with one dash are tried as flags, with the rest as the last one's
/// value.
const BUNDLE_LETTERS: usize = 6;

impl RunContext<'_, '_> {
    /// Judges the flags of one word, if the row does not name them all.
    pub(crate) fn unnamed_flags(&mut self, bundle: &[Flag], run: &Run) {
        let Some(last) = bundle.last().filter(|flag| !run.spells(flag.at)) else {
            return;
        };
        if bundle.iter().any(|flag| flag.role.is_none()) {
            self.unnamed_flag(last.at, last.role.is_none(), run);
        } else if let (Some(Role::Attached), Some(setting)) = (last.role, &last.value) {
            self.paths_in_value(setting, run);
        }
    }

    /// What follows `--` goes to another program, as in `npm test -- --outputFile=x`, where it is a
    /// flag again. MSBuild's flags may begin with a slash.
    pub(crate) fn flag_among_operands(&mut self, operand: &Operand, run: &Run) {
        let word = operand.argument;
        if operand.after_separator && word.text.starts_with('-') {
            self.unnamed_flag(operand.at, true, run);
        } else if run.line.family() == "dotnet"
            && word.text.starts_with('/')
            && let Some((_, value)) = word.text.split_once(':')
        {
            self.paths_in_value(&word.with_text(value), run);
        }
    }

    fn unnamed_flag(&mut self, at: usize, may_take_next: bool, run: &Run) {
        let words = run.line.words;
        let Some(word) = words.get(at) else { return };
        let (name, value) = match word.text.split_once(['=', ':', ',']) {
            Some((name, value)) => (name, Some(word.with_text(value))),
            None => {
                let next = words.get(at + 1).filter(|next| {
                    may_take_next
                        && !next.text.starts_with('-')
                        && !flag_names::takes_no_value(&word.text)
                });
                (word.text.as_str(), next.cloned())
            }
        };
        if let Some(path) = value.as_ref().filter(|_| flag_names::names_output(name)) {
            self.output_path(path, run);
        }
        if let Some(path) = value.as_ref().filter(|_| flag_names::empties(name)) {
            self.judge.path(Access::Write, path, run.site.directory);
        }
        // git's rows name each flag that takes a path.
        if run.line.family() == "git" || flag_names::selects(name) {
            return;
        }
        self.joined_path(&word.with_text(name), run);
        if let Some(value) = value {
            self.paths_in_value(&value, run);
        }
    }

    /// Asks where any part of the value names a protected path, or one that the program may not be
    /// given.
    pub(crate) fn paths_in_value(&mut self, value: &Argument, run: &Run) {
        let text = value.text.as_str();
        if value.known > Known::Name {
            return;
        }
        // Spaces part a list of flags, but not a sentence.
        let holds_flags = text.starts_with('-') || text.contains("=-");
        let is_url = |item: &&str| item.contains("://") && !item.contains("file://");
        let items = text.split(|next| next == ',' || (holds_flags && next == ' '));
        let parts = items
            .filter(|item| !is_url(item))
            .flat_map(|item| item.split(SEPARATORS));
        for part in parts.filter(|part| !part.is_empty()) {
            let part = value.with_text(part);
            if part.text.starts_with('-') {
                self.joined_path(&part, run);
                continue;
            }
            self.protected_path(&part, run);
            if part.text != text && part.text.contains('/') {
                self.mention(&part, run);
            }
        }
    }

    /// A path that is joined to its flag's letter, as in `-oinfra/x` and `-voinfra/x`.
    fn joined_path(&mut self, word: &Argument, run: &Run) {
        let mut rest = word.text.chars().skip(1).collect::<String>();
        for _ in 0..BUNDLE_LETTERS {
            if rest.len() < 2 || !rest.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
                break;
            }
            rest.remove(0);
            self.protected_path(&word.with_text(rest.as_str()), run);
        }
    }

    fn protected_path(&mut self, path: &Argument, run: &Run) {
        if !self.judge.spend(path.text.len(), path.span) {
            return;
        }
        let judge = &self.judge;
        let Some((real, entry)) = judge
            .disk
            .resolve(run.site.directory, Path::new(&path.text))
        else {
            return;
        };
        // A word such as `secrets` is a path only if something is there.
        if entry == OnDisk::Missing && (!path.text.contains(['/', '.']) || path.text.contains(' '))
        {
            return;
        }
        let mut ruling = judge.write_ruling(&real);
        if ruling.cause < Cause::Protected && entry != OnDisk::File {
            ruling = judge.write_inside_ruling(&real);
        }
        if ruling.cause >= Cause::Protected {
            self.judge.record(ruling.passed(), path.span);
        }
    }
}
