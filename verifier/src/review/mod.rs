//! Approval by review: which paths pass because an approver approved the pull request on GitHub.

mod proposal;
mod saved;
mod standing;

use std::collections::HashSet;
use std::path::Path;

use jiff::Timestamp;
use scout_policy::Approver;
use scout_redact::shown;
use scout_repo::git::GitError;
use serde::Serialize;

use self::proposal::Proposal;
pub(crate) use self::saved::Pull;
use self::saved::Saved;
use crate::branch::{Branch, Change};
use crate::finding::{Code, Finding};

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
        let saved = match read(branch, source.directory)? {
            Ok(saved) => saved,
            Err(cause) if has_reviewers => return Ok(Self::unknown(&cause)),
            // Whatever the reviews are, none of them can count.
            Err(_) => return Ok(Self::default()),
        };
        let mut reviews = Self::default();
        if waiting.is_empty() {
            return Ok(reviews);
        }
        let standing = reviews.standing_approvals(&saved, approvers);
        if standing.is_empty() {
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
            reviews.accepted = standing.into_iter().map(with_paths).collect();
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

    /// The approvals that count, as yet without paths. If there is none, each decision gets a
    /// finding that says why.
    fn standing_approvals(&mut self, saved: &Saved, approvers: &[Approver]) -> Vec<AcceptedReview> {
        let mut standing = Vec::new();
        let mut rejections = Vec::new();
        for (user, review) in standing::last_decisions(saved) {
            let github = shown(&user.login);
            match standing::approver_behind(user, review, saved, approvers) {
                Ok(approver) => standing.push(AcceptedReview {
                    approver: shown(&approver.name),
                    github,
                    review_id: review.id,
                    submitted_at: review.submitted_at,
                    commit: saved.pull.head.sha.clone(),
                    paths: Vec::new(),
                }),
                Err(cause) => {
                    let message = format!("the last review by {github} approves nothing: {cause}");
                    rejections.push(Finding::new(Code::ReviewRejected, message));
                }
            }
        }
        if standing.is_empty() {
            self.findings.extend(rejections);
        }
        standing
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
fn read(branch: &Branch, directory: &Path) -> Result<Result<Saved, String>, GitError> {
    for name in saved::FILES {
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
