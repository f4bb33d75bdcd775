//! Judges one changed path, given the approvals, reviews, owners and receipts that bear on it.

use scout_policy::Effective;
use scout_policy::PathClass;
use scout_proto::layout::APPROVALS_DIR;
use scout_redact::shown;

use crate::approval::{self, Approvals};
use crate::branch::Change;
use crate::codeowners::CodeOwners;
use crate::finding::{Code, Finding};
use crate::receipts::BranchReceipts;
use crate::review::Reviews;
use crate::scope;

/// How many changed paths ended up in each standing.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PathTally {
    /// Out of scope, and not approved.
    pub(crate) outside: usize,
    /// Outside the task's scope, whether or not they are approved.
    pub(crate) outside_task: usize,
    /// Protected or left to an owner's review, and not approved.
    pub(crate) unauthenticated: usize,
    pub(crate) signed: usize,
    pub(crate) reviewed: usize,
    /// Out of scope, but signed or reviewed.
    pub(crate) exceptions: usize,
}

/// Why a change cannot pass without an approver, in a word or two. None if it can, or if no
/// approver may let it in.
pub(crate) fn reason_for_approval(
    policy: &Effective,
    claims: &BranchReceipts,
    change: &Change,
) -> Option<&'static str> {
    if approval::is_reserved(&change.path) {
        return None;
    }
    match scope::classify(policy, change) {
        PathClass::Protected(_) => Some("protected"),
        PathClass::OutOfScope => Some("out of scope"),
        PathClass::Allowed(_) if claims.about(&change.path).is_bypass() => {
            Some("denied to the agent")
        }
        PathClass::Allowed(_) => None,
    }
}

/// Gathers the findings and the tally as it is shown each change.
pub(crate) struct PathJudge<'a> {
    pub(crate) policy: &'a Effective,
    /// None unless the policy asks for `codeowners_review`.
    pub(crate) owners: Option<&'a CodeOwners>,
    pub(crate) approvals: &'a Approvals,
    pub(crate) reviews: &'a Reviews,
    pub(crate) claims: &'a BranchReceipts<'a>,
    pub(crate) tally: &'a mut PathTally,
    pub(crate) findings: &'a mut Vec<Finding>,
}

impl PathJudge<'_> {
    pub(crate) fn judge(&mut self, change: &Change) {
        let class = scope::classify(self.policy, change);
        if let Some(approval) = self.count_approval(change) {
            if class == PathClass::OutOfScope {
                self.tally.exceptions += 1;
                let message = format!(
                    "{} out of scope, as an exception that {approval}",
                    change.verb()
                );
                self.report(Code::ScopeException, change, message);
            }
            return;
        }
        let claims = self.claims.about(&change.path);
        if claims.is_bypass() {
            let message = format!(
                "{}, though a write to it was denied and none was permitted",
                change.verb()
            );
            self.report_unapproved(Code::DenyBypass, change, message);
        }
        match class {
            PathClass::Allowed(_) if claims.named => {}
            PathClass::Allowed(_) => {
                self.report(
                    Code::ReceiptAbsent,
                    change,
                    format!("{} with no receipt", change.verb()),
                );
            }
            PathClass::Protected(rule) => self.judge_protected(change, rule),
            PathClass::OutOfScope => self.judge_out_of_scope(change),
        }
    }

    /// Counts the change if it is approved, and says who did so and how. A signature proves more
    /// than a review.
    fn count_approval(&mut self, change: &Change) -> Option<String> {
        if let Some(approver) = self.approvals.approver_of(&change.path) {
            self.tally.signed += 1;
            return Some(format!("{approver} signed"));
        }
        let approver = self.reviews.approver_of(&change.path)?;
        self.tally.reviewed += 1;
        Some(format!("{approver} approved in a review"))
    }

    fn judge_protected(&mut self, change: &Change, rule: &str) {
        self.tally.unauthenticated += 1;
        let problem = format!("{}, but protected by `{}`", change.verb(), shown(rule));
        if self.leave_to_owners(change, &problem) {
            return;
        }
        if !self.claims.about(&change.path).named {
            let message = format!("{problem}, with no receipt or approval");
            self.report_unapproved(Code::ProtectedNoReceipt, change, message);
            return;
        }
        let message = format!(
            "{problem}; approval provenance not authenticated: a receipt names it, but is unsigned"
        );
        self.report(Code::Unauthenticated, change, message);
        if self.owners.is_some() {
            let message = "it has no owner on the base, so no review is required".to_owned();
            self.report(Code::OwnerMissing, change, message);
        }
    }

    fn judge_out_of_scope(&mut self, change: &Change) {
        self.tally.outside += 1;
        let standing = if approval::is_reserved(&change.path) {
            format!("{APPROVALS_DIR}/ is only for approvers' statements, until they expire")
        } else {
            "outside `allowed_file_globs`".to_owned()
        };
        let problem = format!("{}, but {standing}", change.verb());
        if self.leave_to_owners(change, &problem) {
            self.tally.unauthenticated += 1;
        } else {
            self.report_unapproved(Code::OutsideAllowed, change, problem);
        }
    }

    /// Reports that the path awaits its code owners, if it has any.
    fn leave_to_owners(&mut self, change: &Change, problem: &str) -> bool {
        let Some(owners) = self.owners.and_then(|owners| owners.of(&change.path)) else {
            return false;
        };
        let message = format!(
            "{problem}; approval provenance not authenticated: {} must review it",
            shown(owners)
        );
        self.report(Code::Unauthenticated, change, message);
        true
    }

    /// Reports a failure that a review would lift. While the reviews are unknown, the failure is
    /// not established.
    fn report_unapproved(&mut self, failure: Code, change: &Change, message: String) {
        if self.reviews.are_unknown && !approval::is_reserved(&change.path) {
            let message = format!(
                "{} and needs an approval, but the reviews are unknown",
                change.verb()
            );
            self.report(Code::ReviewsUnknown, change, message);
        } else {
            self.report(failure, change, message);
        }
    }

    fn report(&mut self, code: Code, change: &Change, message: String) {
        self.findings.push(Finding::at(code, &change.path, message));
    }
}
