//! Which of the policy's `required_checks` a command runs in full, and whether their status shows.

use crate::judge::Judge;
use crate::judge::rules::Listed;
use crate::list::has;
use crate::programs::{CommandLine, Handler};
use std::mem;

/// With one of these, any program's check runs nothing, or only a part.
const PARTIAL_FLAGS: &str = "-h --co --collect-only --dry-run --exclude --filter --grep --help \
    --list --list-tests --listTests --no-run --shard --skip --version";
/// Flags whose value, in the next word, picks no tests.
const FLAGS_WITH_VALUES: &str = "-A -D -W -count -coverprofile -o -p -tags -timeout --color --cov \
    --cov-report --features --format --junitxml --maxfail --message-format --profile --reporter \
    --target --tb --timeout";
/// Operands that stand for the whole project.
const WHOLE_PROJECT: &str = ". ./ ./... -- tests tests/";

/// The required checks that one call runs.
#[derive(Default)]
pub(crate) struct CheckRuns {
    /// They have passed if the call succeeds.
    pub passed: Vec<String>,
    /// They run, but the call's status says nothing of theirs.
    pub hidden: Vec<String>,
    /// A file is written after one of them.
    pub precede_a_write: bool,
}

impl Judge<'_> {
    /// Notes the parts of required checks that this run of a program is.
    pub(crate) fn note_checks(&mut self, line: &CommandLine) {
        let success = &mut self.progress.success;
        if !success.may_be_skipped {
            for check in self.rules.checks.matches(line.words, Some(line)) {
                if is_partial(line, check) {
                    continue;
                }
                success.ran.push(check.rule.to_owned());
                if success.covers_this && !success.may_hide_failure {
                    success.passed.push(check.rule.to_owned());
                }
            }
        }
        success.may_hide_failure |= line.name == "exec" && line.nested.is_some();
    }

    /// Works out, at a command's end, which checks ran with all of their parts.
    pub(crate) fn gather_checks(&mut self) {
        let success = &self.progress.success;
        for check in &self.policy.required_checks {
            let is_within = |parts: &[String]| {
                check
                    .split("&&")
                    .all(|part| parts.iter().any(|rule| rule == part.trim()))
            };
            if is_within(&success.passed) {
                self.checks.passed.push(check.clone());
            } else if is_within(&success.ran) {
                self.checks.hidden.push(check.clone());
            }
        }
    }
}

/// Whether a word that the check itself does not have makes it run less than it would.
fn is_partial(line: &CommandLine, check: Listed) -> bool {
    let own_flags = line.file.partial_check_flags;
    let mut previous = "";
    for (at, word) in line.words.iter().enumerate().skip(1) {
        let text = word.text.as_str();
        let before = mem::replace(&mut previous, text);
        if at < check.reach && has(check.rule, text) {
            continue;
        }
        let narrows = if text.starts_with('-') {
            let name = text.split('=').next().unwrap_or(text);
            let runs_no_times = text == "-count=0";
            // A value may be joined to a flag of one letter, as in `-kslow`.
            let has_joined_filter =
                has("-k -m", text.get(..2).unwrap_or_default()) && has(own_flags, "-k");
            has(PARTIAL_FLAGS, name) || has(own_flags, name) || runs_no_times || has_joined_filter
        } else if before.starts_with('-') && before != "--" && word.is_numeric() {
            before == "-count" && text == "0"
        } else {
            let is_further_target =
                line.program.handler == Some(Handler::Make) && !text.contains('=');
            at >= check.reach
                && !has(FLAGS_WITH_VALUES, before)
                && !has(WHOLE_PROJECT, text)
                && !is_further_target
        };
        if narrows || word.may_hide_flag() {
            return true;
        }
    }
    false
}
