//! Judges one run of a program by its file.
//!
//! `invoke` decides whether it may run at all, and `remedy` which pattern would list it. `stakes`
//! and `ordinary` find the uses that a listed pattern must spell. `arguments` judges each word by
//! its role, with `mentions` and `flag_values` for words that have none. `nested` follows a command
//! that the program starts. `upkeep` notes whether it only tidies, and `repeats` what a yes to it
//! could cover.

mod arguments;
mod flag_values;
mod invoke;
mod mentions;
mod nested;
mod ordinary;
mod remedy;
mod repeats;
mod stakes;
mod upkeep;

pub(crate) use nested::substitute;

use crate::Span;
use crate::judge::paths::Directory;
use crate::judge::rules::Listed;
use crate::judge::{Judge, Judging};
use crate::list::has;
use crate::programs::CommandLine;
use crate::values::{Argument, State, Value};

/// Judges a script in a new shell, and returns its output. The flag says that the shell is a plain
/// `sh`.
pub(crate) type ScriptJudge = fn(&mut Judge, &Value, State, bool, Span) -> Value;

/// What a program's handler may do: record effects, judge an argument in some role, and start a
/// command or a script. It cannot reach the shell that started the program.
pub(crate) struct RunContext<'j, 'a> {
    pub judge: &'j mut Judge<'a>,
    judge_script: ScriptJudge,
}

impl<'j, 'a> RunContext<'j, 'a> {
    pub(crate) fn new(judge: &'j mut Judge<'a>, judge_script: ScriptJudge) -> Self {
        Self {
            judge,
            judge_script,
        }
    }

    /// Judges shell text that the program runs, and returns its output.
    pub(crate) fn nested_script(
        &mut self,
        text: &Value,
        state: State,
        is_posix: bool,
        span: Span,
    ) -> Value {
        (self.judge_script)(self.judge, text, state, is_posix, span)
    }
}

impl<'a> Judging<'a> for RunContext<'_, 'a> {
    fn judge(&mut self) -> &mut Judge<'a> {
        self.judge
    }
}

/// Where and how a program is started.
#[derive(Clone, Copy)]
pub(crate) struct Site<'s> {
    pub directory: Option<&'s Directory>,
    pub state: &'s State,
    pub input: &'s Value,
    pub span: Span,
    /// The rule of an outer command that reaches into this one, as `uv run pytest` does, and over
    /// how many words.
    pub rule: Option<&'s str>,
    pub spelled: usize,
}

/// A program's command line, with what the policy says of it.
#[derive(Clone, Copy)]
pub(crate) struct Run<'r> {
    pub line: &'r CommandLine<'r>,
    pub site: Site<'r>,
    pub listed: Option<Listed<'r>>,
}

impl Run<'_> {
    /// Whether the listed rule itself holds the word at this place, and so vouches for it.
    /// A personal rule vouches for names only, never for a flag, a forcing refspec or an address.
    pub(crate) fn spells(&self, at: usize) -> bool {
        let Some(listed) = self.listed.filter(|listed| at < listed.reach) else {
            return false;
        };
        // The rule may reach over a harmless option without holding it.
        let word = self.line.words.get(at);
        let is_held = || word.is_some_and(|word| has(listed.rule, &word.text));
        if self.line.is_in_harmless_option(at) && !is_held() {
            return false;
        }
        let is_name =
            |word: &Argument| !word.text.starts_with(['-', '+', ':']) && !word.text.contains("://");
        !listed.is_personal || word.is_some_and(is_name)
    }
}
