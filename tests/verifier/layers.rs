//! An organisation's baseline and a task's scope, by flag and through the Action.

use serde_json::json;

use crate::action::{EVERYTHING, assert_ends, pull_request, run_prebuilt};
use crate::action_reviews::{TOKEN, serve};
use crate::review::{approvers, pull, review};
use crate::support::{Steps, WORKFLOW, branched, findings, outcome, usual};

const PROTECTS_AUTH: &str = r#"{"protected_file_globs": ["**/auth/**"]}"#;

#[test]
fn a_baseline_protects_what_the_policy_allows_and_leaves_its_hash() {
    let sandbox = usual();
    sandbox.change("src/auth/login", "");
    sandbox.write("../baseline.json", format!("\u{feff}{PROTECTS_AUTH}\r\n"));
    assert_eq!(
        outcome(&sandbox.evidence(&["--bas=main"])),
        "pass RECEIPT_ABSENT"
    );
    let evidence = sandbox.evidence(&["--baseline=../baseline.json"]);
    assert_eq!(outcome(&evidence), "fail PROTECTED_NO_RECEIPT");
    assert_eq!(evidence["policy_hash"], sandbox.policy_hash());
    assert_eq!(evidence["baseline"]["file"], "../baseline.json");

    let approve = [
        "approve",
        "--base=main",
        "--key=none",
        "--baseline=../baseline.json",
    ];
    sandbox.scout(&approve).says("src/auth/login");
}

#[test]
fn a_named_baseline_that_is_broken_fails_and_says_why() {
    let sandbox = usual();
    for (text, cause) in [
        (None, "No such file"),
        (Some(""), "empty"),
        (Some("{\n\"protected_files\": []}"), "line 2: unknown key"),
        (Some(r#"{"allowed_file_globs": ["**"]}"#), "only tightens"),
    ] {
        if let Some(text) = text {
            sandbox.write("../baseline.json", text);
        }
        let flags = ["--baseline=../baseline.json", "--fail-on=fail"];
        assert_eq!(outcome(&sandbox.evidence(&flags)), "fail BASELINE_UNUSABLE");
        sandbox
            .verify(&flags)
            .exits(1)
            .says("../baseline.json")
            .says(cause);
    }
}

#[test]
fn a_branch_cannot_loosen_or_supply_its_own_baseline() {
    let sandbox = branched(&json!({}), &[("src/baseline.json", PROTECTS_AUTH)]);
    sandbox.sh(
        "echo {} | tee src/baseline.json src/added.json ../empty.json; ln -s ../../empty.json src/link.json
        git init -q src/module; echo {} > src/module/it.json; git -C src/module add -A; git -C src/module commit -qm it",
    );
    sandbox.change("src/auth/login", "");
    let evidence = sandbox.evidence(&["--baseline=src/baseline.json"]);
    assert_eq!(
        findings(&evidence, "PROTECTED_NO_RECEIPT", "path"),
        ["src/auth/login"]
    );
    for file in ["src/added.json", "src/link.json", "src/module/it.json"] {
        sandbox
            .verify(&["--baseline", file])
            .exits(1)
            .says("the branch supplies it");
    }
}

#[test]
fn a_scope_only_narrows_and_has_a_code_of_its_own() {
    let sandbox = usual();
    sandbox.write("src/billing/invoice", "");
    sandbox.change("src/a", "new");
    let evidence = sandbox.evidence(&["--scope=src/billing/"]);
    assert_eq!(outcome(&evidence), "fail RECEIPT_ABSENT SCOPE_OUTSIDE_TASK");
    assert_eq!(findings(&evidence, "SCOPE_OUTSIDE_TASK", "path"), ["src/a"]);
    assert_eq!(evidence["scope"], "violated");
    assert_eq!(
        evidence["task_scopes"],
        json!([{"source": "--scope", "globs": ["src/billing/"]}])
    );
    sandbox
        .verify(&["--scope=src/billing/**", "--scope=src/a"])
        .ok();

    sandbox.verify(&["--scope=src"]).ok();
    sandbox
        .verify(&["--scope=billing", "--scope=src/a"])
        .exits(1);

    sandbox.write("notes", "");
    sandbox.change(WORKFLOW, "new");
    let evidence = sandbox.evidence(&["--scope=**"]);
    assert_eq!(
        outcome(&evidence),
        "fail PROTECTED_NO_RECEIPT RECEIPT_ABSENT SCOPE_OUTSIDE_ALLOWED"
    );
    for glob in ["", "!src/a", "../x", "src/[a"] {
        assert_eq!(
            outcome(&sandbox.evidence(&["--scope", glob])),
            "fail TASK_SCOPE_INVALID"
        );
    }
}

#[test]
fn exported_receipts_go_with_any_task() {
    let sandbox = usual();
    sandbox.file_tool("Write", "src/a");
    sandbox.change("src/a", "new");
    sandbox.scout(&["receipts", "export", "--base=main"]).ok();
    sandbox.commit("receipts");
    assert_eq!(sandbox.evidence(&["--scope=src/a"])["receipts_in_pr"], 1);
    sandbox.verify(&["--scope=src/a"]).ok();
}

#[test]
#[ignore = "needs curl"]
fn the_action_reads_the_descriptions_scope_as_text() {
    let sandbox = usual();
    sandbox.change("src/a", "new");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    runner.event.1["pull_request"]["body"] =
        "Fix\r\nScope: src/billing/** $(touch ~/ran) --advisory ##[error]\r\n".into();
    let job = run_prebuilt(&runner, &[("scope", "src/**\n")]);
    assert_ends(&job, false, "fail");
    assert!(
        !sandbox.home.join("ran").exists() && !job.log.contains("##["),
        "{}",
        job.log
    );
    let scopes = &sandbox.read_json(&job.outputs["evidence-path"])["task_scopes"];
    assert_eq!(
        [&scopes[0]["source"], &scopes[1]["source"]],
        ["--scope", "pull request description"]
    );

    let ignoring = ("scope-from-description", "false");
    assert_ends(&run_prebuilt(&runner, &[ignoring]), true, "pass");
    assert_ends(
        &run_prebuilt(&runner, &[ignoring, ("scope", "docs/**\nsrc/b")]),
        false,
        "fail",
    );
    let job = run_prebuilt(&runner, &[ignoring, ("baseline", "missing.json")]);
    assert!(
        !job.succeeded && job.log.contains("BASELINE_UNUSABLE"),
        "{}",
        job.log
    );
}

#[test]
#[ignore = "needs curl and jq"]
fn the_description_counts_as_it_is_now_and_no_review_widens_it() {
    let sandbox = branched(&approvers(), &[]);
    sandbox.write(WORKFLOW, "new");
    let head = sandbox.commit("bump");
    let mut runner = pull_request(&sandbox, EVERYTHING);
    runner.event.1["pull_request"]["body"] = "Scope: docs/**".into();
    for (description, succeeds, verdict) in [
        ("Scope: src/**", false, "fail"),
        ("Scope: .github/**", true, "pass"),
    ] {
        let mut pull = pull(&head);
        pull["body"] = description.into();
        serve(
            &mut runner,
            pull,
            json!([review("ana", "APPROVED", &head, 10)]),
        );
        assert_ends(&run_prebuilt(&runner, &[TOKEN]), succeeds, verdict);
    }
}
