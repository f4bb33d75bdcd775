//! What to do about a finding, fitted to the approvers that the base's policy really has.

use scout_policy::Approver;

use crate::evidence::Evidence;
use crate::finding::Code;

const LOGINS_NAMED: usize = 5;

/// The next step for findings with this code. It holds nothing from the branch.
pub(super) fn next_step(code: Code, evidence: &Evidence) -> Option<String> {
    let advice = code.advice()?;
    if !code.is_lifted_by_approval() {
        return Some(advice.to_owned());
    }
    let ways = ways_to_approve(evidence.approvers);
    if ways.is_empty() {
        return Some(format!(
            "{advice}; nobody can approve it here, as the base's policy has no `approvers`: \
             run `frontier-scout init --approver LOGIN` and merge that first"
        ));
    }
    Some(format!("{advice}, or {}", ways.join(", or ")))
}

fn ways_to_approve(approvers: &[Approver]) -> Vec<String> {
    let mut ways = Vec::new();
    let logins: Vec<_> = approvers
        .iter()
        .filter_map(Approver::github_login)
        .collect();
    if !logins.is_empty() {
        let mut named: Vec<_> = logins
            .iter()
            .take(LOGINS_NAMED)
            .map(|login| format!("`{login}`"))
            .collect();
        if logins.len() > LOGINS_NAMED {
            named.push("others".to_owned());
        }
        ways.push(format!(
            "have an approver ({}) who is not its author approve the pull request, and run this \
            check again in CI",
            named.join(", ")
        ));
    }
    if approvers.iter().any(|approver| approver.ssh_key.is_some()) {
        ways.push(
            "have one of the policy's `approvers` sign it with `frontier-scout approve`".to_owned(),
        );
    }
    ways
}
