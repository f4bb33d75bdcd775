//! Judges the text of one script, in the shell or the interpreter that would run it.

use super::naming::Language;
use super::python_signs;
use crate::judge::paths::OnDisk;
use crate::judge::{Ruling, limits};
use crate::programs::judge_python_file;
use crate::programs::run::{RunContext, Site};
use crate::tasks::inside::within;
use crate::tasks::origin::{Difference, Origin};
use crate::tasks::rehearsal::Rehearsal;
use crate::tasks::versions::Comparison;
use crate::values::{Argument, State, Value};
use crate::{Cause, Effect, Invocation};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

/// Judges a recipe that starts with `#!`.
pub(crate) fn judge_recipe(context: &mut RunContext, site: Site, text: &str, origin: Arc<Origin>) {
    let (language, is_plain) = Language::of_text(text);
    let script = Script {
        text,
        language,
        spelt: &Argument::new(Value::unknown(), site.span),
        arguments: &[Argument::new(Value::unknown().split_anyhow(), site.span)],
        directory: site.directory.map(|it| it.real.as_path()),
        site,
    };
    if !script.judge(context) || !is_plain {
        context.judge.object_to_unread(origin, site.span);
    }
}

/// One run of one text.
pub(super) struct Script<'s> {
    pub text: &'s str,
    pub language: Language,
    /// The word that names it.
    pub spelt: &'s Argument,
    pub arguments: &'s [Argument],
    /// The directory that holds it.
    pub directory: Option<&'s Path>,
    pub site: Site<'s>,
}

impl Script<'_> {
    /// Returns whether the text differs from the team's, was read in full, and met no objection.
    pub(super) fn judge_if_changed(
        &self,
        context: &mut RunContext,
        file: &Path,
        is_vouched: bool,
        is_unlisted: bool,
    ) -> bool {
        let compared = context
            .judge
            .compare_with_commit(&[(file, Some(self.text))])
            .pop();
        let is_known_to_be_new = compared != Some(Comparison::NoHistory) || !file.exists();
        let (difference, then) = match compared {
            Some(it)
                if it == Comparison::Same
                    || (it == Comparison::NoHistory
                        && is_vouched
                        && context.judge.predates_policy(file)) =>
            {
                self.rehearse(context, self.text).follow(context, self.site);
                return false;
            }
            Some(Comparison::NoHistory) if is_vouched => (Difference::NoHistory, None),
            Some(Comparison::Differs(then)) => (Difference::Lines, then),
            _ => (Difference::Lines, None),
        };
        let is_product = self.language == Language::Other || self.language == Language::Python;
        let is_product = is_product && super::is_product(context.judge.location(file).short());
        if difference == Difference::Lines && !is_product {
            context.judge.tasks.differences += 1;
        }
        let mut team = then
            .map(|then| self.rehearse(context, &then))
            .unwrap_or_default();
        // Nobody has said that an unlisted script may run, even as the team has it.
        if is_unlisted {
            team.commands.clear();
        }
        let arguments: Vec<_> = self.arguments.iter().map(|it| it.shown()).collect();
        let origin = Origin::new(
            context.judge,
            file,
            difference,
            &format!("{arguments:?}{}", self.text),
        );
        let mut is_read = false;
        let is_clean = within(context, origin.clone(), &Rc::new(team), |context| {
            is_read = self.judge(context)
        });
        if !is_read && self.language == Language::Python && !is_product {
            self.judge_signs(context, &origin);
        }
        if !is_read && is_vouched && !is_product {
            context.judge.object_to_unread(origin, self.site.span);
        }
        is_read && is_clean && is_known_to_be_new
    }

    /// Objects to what an unproved Python script is seen to run or delete.
    fn judge_signs(&self, context: &mut RunContext, origin: &Arc<Origin>) {
        let span = self.site.span;
        within(context, Arc::clone(origin), &Rc::default(), |context| {
            context.judge.tasks.take_lines_for_a_guess();
            for command in python_signs::commands(self.text) {
                context.nested_script(&Value::of(command), self.state(), false, span);
            }
        });
        let judge = &mut *context.judge;
        // A string such as `/api/users` is a path only if something is there.
        let is_outside = |path: &str| {
            let found = judge.disk.resolve(self.site.directory, Path::new(path));
            found.is_some_and(|(real, entry)| {
                entry != OnDisk::Missing
                    && !real.starts_with("/dev")
                    && judge.write_inside_ruling(&real).cause == Cause::OutsideRepo
            })
        };
        if python_signs::may_delete_outside(self.text, is_outside) {
            let run = Effect::Run(Invocation::of_words(vec![self.spelt.shown()]));
            let ruling = Ruling::new(run, Cause::ActingFlag)
                .saying("may delete files outside the repository");
            judge.record_from(Arc::clone(origin), ruling, span);
        }
    }

    /// The state of the shell that runs it.
    fn state(&self) -> State {
        let mut state = self.site.state.child(self.site.directory);
        let are_countable = !self
            .arguments
            .iter()
            .any(|it| it.may_split() || it.unordered);
        state.arguments =
            are_countable.then(|| self.arguments.iter().map(|it| it.value.clone()).collect());
        state.set("0", self.spelt.value.clone());
        state
    }

    fn rehearse(&self, context: &mut RunContext, text: &str) -> Rehearsal {
        if !matches!(self.language, Language::Bash | Language::Posix) {
            return Rehearsal::default();
        }
        // For finding the scripts beside it, this is as good as `$0`.
        let text = text
            .replace("BASH_SOURCE[0]", "0")
            .replace("BASH_SOURCE", "0");
        Rehearsal::of(context, &text, self.state(), self.site.span)
    }

    /// Judges the text as if it were inline, and returns whether it could be read.
    fn judge(&self, context: &mut RunContext) -> bool {
        let is_text = self.text.len() <= limits::COMMAND_BYTES
            && !self.text.contains(char::REPLACEMENT_CHARACTER);
        match (self.language, self.directory) {
            (Language::Bash | Language::Posix, _) => {
                let is_posix = self.language == Language::Posix;
                context.nested_script(
                    &Value::of(self.text),
                    self.state(),
                    is_posix,
                    self.site.span,
                );
                is_text
            }
            (Language::Python, Some(directory)) if is_text => judge_python_file(
                context,
                self.text,
                self.spelt,
                self.arguments,
                directory,
                &self.site,
            ),
            _ => false,
        }
    }
}
