//! The receipt that an assessment leaves.

use std::path::Path;

use scout_proto::Decision;
use scout_receipts::{Kind, Receipt, TaskVerdict};
use scout_repo::Checkout;

use super::Assessment;

/// What was assessed, and under which policy.
pub struct Subject<'a> {
    /// The task, in the user's words.
    pub task: &'a str,
    /// The files that it is said to change.
    pub changed_files: &'a [String],
    /// The policy's required checks.
    pub required_checks: &'a [String],
    /// The policy that was applied.
    pub policy_file: &'a Path,
}

impl Assessment {
    /// The decision, in the words that release 2.2.0 used for a task.
    pub fn verdict(&self) -> TaskVerdict {
        match self.decision {
            Decision::Allow => TaskVerdict::Allow,
            Decision::Ask => TaskVerdict::NeedsApproval,
            Decision::Deny => TaskVerdict::Block,
        }
    }

    /// Appends the receipt to the checkout's journal. On failure, says why.
    pub fn record(&self, subject: &Subject, checkout: &Checkout) -> Result<(), String> {
        let mut receipt = Receipt::of_command(
            Kind::StaticPolicyAssessment,
            checkout,
            subject.task.to_owned(),
        );
        receipt.verdict = Some(self.verdict());
        receipt.reasons.clone_from(&self.reasons);
        receipt.files_considered = subject.changed_files.to_vec();
        receipt.required_checks = subject.required_checks.to_vec();
        receipt.policy_path = Some(subject.policy_file.to_string_lossy().into_owned());
        receipt
            .append_to_journal_of(checkout)
            .map_err(|error| error.to_string())
    }
}
