//! The verdict and its evidence. The fields up to `findings` are those of frontier-scout 2.2.0, in
//! its order.

use std::collections::BTreeSet;
use std::fmt::Display;

use scout_policy::Approver;
use scout_redact::{count, inert_json};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use crate::approval::Accepted;
use crate::baseline::AppliedBaseline;
use crate::finding::{Code, Finding, Outcome};
use crate::judge::PathTally;
use crate::receipts::CheckClaim;
use crate::report::{Annotation, plainly};
use crate::review::AcceptedReview;
use crate::task::TaskScope;
use crate::verify::Verification;

const SHORT_ID_DIGITS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FailOn {
    /// FAIL and UNVERIFIED
    Unverified,
    /// FAIL, and UNVERIFIED only where no review could settle it
    Fail,
}

/// How the verdict bears on the exit code, and what was checked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) advisory: bool,
    pub(crate) fail_on: FailOn,
    pub(crate) worktree: bool,
}

impl Settings {
    /// Whether the finding makes the run exit 1. A diff that was never checked does so under either
    /// `--fail-on`.
    pub(crate) fn blocks(self, finding: &Finding) -> bool {
        let is_left_to_review =
            self.fail_on == FailOn::Fail && finding.code == Code::Unauthenticated;
        !self.advisory && finding.outcome != Outcome::Warn && !is_left_to_review
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BranchVerdict {
    Pass,
    Fail,
    Unverified,
}

impl BranchVerdict {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Unverified => "UNVERIFIED",
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Evidence<'a> {
    pub(crate) ok: bool,
    #[serde(serialize_with = "as_lines")]
    pub(crate) violations: Vec<&'a Finding>,
    #[serde(serialize_with = "as_lines")]
    pub(crate) warnings: Vec<&'a Finding>,
    #[serde(serialize_with = "as_lines")]
    pub(crate) annotations: Vec<Annotation<'a>>,
    checked_files: usize,
    receipt_count: usize,
    pub(crate) summary: String,
    unverified: bool,
    pub(crate) advisory: bool,
    pub(crate) verdict: BranchVerdict,
    pub(crate) scope: &'static str,
    pub(crate) approval_provenance: &'static str,
    pub(crate) policy_source: String,
    receipts_in_pr: usize,
    reason_codes: BTreeSet<&'static str>,
    pub(crate) findings: &'a [Finding],
    base_commit: Option<&'a str>,
    head_commit: Option<&'a str>,
    merge_base: Option<&'a str>,
    policy_hash: Option<&'a str>,
    frontier_scout_version: &'static str,
    fail_on: FailOn,
    worktree: bool,
    pub(crate) approvals: &'a [Accepted],
    pub(crate) required_checks: &'a [CheckClaim],
    pub(crate) reviews: &'a [AcceptedReview],
    pub(crate) baseline: Option<&'a AppliedBaseline>,
    pub(crate) task_scopes: &'a [TaskScope],
    /// Those of the base's policy, whom the advice names.
    #[serde(skip)]
    pub(crate) approvers: &'a [Approver],
    /// The summary without the verdict, for a person.
    #[serde(skip)]
    pub(crate) plain_summary: String,
}

fn as_lines<S: Serializer>(items: &[impl Display], serializer: S) -> Result<S::Ok, S::Error> {
    let mut lines = serializer.serialize_seq(Some(items.len()))?;
    items
        .iter()
        .try_for_each(|item| lines.serialize_element(&format_args!("{item}")))?;
    lines.end()
}

impl<'a> Evidence<'a> {
    pub(crate) fn new(verification: &'a Verification, settings: Settings) -> Self {
        let Verification {
            findings,
            commits,
            paths,
            ..
        } = verification;
        let has = |outcome| findings.iter().any(|finding| finding.outcome == outcome);
        let verdict = match (
            has(Outcome::Fail),
            has(Outcome::Unverified) || paths.is_none(),
        ) {
            (true, _) => BranchVerdict::Fail,
            (false, true) => BranchVerdict::Unverified,
            (false, false) => BranchVerdict::Pass,
        };
        let (violations, warnings): (Vec<_>, Vec<_>) = findings
            .iter()
            .partition(|finding| settings.blocks(finding));
        let ((scope, scope_in_words), (approval_provenance, approval_in_words)) =
            (scope(*paths), provenance(*paths));
        let caveat = match verdict {
            _ if settings.advisory => " (advisory, so not enforced)",
            BranchVerdict::Unverified if violations.is_empty() => {
                " (left to review by `--fail-on fail`)"
            }
            _ => "",
        };
        let counts = [
            count(verification.changed_files, "changed file"),
            count(verification.receipts, "receipt"),
            count(violations.len(), "violation"),
            count(warnings.len(), "warning"),
        ];
        Self {
            ok: violations.is_empty(),
            summary: format!(
                "{}{caveat}: {scope_in_words}; {approval_in_words}; {}.",
                verdict.word(),
                counts.join(", ")
            ),
            plain_summary: format!("{caveat}: {}.", plainly(verification, verdict)),
            violations,
            warnings,
            annotations: findings
                .iter()
                .map(|finding| Annotation {
                    finding,
                    blocks: settings.blocks(finding),
                })
                .collect(),
            checked_files: verification.changed_files,
            receipt_count: verification.receipts,
            unverified: has(Outcome::Unverified),
            advisory: settings.advisory,
            verdict,
            scope,
            approval_provenance,
            policy_source: match commits {
                Some(commits) => format!("base {:.SHORT_ID_DIGITS$}", commits.trunk),
                None if verification.read_working_tree_policy => "working tree".to_owned(),
                None => "not read".to_owned(),
            },
            receipts_in_pr: verification.receipts_in_pr,
            reason_codes: by_code(findings).map(|(code, _)| code.name()).collect(),
            findings,
            base_commit: commits.as_ref().map(|commits| commits.base.as_str()),
            head_commit: commits.as_ref().map(|commits| commits.head.as_str()),
            merge_base: commits.as_ref().map(|commits| commits.merge_base.as_str()),
            policy_hash: verification.policy_hash.as_deref(),
            frontier_scout_version: scout_proto::VERSION,
            fail_on: settings.fail_on,
            worktree: settings.worktree,
            approvals: &verification.approvals,
            required_checks: &verification.checks,
            reviews: &verification.reviews,
            baseline: verification.baseline.as_ref(),
            task_scopes: &verification.task_scopes,
            approvers: &verification.approvers,
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        let mut json = serde_json::to_string_pretty(self)?;
        json.push('\n');
        if let std::borrow::Cow::Owned(inert) = inert_json(&json) {
            return Ok(inert);
        }
        Ok(json)
    }
}

/// Findings come sorted by code.
pub(crate) fn by_code(findings: &[Finding]) -> impl Iterator<Item = (Code, &[Finding])> {
    findings
        .chunk_by(|a, b| a.code == b.code)
        .filter_map(|group| Some((group.first()?.code, group)))
}

/// The evidence's `scope`, and the summary's words for it.
fn scope(paths: Option<PathTally>) -> (&'static str, String) {
    let Some(paths) = paths else {
        return ("not-evaluated", "scope not evaluated".to_owned());
    };
    if paths.outside > 0 {
        return (
            "violated",
            format!("scope violated by {}", count(paths.outside, "path")),
        );
    }
    if paths.outside_task > 0 {
        let words = format!(
            "the task's scope violated by {}",
            count(paths.outside_task, "path")
        );
        return ("violated", words);
    }
    if paths.exceptions == 0 {
        return ("verified", "scope verified".to_owned());
    }
    let noun = if paths.reviewed == 0 {
        "signed exception"
    } else {
        "approved exception"
    };
    (
        "verified",
        format!("scope verified, with {}", count(paths.exceptions, noun)),
    )
}

/// The evidence's `approval_provenance`, which is that of the least proven path, and the summary's
/// words for it.
fn provenance(paths: Option<PathTally>) -> (&'static str, String) {
    let of_paths = |words, number| format!("{words} for {}", count(number, "path"));
    let (value, words) = match paths {
        None => ("not-evaluated", "not evaluated".to_owned()),
        Some(paths) if paths.unauthenticated > 0 => (
            "unauthenticated",
            of_paths("not authenticated", paths.unauthenticated),
        ),
        Some(paths) if paths.reviewed > 0 => ("reviewed", of_paths("reviewed", paths.reviewed)),
        Some(paths) if paths.signed > 0 => {
            ("authenticated", of_paths("authenticated", paths.signed))
        }
        Some(_) => ("not-required", "not required".to_owned()),
    };
    (value, format!("approval provenance {words}"))
}
