//! The journal's records: which count for a branch, and their export.

use std::fs::{self, File};
use std::io::Write;

use scout_testkit::{JOURNAL_FILE, Ran, Sandbox};
use serde_json::{Value, json};

use crate::support::{Steps, WORKFLOW, branched, findings, outcome, policy_with, usual};

/// Appends a record of a write, made now on the current branch. `fields` add to it or override it.
fn record(sandbox: &Sandbox, decision: &str, path: &str, fields: &Value) {
    sandbox.write(".frontier-scout/receipts/.gitignore", "*");
    let now = jiff::Timestamp::now();
    let mut line = json!({
        "receipt_id": format!("r-{}", now.as_nanosecond()), "timestamp": now, "kind": "agent-action",
        "decision": decision, "tool_name": "Write", "files_considered": [path], "policy_hash": sandbox.policy_hash(),
        "git_branch": sandbox.git(&["branch", "--show-current"]), "git_commit": sandbox.git(&["rev-parse", "HEAD"]),
    });
    line.as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    writeln!(
        File::options()
            .append(true)
            .create(true)
            .open(sandbox.path(JOURNAL_FILE))
            .unwrap(),
        "{line}"
    )
    .unwrap();
}

fn agent_writes(sandbox: &Sandbox, path: &str) {
    record(sandbox, "allow", path, &json!({}));
    sandbox.change(path, &format!("{}", jiff::Timestamp::now()));
}

fn export(sandbox: &Sandbox) -> Ran {
    let ran = sandbox
        .scout(&["receipts", "export", "--base", "main"])
        .ok();
    sandbox.commit("receipts");
    ran
}

