//! The evidence, rendered for a log, a terminal and GitHub's step summary.

pub(crate) mod log;
pub(crate) mod step_summary;
pub(crate) mod terminal;

pub(crate) use self::log::Annotation;
use scout_redact::count;

use crate::evidence::{Evidence, by_code};
use crate::receipts::Claimed;

/// What every report says besides the findings, each line with its label.
fn notes(evidence: &Evidence) -> Vec<(&'static str, String)> {
    let approvals = evidence.approvals.iter().map(|approval| {
        let paths = count(approval.paths.len(), "path");
        (
            "approved",
            format!(
                "{paths}, signed by {} in {}",
                approval.approver, approval.statement
            ),
        )
    });
    let checks = evidence.required_checks.iter().map(|check| {
        let claim = match check.unsigned_claim {
            Claimed::Passed => "passed",
            Claimed::PassedBeforeLastChange => "passed, but before the last recorded change",
            Claimed::None => "has no recorded success",
        };
        (
            "unsigned claim",
            format!("required check `{}` {claim}", check.command),
        )
    });
    approvals.chain(checks).collect()
}

fn next_steps(evidence: &Evidence) -> Vec<(&'static str, String)> {
    let step = |(code, _): (crate::finding::Code, _)| {
        Some(("next", format!("for {}, {}", code.name(), code.advice()?)))
    };
    by_code(evidence.findings).filter_map(step).collect()
}
