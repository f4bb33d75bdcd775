//! Judges a command that another program starts.

use crate::judge::Judging;
use crate::list::has;
use crate::programs::run::{Run, RunContext, Site};
use crate::programs::{Role, is_builtin};
use crate::values::{Argument, Value};
use crate::{Cause, Effect};

/// The command may go on after these return, or they may run it many times.
const DETACHING: &str = "nohup setsid watch";

/// What reading one word of a nested command costs, in bytes of work.
const WORD_COST: usize = 24;

impl RunContext<'_, '_> {
    /// Judges the command that starts at this word.
    pub(crate) fn invoke_from(&mut self, start: usize, run: &Run) -> Value {
        self.invoke_inside(run.line.words.get(start..).unwrap_or_default(), start, run)
    }

    /// Judges `words` as the command that starts at this word.
    pub(crate) fn invoke_inside(&mut self, words: &[Argument], start: usize, run: &Run) -> Value {
        let listed = run.listed.filter(|listed| listed.reach > start);
        let spelled = listed.map_or(0, |listed| listed.reach - start);
        let site = Site {
            rule: listed.map(|listed| listed.rule),
            spelled,
            ..run.site
        };
        let output = self
            .judge
            .spend(words.len() * WORD_COST, site.span)
            .then(|| self.deeper(site.span, |context| context.invoke(words, &site)));
        output.flatten().unwrap_or_else(Value::unknown)
    }

    /// No builtin can be started this way, so a name such as `eval` is some script's.
    pub(crate) fn possible_command(&mut self, start: usize, run: &Run) {
        self.for_denials(|context| match run.line.words.get(start..) {
            Some([line, ..]) if line.text.contains(' ') => {
                context.argument(Role::Script, line, run)
            }
            Some([name, ..]) if is_builtin(&name.text) => {}
            _ => _ = context.invoke_from(start, run),
        });
    }

    pub(crate) fn wrapped(&mut self, start: usize, run: &Run) -> Value {
        let name = run.line.name.as_str();
        if let Some(inner) = run.line.words.get(start).filter(|inner| {
            has("builtin command noglob nocorrect time", name) && is_builtin(&inner.text)
        }) {
            self.judge
                .note(Effect::run(&inner.text), Cause::Environment, inner.span);
        }
        if run.line.follows_unknown_flag(start) && !run.spells(start) {
            self.judge.note(
                Effect::run(run.line.family()),
                Cause::UnknownFlag,
                run.site.span,
            );
        }
        if has(DETACHING, name) {
            self.judge.progress.concurrent = true;
            self.skippable(|context| context.invoke_from(start, run));
            return Value::unknown();
        }
        // Some runners take a whole command line as one word.
        if let [only] = run.line.nested_words()
            && only.text.contains(' ')
        {
            self.argument(Role::Script, only, run);
        }
        let output = self.invoke_from(start, run);
        if has("command exec nice stdbuf", name) {
            output
        } else {
            Value::unknown()
        }
    }

    /// Judges one of the many commands of `xargs` or `find`, and returns whether there is room for
    /// another.
    pub(crate) fn invoke_with_item(&mut self, words: &[Argument], start: usize, run: &Run) -> bool {
        let has_room = self.judge.spend(
            words.iter().map(|word| word.text.len() + 1).sum(),
            run.site.span,
        );
        if has_room {
            self.unproven(|context| context.invoke_inside(words, start, run));
        }
        has_room
    }
}

/// The words with each `mark` in them replaced by `item`.
pub(crate) fn substitute(template: &[Argument], mark: &str, item: &Value) -> Vec<Argument> {
    let replace = |word: &Argument| Argument {
        value: word.replace(mark, item),
        ..*word
    };
    template.iter().map(replace).collect()
}
