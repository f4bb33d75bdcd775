//! Turns a tool call into effects, and effects into a decision. It looks at the file system, and changes nothing.

mod cause;
mod examples;
mod invoke;
mod judge;
mod limits;
mod lint;
mod list;
mod paths;
mod programs;
mod rules;
mod shell;
mod strip;
mod syntax;
mod tools;
mod verdict;

pub use cause::Cause;
pub use examples::FailedExample;
pub use lint::{Warning, lint};
pub use paths::is_secret_name;
pub use programs::{Hazard, hazard_of, judges_arguments};
pub use rules::is_plain_prefix;
pub use scout_repo::Context;
pub use strip::{without_comments, without_heredoc_bodies};
pub use verdict::{Effect, EffectKind, PolicyEntry, Span, Verdict};

use judge::Judge;
use rules::Rules;
use scout_policy::{Effective, PolicyError};
use scout_proto::call::Call;

/// A policy, compiled for judging calls.
#[derive(Debug)]
pub struct Engine {
    effective: Effective,
    rules: Rules,
}

impl Engine {
    /// Compiles the policy in force.
    pub fn new(effective: &Effective) -> Result<Self, PolicyError> {
        Ok(Self {
            rules: Rules::new(effective),
            effective: effective.clone(),
        })
    }

    /// Judges a call by any tool.
    pub fn judge(&self, call: &Call, context: &Context) -> Verdict {
        let mut judge = Judge::new(self, context);
        tools::judge_call(&mut judge, call);
        judge.verdict()
    }

    /// Judges a command as the agent's shell tool would carry it.
    pub fn judge_command(&self, command: &str, context: &Context) -> Verdict {
        self.judge(&Call::shell(command), context)
    }
}
