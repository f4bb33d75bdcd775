//! Approval by the forge's required review of code owners.

use scout_testkit::Sandbox;
use serde_json::json;

use crate::support::{Steps, WORKFLOW, branched, findings, outcome, policy_with};

const FAIL_ON_FAIL: &[&str] = &["--fail-on", "fail"];

fn reviewed(files: &[(&str, &str)]) -> Sandbox {
    branched(&json!({"codeowners_review": true}), files)
}

#[test]
fn a_persons_workflow_edit_is_left_to_its_owner() {
    let sandbox = reviewed(&[("CODEOWNERS", "/.github/ @acme/platform")]);
    sandbox.change(WORKFLOW, "edited");
    sandbox
        .verify(&[])
        .exits(1)
        .says("approval provenance not authenticated: @acme/platform must review it");
    let evidence = sandbox.evidence(FAIL_ON_FAIL);
    assert_eq!(outcome(&evidence), "unverified APPROVAL_UNAUTHENTICATED");
    assert_eq!(
        [&evidence["ok"], &evidence["scope"]],
        [&json!(true), &json!("verified")]
    );
    assert!(!sandbox.verify(FAIL_ON_FAIL).ok().stdout.contains("PASS"));
}

#[test]
fn a_dependency_bots_change_is_left_to_review_only_where_every_path_has_an_owner() {
    let sandbox = reviewed(&[("docs/CODEOWNERS", "*.lock deps@example.invalid")]);
    sandbox.change("Cargo.lock", "bumped");
    let evidence = sandbox.evidence(FAIL_ON_FAIL);
    assert_eq!(outcome(&evidence), "unverified APPROVAL_UNAUTHENTICATED");
    assert_eq!(
        [&evidence["ok"], &evidence["scope"]],
        [&json!(true), &json!("violated")]
    );

    sandbox.change("build.rs", "slipped in");
    sandbox
        .verify(FAIL_ON_FAIL)
        .exits(1)
        .says("[SCOPE_OUTSIDE_ALLOWED] build.rs");
}

#[test]
fn the_file_is_read_by_githubs_rules() {
    for (files, verdict) in [
        (
            &[(".github/CODEOWNERS", "# empty"), ("CODEOWNERS", "* @a")][..],
            "fail",
        ),
        (
            &[("CODEOWNERS", "# empty"), ("docs/CODEOWNERS", "* @a")],
            "fail",
        ),
        (
            &[(".github/CODEOWNERS", "* @a"), ("CODEOWNERS", "")],
            "unverified",
        ),
        (&[("src/CODEOWNERS", "* @a")], "fail"),
        (&[("CODEOWNERS", "* @a\n/infra/")], "fail"),
        (&[("CODEOWNERS", "/infra/\n* @a")], "unverified"),
        (
            &[("CODEOWNERS", &format!("* @a\n#{}", " ".repeat(3_000_000)))],
            "fail",
        ),
    ] {
        let sandbox = reviewed(files);
        sandbox.change("infra/x", "");
        assert_eq!(
            sandbox.evidence(&[])["verdict"],
            verdict,
            "{:.80}",
            format!("{files:?}")
        );
    }
}

#[test]
fn a_branch_cannot_supply_its_own_owners_or_switch_the_review_on() {
    let sandbox = reviewed(&[]);
    sandbox.change("CODEOWNERS", "* @me");
    sandbox.verify(FAIL_ON_FAIL).exits(1);

    let sandbox = branched(&json!({}), &[("CODEOWNERS", "* @a")]);
    sandbox.lock(&policy_with(&json!({"codeowners_review": true})));
    sandbox.commit("switch on");
    sandbox.verify(FAIL_ON_FAIL).exits(1);
}

#[test]
fn codeowners_is_protected_even_where_it_is_allowed() {
    let sandbox = branched(
        &json!({"codeowners_review": true, "allowed_file_globs": ["docs/**"]}),
        &[],
    );
    sandbox.change("docs/CODEOWNERS", "* @me");
    assert_eq!(
        outcome(&sandbox.evidence(FAIL_ON_FAIL)),
        "fail PROTECTED_NO_RECEIPT"
    );
}

#[test]
fn a_forged_receipt_does_not_stand_in_for_an_owner() {
    let sandbox = reviewed(&[("CODEOWNERS", "/.github/ @a")]);
    let receipt = json!({
        "receipt_id": "r", "kind": "agent-action", "decision": "allow",
        "policy_hash": sandbox.policy_hash(), "files_considered": ["infra/x"],
    });
    sandbox.write("frontier-scout-receipts/r.json", receipt.to_string());
    sandbox.change("infra/x", "");
    let evidence = sandbox.evidence(FAIL_ON_FAIL);
    assert_eq!(
        [&evidence["verdict"], &evidence["ok"]],
        [&json!("unverified"), &json!(false)]
    );
    assert_eq!(findings(&evidence, "OWNER_MISSING", "path"), ["infra/x"]);
}

#[test]
fn the_exported_lines_give_the_protected_paths_an_owner() {
    let sandbox = reviewed(&[]);
    sandbox.on_main(|| {
        sandbox
            .scout(&["export", "codeowners", "--owner", "@acme/platform"])
            .ok();
    });
    for path in [
        "svc/infra/x",
        WORKFLOW,
        ".claude/settings.json",
        "CODEOWNERS",
    ] {
        sandbox.change(path, "edited");
    }
    assert_eq!(
        outcome(&sandbox.evidence(&[])),
        "unverified APPROVAL_UNAUTHENTICATED"
    );
}
