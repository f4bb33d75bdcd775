//! Turns a tool call into effects, and effects into a decision. It looks at the file system, and
//! changes nothing.
//!
//! `syntax` parses a command, and `shell` follows it with the `values` that are known; `powershell`
//! does both for that language. `programs` turns each run into effects, with `code` for the small
//! languages inside one. `judge` gives each effect its decision, and `grants` lifts what a person
//! has approved. `lint` and `examples` check a policy itself.

mod code;
mod examples;
mod grants;
mod judge;
mod lint;
mod list;
mod powershell;
mod programs;
mod shell;
mod syntax;
mod tasks;
mod values;

pub use examples::FailedExample;
pub use grants::{Grant, GrantedVerdict};
pub use judge::limits::Limit;
pub use judge::mcp::judged_arguments;
pub use judge::rules::{is_plain_prefix, spares_disposables};
pub use judge::{
    Cause, Client, Detail, Effect, EffectKind, Fetch, Invocation, JudgedEffect, Leak, Lift,
    Location, Lost, Method, PolicyEntry, Push, Request, Searcher, Secret, Span, Target, Unknown,
    Verdict, Work,
};
pub use lint::{Warning, lint};
pub use programs::{
    GitPart, Stake, is_alarming, is_grave_word, judges_arguments, stake_elsewhere,
    stake_of_listing, starts_shell_or_gains_privileges,
};
pub use scout_repo::Context;
pub use syntax::strip::{without_comments, without_heredoc_bodies};
pub use tasks::{Definition, Definitions, Difference, Origin, TaskFile, mise_task_at};

use judge::rules::Rules;
use judge::{Judge, tools};
use scout_policy::{Effective, PolicyError};
use scout_proto::call::{Call, Dialect};
use std::borrow::Cow;

/// A command in any language, without the text that it writes to files.
pub fn without_file_contents(command: &str, dialect: Dialect) -> Cow<'_, str> {
    match dialect {
        Dialect::Posix => without_heredoc_bodies(command),
        Dialect::PowerShell { .. } => powershell::without_contents(command),
    }
}

/// A policy, compiled for judging calls.
#[derive(Debug)]
pub struct Engine {
    effective: Effective,
    rules: Rules,
    /// The same policy with what the personal rules allow, if they allow anything.
    personal: Option<Box<Engine>>,
}

impl Engine {
    /// Compiles the policy in force. Fails if a pattern that must always ask could never match.
    pub fn new(effective: &Effective) -> Result<Self, PolicyError> {
        lint::refuse_dead_ask_patterns(effective)?;
        let personal = match effective.with_personal_allowances() {
            Some(allowing) => Some(Box::new(Self::new(&allowing)?)),
            None => None,
        };
        Ok(Self {
            personal,
            rules: Rules::new(effective),
            effective: effective.clone(),
        })
    }

    /// The policy that was compiled.
    pub fn effective(&self) -> &Effective {
        &self.effective
    }

    /// Judges a call by any tool.
    pub fn judge(&self, call: &Call, context: &Context) -> Verdict {
        let verdict = self.judge_with(call, context, Vec::new());
        let Some(personal) = &self.personal else {
            return verdict;
        };
        // Personal rules get a second look at the call, and all that they may not lift stands.
        let (liftable, standing): (Vec<_>, Vec<_>) = verdict
            .objections()
            .cloned()
            .partition(|objection| objection.yields_to(Lift::PersonalRule));
        if liftable.is_empty() {
            return verdict;
        }
        personal.judge_with(call, context, standing)
    }

    fn judge_with(&self, call: &Call, context: &Context, carried: Vec<JudgedEffect>) -> Verdict {
        let mut judge = Judge::new(self, context);
        tools::judge_call(&mut judge, call);
        judge.verdict(carried)
    }

    /// Judges a command as the agent's shell tool would carry it.
    pub fn judge_command(&self, command: &str, context: &Context) -> Verdict {
        self.judge(&Call::shell(command), context)
    }
}
