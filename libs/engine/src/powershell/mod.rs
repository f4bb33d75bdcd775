//! Judges PowerShell. It is an allowlist: what is not known here asks.
//!
//! `syntax` parses the text, and `rough` looks for blocked commands in a text that it refuses.
//! `statements`, `pipelines`, `expressions`, `members` and `variables` follow the tree, keeping a
//! `scope` of what is known of each value (`data`). A command is either one of the `cmdlets`, or a
//! `native` program. Both end as runs of programs: `Remove-Item -Recurse` is judged as `rm -r`, so
//! that every rule for the shell holds here too. `launchers` looks inside `pwsh -Command` and
//! `cmd /c`, for the shell as well, and `contents` keeps what is written to files out of receipts.

mod cmdlets;
mod contents;
mod data;
mod expressions;
pub(crate) mod launchers;
mod members;
mod native;
mod paths;
mod pipelines;
mod requoting;
mod rough;
mod scope;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;

pub(crate) use contents::without_contents;

use crate::judge::limits::Limit;
use crate::judge::{Judge, Judging};
use crate::values::State;
use crate::{Cause, Effect, Span, Unknown};
use scope::Scope;
use std::collections::BTreeSet;
use syntax::Problem;

/// What parsing one more byte costs.
const PARSE_COST: usize = 8;

/// One PowerShell process, as it works through a script.
struct PowerShell<'j, 'a> {
    judge: &'j mut Judge<'a>,
    /// On Windows, names such as `rm` are cmdlets, and a program gets its arguments as one line.
    is_on_windows: bool,
    scope: Scope,
    /// Inside something that may be cut short, a scope that covers every point of it so far.
    passed: Option<Scope>,
    /// The variables that were given a type, which converts whatever they are given.
    typed: BTreeSet<String>,
    /// A program has run. The call then has its exit code, even if what follows fails to start.
    has_exit_code: bool,
}

/// Judges a command that starts in `directory`, or else in the working directory.
pub(crate) fn judge_command(
    judge: &mut Judge,
    text: &str,
    directory: Option<&str>,
    is_on_windows: bool,
) {
    judge.whole_command(text, directory, |judge, state| {
        PowerShell::new(judge, state, is_on_windows).script(text, None);
    });
}

impl<'a> Judging<'a> for PowerShell<'_, 'a> {
    fn judge(&mut self) -> &mut Judge<'a> {
        self.judge
    }
}

impl<'j, 'a> PowerShell<'j, 'a> {
    fn new(judge: &'j mut Judge<'a>, state: State, is_on_windows: bool) -> Self {
        Self {
            judge,
            is_on_windows,
            scope: Scope::new(state),
            passed: None,
            typed: BTreeSet::new(),
            has_exit_code: false,
        }
    }

    /// Judges a script. `within` is the word of another command that holds it, if one does.
    fn script(&mut self, text: &str, within: Option<Span>) {
        let whole = within.unwrap_or(Span {
            start: 0,
            end: text.len(),
        });
        if !self.judge.spend(text.len() * PARSE_COST, whole) {
            return;
        }
        let refusal = match syntax::parse(text, self.judge.progress.depth, within) {
            Ok(block) => {
                self.block(&block);
                return;
            }
            Err(refusal) => refusal,
        };
        match refusal.problem {
            Problem::TooDeep => self.judge.past_limit(Limit::Nesting, refusal.span),
            Problem::Unread(what) => {
                let refused = Effect::Unknown(Unknown::Refused(what.to_owned()));
                self.judge.note(refused, Cause::Syntax, refusal.span);
            }
        }
        self.for_denials(|shell| shell.roughly(text, whole));
    }

    /// Objects to something that is not on the allowlist.
    fn unproved(&mut self, construct: &'static str, span: Span) {
        self.judge.progress.has_run_unproved = true;
        self.judge.note(
            Effect::Unknown(Unknown::Construct(construct)),
            Cause::InlineCode,
            span,
        );
    }
}
