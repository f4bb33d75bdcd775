//! The evidence, rendered for a log, a terminal, GitHub's step summary and code scanning.
//!
//! Each form has a file, and `advice` has the next steps that they share.

mod advice;
pub(crate) mod log;
pub(crate) mod sarif;
pub(crate) mod step_summary;
pub(crate) mod terminal;

use scout_redact::count;

pub(crate) use self::log::Annotation;
pub(crate) use self::terminal::plainly;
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
    let reviews = evidence.reviews.iter().map(|review| {
        let paths = count(review.paths.len(), "path");
        let note = format!(
            "{paths}, by the review of {} at commit {:.12}",
            review.github, review.commit
        );
        ("approved", note)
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
    let baseline = evidence.baseline.map(|baseline| {
        (
            "baseline",
            format!("{} ({:.12})", baseline.file, baseline.hash),
        )
    });
    let scopes = evidence
        .task_scopes
        .iter()
        .map(|scope| ("task's scope", scope.describe()));
    let rules = baseline.into_iter().chain(scopes);
    rules
        .chain(approvals)
        .chain(reviews)
        .chain(checks)
        .collect()
}

fn next_steps(evidence: &Evidence) -> Vec<(&'static str, String)> {
    let step = |(code, _): (crate::finding::Code, _)| {
        Some((
            "next",
            format!(
                "for {}, {}",
                code.name(),
                advice::next_step(code, evidence)?
            ),
        ))
    };
    by_code(evidence.findings).filter_map(step).collect()
}
