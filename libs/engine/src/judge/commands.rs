//! Matches a command against the patterns that block or always ask.

use crate::judge::Judge;
use crate::judge::rules::Match;
use crate::programs::CommandLine;
use crate::{Cause, Effect, Span};
use scout_policy::Key;

impl Judge<'_> {
    /// Records each rule that the command matches. `removes_only_disposables` is asked where a
    /// block has that exception.
    pub(crate) fn check_wide_patterns(
        &mut self,
        line: &CommandLine,
        span: Span,
        removes_only_disposables: impl Fn(&mut Self) -> bool,
    ) {
        let (rules, home) = (self.rules, self.context.home.as_deref());
        for found in rules
            .wide
            .matches(line, home, &self.progress.pipes.upstream)
        {
            match found {
                Match::Sure(rule) => {
                    let is_spared = rule.spares_disposables
                        && self
                            .effective
                            .is_repository_rule_alone(Key::BlockedShellCommands, &rule.text)
                        && removes_only_disposables(self);
                    if !is_spared {
                        self.record(rule.ruling(Effect::run(&rule.text)), span);
                    }
                }
                Match::Possible => self.note(Effect::run(line.family()), Cause::UnknownValue, span),
                Match::Upstream(stage) => {
                    if !self.progress.pipes.this_stage.contains(&stage) {
                        self.progress.pipes.this_stage.push(stage);
                    }
                }
            }
        }
    }
}
