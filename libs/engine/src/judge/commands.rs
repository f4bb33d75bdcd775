//! Matches a command against the policy's wide patterns and required checks.

use crate::judge::rules::Match;
use crate::judge::{Judge, Ruling};
use crate::list::has;
use crate::programs::CommandLine;
use crate::{Cause, Effect, Span};
use scout_policy::Key;

/// With one of these, a check ends well without having checked anything.
const IDLE_FLAGS: &str =
    "--co --collect-only --dry-run --help --list --listTests --no-run --version -h";

impl Judge<'_> {
    pub(crate) fn check_blocked(&mut self, line: &CommandLine, span: Span) {
        let (rules, home) = (self.rules, self.context.home.as_deref());
        for found in rules
            .blocked
            .matches(line, home, &self.progress.pipes.upstream)
        {
            match found {
                Match::Sure(rule) => {
                    let ruling = Ruling::new(Effect::run(rule), Cause::BlockedCommand);
                    self.record(ruling.by(Key::BlockedShellCommands, rule), span);
                }
                Match::Possible => self.note(Effect::run(line.family()), Cause::UnknownValue, span),
                Match::Upstream(progress) if self.progress.pipes.this_stage.contains(&progress) => {
                }
                Match::Upstream(progress) => self.progress.pipes.this_stage.push(progress),
            }
        }
    }

    pub(crate) fn note_checks(&mut self, line: &CommandLine) {
        if self.progress.success.covers_this && !self.progress.success.spoilt {
            let is_idle_after = |reach: usize| {
                line.words
                    .iter()
                    .skip(reach)
                    .any(|word| has(IDLE_FLAGS, &word.text))
            };
            let checks = self.rules.checks.matches(line.words, Some(line));
            self.progress.success.passed.extend(
                checks
                    .iter()
                    .filter(|check| !is_idle_after(check.reach))
                    .map(|check| check.rule.to_owned()),
            );
        }
        self.progress.success.spoilt |= line.name == "exec" && line.nested.is_some();
    }
}
