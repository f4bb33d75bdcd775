//! The verifier, with a base, receipts and an approval from an earlier release.

use scout_testkit::{JOURNAL_FILE, Sandbox};
use serde_json::Value;

use crate::repository::{PROTECTED_FILE, RELEASES};

const APPROVED_TEXT: &str = "on: pull_request\n";
const APPROVAL_FILE: &str = "frontier-scout-approvals/approval.json";

/// Commits this text at this path, and gives the branch's evidence.
fn verify_with(sandbox: &Sandbox, path: &str, text: &str) -> Value {
    sandbox.write(path, text);
    sandbox.commit("Change");
    sandbox
        .scout(&["verify-pr", "--base", "main", "--json"])
        .json()
}

#[test]
fn the_stored_policy_and_lock_judge_a_branch() {
    for release in RELEASES {
        let sandbox = release.repository();
        let in_scope = verify_with(&sandbox, "src/lib.rs", "");
        assert_eq!(in_scope["verdict"], "pass", "{in_scope}");
        let protected = verify_with(&sandbox, PROTECTED_FILE, APPROVED_TEXT);
        assert_eq!(protected["verdict"], "fail", "{protected}");
    }
}

#[test]
fn a_stored_receipt_still_accounts_for_a_protected_change() {
    for release in RELEASES {
        let sandbox = release.repository();
        sandbox.write(JOURNAL_FILE, release.text("journal.jsonl"));
        let evidence = verify_with(&sandbox, PROTECTED_FILE, APPROVED_TEXT);
        assert_eq!(evidence["verdict"], "unverified", "{evidence}");
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn the_stored_approval_passes_what_was_signed_and_nothing_else() {
    for release in RELEASES {
        let listed_key = &release.json("policy.json")["approvers"][0]["ssh_key"];
        assert_eq!(listed_key, release.text("approver.pub").trim());

        let sandbox = release.repository();
        sandbox.write(APPROVAL_FILE, release.text("approval.json"));
        let signed = verify_with(&sandbox, PROTECTED_FILE, APPROVED_TEXT);
        assert_eq!(signed["verdict"], "pass", "{signed}");
        assert_eq!(signed["approval_provenance"], "authenticated");

        let edited = verify_with(&sandbox, PROTECTED_FILE, "on: schedule\n");
        assert_eq!(edited["verdict"], "fail", "{edited}");
    }
}
