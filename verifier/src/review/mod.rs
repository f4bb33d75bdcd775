//! Approval by review: which paths pass because an approver approved the pull request on GitHub.
//!
//! `saved` and `teams` read what was fetched from GitHub. `validity` says which reviews count, and
//! `proposal` which of the checked changes their writers were shown.

mod proposal;
mod saved;
mod teams;
mod validity;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_policy::Approver;
use scout_redact::shown;
use scout_repo::git::GitError;
use serde::Serialize;

use self::proposal::Proposal;
pub(crate) use self::saved::Pull;
use self::saved::Saved;
use self::teams::Teams;
use self::validity::Invalid;
use crate::branch::{Branch, Change};
use crate::finding::{Code, Finding};

/// How many reviews that do not count are explained.
const MAX_REJECTIONS: usize = 20;

/// Where the reviews were saved, and how `HEAD` comes from the commit that they are of.
#[derive(Clone, Copy)]
pub(crate) struct ReviewSource<'a> {
    pub(crate) directory: &'a Path,
    /// A merge queue may squash or rebase, so that only contents tie `HEAD` to the pull request.
    pub(crate) in_merge_queue: bool,
}

/// A review that counts, as the evidence gives it.
#[derive(Debug, Serialize)]
pub(crate) struct AcceptedReview {
    pub(crate) approver: String,
    pub(crate) github: String,
    review_id: Option<u64>,
    submitted_at: Option<Timestamp>,
    pub(crate) commit: String,
    pub(crate) paths: Vec<String>,
}

/// What the reviews establish about the changes that need approval.
#[derive(Default)]
pub(crate) struct Reviews {
    pub(crate) accepted: Vec<AcceptedReview>,
    pub(crate) findings: Vec<Finding>,
    /// An approval may exist, but could not be read or tied to the checkout.
    pub(crate) are_unknown: bool,
    approved: HashSet<Vec<u8>>,
}

impl Reviews {
    /// Weighs the saved reviews for the changes that are `waiting` for an approval.
    pub(crate) fn check(
        branch: &Branch,
        approvers: &[Approver],
        source: ReviewSource,
        waiting: &[&Change],
    ) -> Result<Self, GitError> {
        let has_reviewers = approvers.iter().any(|it| it.github_login().is_some());
        let saved = match read(branch, source.directory, approvers)? {
            Ok(saved) => saved,
            Err(cause) if has_reviewers => return Ok(Self::unknown(&cause)),
            // Whatever the reviews are, none of them can count.
            Err(_) => return Ok(Self::default()),
        };
        let mut reviews = Self::default();
        if waiting.is_empty() {
            return Ok(reviews);
        }
        let teams = Teams::read(source.directory, approvers);
        let valid = reviews.valid_approvals(&saved, approvers, &teams);
        if valid.is_empty() {
            return Ok(reviews);
        }
        let head = &saved.pull.head.sha;
        if !source.in_merge_queue && !proposal::is_checked_out(branch, head)? {
            let message = format!(
                "the approval is of commit {head:.12}, and `HEAD` is neither that commit nor its \
                merge into the base"
            );
            reviews
                .findings
                .push(Finding::new(Code::ReviewRejected, message));
            return Ok(reviews);
        }
        let Some(proposal) = Proposal::of(branch, head)? else {
            return Ok(Self::unknown(&format!(
                "this clone lacks the approved commit {head:.12} or its history; fetch it (in \
                CI, `fetch-depth: 0`)"
            )));
        };
        let paths = reviews.approve_proposed(&proposal, waiting)?;
        if !paths.is_empty() {
            let with_paths = |review| AcceptedReview {
                paths: paths.clone(),
                ..review
            };
            reviews.accepted = valid.into_iter().map(with_paths).collect();
        }
        Ok(reviews)
    }

    /// The name of an approver whose review covers this path.
    pub(crate) fn approver_of(&self, path: &[u8]) -> Option<&str> {
        let review = self.accepted.first()?;
        self.approved
            .contains(path)
            .then_some(review.approver.as_str())
    }

    fn unknown(cause: &str) -> Self {
        let message = format!("the reviews cannot be used: {cause}");
        Self {
            findings: vec![Finding::new(Code::ReviewsUnreadable, message)],
            are_unknown: true,
            ..Self::default()
        }
    }

    /// The approvals that count, as yet without paths. If there is none, findings say why.
    fn valid_approvals(
        &mut self,
        saved: &Saved,
        approvers: &[Approver],
        teams: &Teams,
    ) -> Vec<AcceptedReview> {
        let mut valid = Vec::new();
        let mut invalid = Vec::new();
        for (user, review) in validity::last_decisions(saved) {
            let github = shown(&user.login);
            match validity::approver_behind(user, review, saved, approvers, teams) {
                Ok(approver) => valid.push(AcceptedReview {
                    approver: shown(&approver.name),
                    github,
                    review_id: review.id,
                    submitted_at: review.submitted_at,
                    commit: saved.pull.head.sha.clone(),
                    paths: Vec::new(),
                }),
                Err(cause) => invalid.push((cause, github)),
            }
        }
        if valid.is_empty() {
            self.explain(invalid);
        }
        valid
    }

    /// Says why the reviews by these logins do not count, those of approvers first.
    fn explain(&mut self, mut invalid: Vec<(Invalid, String)>) {
        invalid.sort();
        let unexplained = invalid.len().saturating_sub(MAX_REJECTIONS);
        let mut messages = Vec::new();
        for (cause, github) in invalid.into_iter().take(MAX_REJECTIONS) {
            match cause {
                Invalid::UnknownTeam(cause) => *self = Self::unknown(&cause),
                Invalid::Flawed(cause) | Invalid::Stranger(cause) => {
                    messages.push(format!(
                        "the last review by {github} approves nothing: {cause}"
                    ));
                }
            }
        }
        if unexplained > 0 {
            messages.push(format!(
                "the reviews of {unexplained} more people approve nothing"
            ));
        }
        let rejection = |message| Finding::new(Code::ReviewRejected, message);
        self.findings.extend(messages.into_iter().map(rejection));
    }

    /// Approves the waiting changes that the reviewer was shown, and gives their paths.
    fn approve_proposed(
        &mut self,
        proposal: &Proposal,
        waiting: &[&Change],
    ) -> Result<Vec<String>, GitError> {
        let mut paths = Vec::new();
        for change in waiting {
            if proposal.includes(change)? {
                self.approved.insert(change.path.clone());
                paths.push(shown(&change.path));
            } else {
                let message = "this change is not the one that was reviewed; bring the branch up to date, and have it approved again";
                self.findings
                    .push(Finding::at(Code::ReviewRejected, &change.path, message));
            }
        }
        Ok(paths)
    }
}

/// Reads the saved files, unless the branch could have written them itself.
fn read(
    branch: &Branch,
    directory: &Path,
    approvers: &[Approver],
) -> Result<Result<Saved, String>, GitError> {
    let of_teams = approvers
        .iter()
        .filter_map(Approver::github_team)
        .map(teams::file_of);
    for name in of_teams.chain(saved::FILES.map(PathBuf::from)) {
        if branch.supplies(&directory.join(name))? {
            let directory = shown(directory.as_os_str().as_encoded_bytes());
            return Ok(Err(format!(
                "`{directory}` comes from the checkout, where anyone can write a review; save \
                them elsewhere"
            )));
        }
    }
    Ok(Saved::read(directory))
}