/// What CI sees: a fresh clone, with the trial merge checked out.
fn in_ci(sandbox: &Sandbox) -> Value {
    sandbox.sh("
        rm -rf ../ci && git clone -q . ../ci && cd ../ci && head=$(git rev-parse HEAD)
        git checkout -q --detach origin/main && git merge -q --no-ff --no-edit $head
    ");
    sandbox.evidence(&["--repo=../ci", "--base=origin/main"])
}

#[test]
fn only_the_records_of_this_branch_or_its_commits_count() {
    let sandbox = usual();
    let fork = sandbox.git(&["rev-parse", "HEAD"]);
    sandbox.change("src/a", "new");
    let elsewhere = "a".repeat(40);
    record(
        &sandbox,
        "deny",
        "src/a",
        &json!({"git_branch": "other", "git_commit": elsewhere}),
    );
    record(
        &sandbox,
        "deny",
        "src/a",
        &json!({"git_branch": null, "git_commit": null}),
    );
    record(
        &sandbox,
        "ask",
        "infra/rebased",
        &json!({"git_commit": elsewhere}),
    );
    record(
        &sandbox,
        "ask",
        "infra/before-branching",
        &json!({"git_branch": "main", "git_commit": fork}),
    );
    record(
        &sandbox,
        "ask",
        "infra/renamed",
        &json!({"git_branch": "old-name"}),
    );
    sandbox.sh(&format!(
        "printf '{{\"torn' >> {JOURNAL_FILE}; mkdir infra; touch infra/{{rebased,before-branching,renamed}}"
    ));
    sandbox.commit("protected");
    let evidence = sandbox.evidence(&[]);
    assert_eq!(
        outcome(&evidence),
        "unverified APPROVAL_UNAUTHENTICATED RECEIPT_ABSENT"
    );
    assert_eq!(evidence["receipt_count"], 3);
}

#[test]
fn a_journal_that_is_named_is_checked_strictly() {
    let sandbox = usual();
    agent_writes(&sandbox, "src/a");
    let named = format!("--receipts={JOURNAL_FILE}");
    assert_eq!(outcome(&sandbox.evidence(&[&named])), "pass");
    sandbox.sh(&format!("echo nonsense >> {JOURNAL_FILE}"));
    sandbox
        .verify(&[&named])
        .exits(1)
        .says("line 2: not a receipt");
}

#[test]
fn the_export_carries_the_verdict_to_ci_and_nothing_unrelated() {
    let sandbox = usual();
    record(&sandbox, "allow", "src/unchanged", &json!({}));
    record(&sandbox, "allow", WORKFLOW, &json!({"tool_name": "Read"}));
    record(
        &sandbox,
        "ask",
        WORKFLOW,
        &json!({"receipt_id": "../../escape"}),
    );
    sandbox.change(WORKFLOW, "edited");
    assert_eq!(in_ci(&sandbox)["verdict"], "fail");
    assert_eq!(export(&sandbox).says("Wrote 1 receipt ").stderr, "");
    assert_eq!(in_ci(&sandbox)["verdict"], "unverified");
    sandbox
        .scout(&["receipts", "export", "--base", "main"])
        .ok();
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_bypassed_deny_is_exported_and_a_moot_one_is_not() {
    let sandbox = usual();
    record(&sandbox, "deny", "src/bypassed", &json!({}));
    record(
        &sandbox,
        "deny",
        "src/observed",
        &json!({"mode": "observe"}),
    );
    record(&sandbox, "deny", "src/a", &json!({}));
    sandbox.sh("touch src/bypassed src/observed");
    agent_writes(&sandbox, "src/a");
    export(&sandbox).says("Left out 2 denials");
    for evidence in [sandbox.evidence(&[]), in_ci(&sandbox)] {
        assert_eq!(
            findings(&evidence, "RECEIPT_DENY_BYPASS", "path"),
            ["src/bypassed"]
        );
    }
}

#[test]
fn the_export_warns_when_the_policy_does_not_allow_its_directory() {
    let sandbox = branched(&json!({"allowed_file_globs": ["src/**"]}), &[]);
    agent_writes(&sandbox, "src/a");
    export(&sandbox).says("add `frontier-scout-receipts/*.json` to `allowed_file_globs`");
}

#[test]
fn the_export_does_not_follow_a_planted_symlink() {
    let sandbox = usual();
    sandbox.sh("mkdir ~/outside; ln -s ~/outside frontier-scout-receipts");
    agent_writes(&sandbox, "src/a");
    sandbox
        .scout(&["receipts", "export", "--base", "main"])
        .exits(1)
        .says("a symlink in the checkout");
    assert_eq!(
        fs::read_dir(sandbox.home.join("outside")).unwrap().count(),
        0
    );
}

#[test]
fn merged_receipts_and_a_policy_change_fail_no_other_branch() {
    let sandbox = usual();
    agent_writes(&sandbox, "src/a");
    export(&sandbox);
    sandbox
        .sh("git checkout -q main; git merge -q --no-ff --no-edit feature; git checkout -qb open");
    agent_writes(&sandbox, "src/b");
    export(&sandbox);
    for notes in ["second", "third"] {
        sandbox.on_main(|| sandbox.lock(&policy_with(&json!({"policy_notes": notes}))));
        assert_eq!(
            [
                &sandbox.evidence(&[])["verdict"],
                &in_ci(&sandbox)["verdict"]
            ],
            ["pass", "pass"]
        );
        sandbox.git(&["merge", "-q", "--no-edit", "main"]);
        agent_writes(&sandbox, "src/b");
        export(&sandbox);
    }
    assert_eq!(in_ci(&sandbox)["verdict"], "pass");

    sandbox.git(&["checkout", "-qb", "later", "main"]);
    sandbox.change("src/a", "by a person");
    assert_eq!(outcome(&sandbox.evidence(&[])), "pass RECEIPT_ABSENT");
    assert_eq!(outcome(&in_ci(&sandbox)), "pass RECEIPT_ABSENT");
}

#[test]
fn a_stale_record_in_the_journal_warns_and_is_not_exported() {
    let sandbox = usual();
    agent_writes(&sandbox, "src/a");
    sandbox.on_main(|| sandbox.lock(&policy_with(&json!({"policy_notes": "new"}))));
    sandbox.git(&["rebase", "-q", "main"]);
    assert_eq!(outcome(&sandbox.evidence(&[])), "pass JOURNAL_STALE");
    export(&sandbox).says("left out 1 receipt made under a policy other");
    assert_eq!(in_ci(&sandbox)["verdict"], "pass");
}

#[test]
fn required_checks_are_unsigned_claims_that_leave_the_verdict_alone() {
    let sandbox = branched(
        &json!({"required_checks": ["make lint", "make test", "make docs"]}),
        &[],
    );
    let passes = |check| {
        let end = json!({"tool_name": "Bash", "files_considered": [], "realized": {"completed": true, "checks_passed": [check]}});
        record(&sandbox, "allow", "", &end);
    };
    passes("make lint");
    agent_writes(&sandbox, "src/a");
    passes("make test");
    assert_eq!(outcome(&sandbox.evidence(&[])), "pass");
    sandbox
        .verify(&[])
        .ok()
        .says("unsigned claim: required check `make test` passed\n");
    export(&sandbox);
    let expected = json!([
        {"command": "make lint", "unsigned_claim": "passed-before-last-change"},
        {"command": "make test", "unsigned_claim": "passed"},
        {"command": "make docs", "unsigned_claim": "none"},
    ]);
    assert_eq!(in_ci(&sandbox)["required_checks"], expected);
}

#[test]
fn the_hooks_own_receipts_name_a_path_whatever_it_looks_like() {
    let sandbox = usual();
    let path = "infra/task-runner.py";
    assert_eq!(sandbox.file_tool("Write", path).decision(), "ask");
    sandbox.change(path, "");
    assert_eq!(
        findings(&sandbox.evidence(&[]), "APPROVAL_UNAUTHENTICATED", "path"),
        [path]
    );
    export(&sandbox);
    assert_eq!(
        findings(&in_ci(&sandbox), "APPROVAL_UNAUTHENTICATED", "path"),
        [path]
    );
}
