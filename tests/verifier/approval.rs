//! Signed approval, with real keys.

use std::fs;

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use crate::security_key::SecurityKey;
use crate::support::{Steps, WORKFLOW, findings, outcome, policy_with, usual};

const DIRECTORY: &str = "frontier-scout-approvals";

fn approver(sandbox: &Sandbox, name: &str, key_type: &str) -> Value {
    let public = sandbox
        .sh(&format!(
            "ssh-keygen -q -t {key_type} -N '' -f ~/{name}; cat ~/{name}.pub"
        ))
        .stdout;
    json!({"name": name, "ssh_key": public.trim()})
}

/// The keys `security` and `platform` are listed, and the branch edits a workflow.
fn awaiting_approval() -> Sandbox {
    let sandbox = usual();
    let approvers = [
        approver(&sandbox, "security", "ecdsa"),
        approver(&sandbox, "platform", "ed25519"),
    ];
    sandbox.on_main(|| sandbox.lock(&policy_with(&json!({"approvers": approvers}))));
    sandbox.git(&["merge", "-q", "main"]);
    sandbox.change(WORKFLOW, "edited");
    sandbox
}

fn approve(sandbox: &Sandbox, key: &str) -> Ran {
    let ran = sandbox
        .scout(&[
            "approve",
            "--base",
            "main",
            "--key",
            &format!("../{key}"),
            "--yes",
        ])
        .ok();
    sandbox.commit("approve");
    ran
}

fn approved() -> Sandbox {
    let sandbox = awaiting_approval();
    approve(&sandbox, "platform");
    sandbox
}

fn edit_statement(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) {
    let file = fs::read_dir(sandbox.path(DIRECTORY))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut signed = sandbox.read_json(&file);
    edit(&mut signed);
    sandbox.change(file.to_str().unwrap(), &signed.to_string());
}

/// Signs as the manual says that the signature is made.
fn sign_again(sandbox: &Sandbox, signed: &mut Value, namespace: &str) {
    let mut command = sandbox.command("ssh-keygen");
    command.args(["-q", "-Y", "sign", "-f", "../platform", "-n", namespace]);
    signed["signature"] = run(&mut command, signed["statement"].to_string())
        .ok()
        .stdout
        .into();
}

#[track_caller]
fn assert_rejected(sandbox: &Sandbox, cause: &str) {
    let evidence = sandbox.evidence(&[]);
    assert_eq!(
        [&evidence["verdict"], &evidence["approval_provenance"]],
        ["fail", "unauthenticated"]
    );
    let rejections = findings(&evidence, "APPROVAL_REJECTED", "message");
    assert!(
        rejections.iter().any(|message| message.contains(cause)),
        "{rejections:?}"
    );
}

#[test]
#[ignore = "needs ssh-keygen"]
fn an_approved_change_passes() {
    for key in ["security", "platform"] {
        let sandbox = awaiting_approval();
        approve(&sandbox, key)
            .says(WORKFLOW)
            .says(&format!("Signed as {key}"));
        let evidence = sandbox.evidence(&[]);
        assert_eq!(outcome(&evidence), "pass");
        assert_eq!(evidence["approval_provenance"], "authenticated");
        assert_eq!(evidence["approvals"][0]["approver"], key);
        assert_eq!(evidence["approvals"][0]["paths"], json!([WORKFLOW]));
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn nothing_is_signed_without_a_yes() {
    let sandbox = awaiting_approval();
    let answer = |text| {
        run(
            sandbox
                .command("frontier-scout")
                .args(["approve", "--base=main", "--key=../platform"]),
            text,
        )
    };
    for refusal in ["", "n\n"] {
        answer(refusal)
            .exits(1)
            .says(WORKFLOW)
            .says("nothing was signed");
    }
    sandbox
        .scout(&["approve", "--base=main", "--key=../absent", "--yes"])
        .exits(1)
        .says("cannot sign with");
    assert!(!sandbox.path(DIRECTORY).exists());
    answer("y\n").ok();
    assert_eq!(outcome(&sandbox.evidence(&["--worktree"])), "pass");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn it_survives_a_rebase_an_allowed_edit_and_a_formatter() {
    let sandbox = approved();
    sandbox.on_main(|| sandbox.write("infra/other", ""));
    sandbox.git(&["rebase", "-q", "main"]);
    sandbox.change("src/a", "later");
    edit_statement(&sandbox, |signed| signed.sort_all_objects());
    assert_eq!(outcome(&sandbox.evidence(&[])), "pass RECEIPT_ABSENT");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn it_lapses_on_a_later_edit_until_it_is_given_again() {
    for edit in ["echo more >>", "chmod +x", "rm"] {
        let sandbox = approved();
        sandbox.sh(&format!("{edit} {WORKFLOW}; git commit -qam later"));
        assert_rejected(&sandbox, "not the one that was signed");
        approve(&sandbox, "platform");
        assert_eq!(outcome(&sandbox.evidence(&[])), "pass APPROVAL_REJECTED");
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn it_lapses_when_the_base_changes_the_same_path() {
    let sandbox = approved();
    sandbox.on_main(|| sandbox.write(WORKFLOW, "theirs"));
    assert_rejected(&sandbox, "the base has changed");
    sandbox
        .scout(&["approve", "--base=main", "--key=../platform", "--yes"])
        .exits(1)
        .says("rebase first");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn it_holds_whole_or_not_at_all_and_covers_no_other_path() {
    let sandbox = awaiting_approval();
    sandbox.change("infra/safeguard", "");
    approve(&sandbox, "platform");
    sandbox.change("infra/extra", "");
    assert_eq!(
        findings(&sandbox.evidence(&[]), "PROTECTED_NO_RECEIPT", "path"),
        ["infra/extra"]
    );
    sandbox.sh("git rm -qr infra; git commit -qm 'take half'");
    assert_rejected(&sandbox, "infra/safeguard");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_name_that_is_shown_alike_is_not_approved_alike() {
    let sandbox = awaiting_approval();
    sandbox.change("infra/a\nb", "");
    approve(&sandbox, "platform");
    assert_eq!(outcome(&sandbox.evidence(&[])), "pass");
    sandbox.git(&["mv", "infra/a\nb", r"infra/a\nb"]);
    sandbox.commit("swap");
    assert_rejected(&sandbox, "not the one that was signed");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_listed_keys_signature_counts_only_for_this_use_time_and_repository() {
    for (namespace, field, value, cause) in [
        ("git", "version", json!(1), "none of the `approvers`"),
        (
            "frontier-scout-approval",
            "expires",
            json!("2020-01-01T00:00:00Z"),
            "expired",
        ),
        (
            "frontier-scout-approval",
            "root_commit",
            json!("a".repeat(40)),
            "another repository",
        ),
    ] {
        let sandbox = approved();
        edit_statement(&sandbox, |signed| {
            signed["statement"][field] = value;
            sign_again(&sandbox, signed, namespace);
        });
        assert_rejected(&sandbox, cause);
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn an_unlisted_key_approves_nothing_even_if_the_branch_lists_it() {
    let sandbox = awaiting_approval();
    let outsider = approver(&sandbox, "outsider", "ed25519");
    approve(&sandbox, "outsider").says("approves nothing");
    assert_rejected(&sandbox, "none of the `approvers`");
    sandbox.lock(&policy_with(&json!({"approvers": [outsider]})));
    sandbox.commit("list myself");
    approve(&sandbox, "outsider");
    assert_rejected(&sandbox, "none of the `approvers`");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_tampered_statement_approves_nothing() {
    let sandbox = approved();
    sandbox.change(WORKFLOW, "worse");
    let id = sandbox.git(&["rev-parse", &format!("HEAD:{WORKFLOW}")]);
    edit_statement(&sandbox, |signed| {
        signed["statement"]["changes"][0]["new"]["id"] = id.into()
    });
    assert_rejected(&sandbox, "none of the `approvers`");

    for field in ["payload", "signature"] {
        let sandbox = approved();
        edit_statement(&sandbox, |signed| {
            signed[field] = format!("{}more", signed["signature"].as_str().unwrap()).into()
        });
        assert_rejected(&sandbox, "not a statement");
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_reverted_change_cannot_return_under_its_old_signature() {
    let sandbox = approved();
    sandbox.sh("
        git checkout -q main && git merge -q --no-ff --no-edit feature && git revert --no-edit -m 1 HEAD
        git checkout -qb again && git revert --no-edit HEAD
        git mv frontier-scout-approvals/* frontier-scout-approvals/fresh.json
    ");
    edit_statement(&sandbox, |signed| signed.sort_all_objects());
    assert_rejected(&sandbox, "only once");
    approve(&sandbox, "platform");
    assert_eq!(sandbox.evidence(&[])["verdict"], "pass");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn an_approved_path_out_of_scope_is_an_exception() {
    let sandbox = awaiting_approval();
    sandbox.change("Makefile", "");
    approve(&sandbox, "platform").says("Makefile  (out of scope)");
    let evidence = sandbox.evidence(&[]);
    assert_eq!(outcome(&evidence), "pass SCOPE_EXCEPTION");
    assert_eq!(findings(&evidence, "SCOPE_EXCEPTION", "path"), ["Makefile"]);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn no_signature_lets_a_broken_policy_in() {
    let sandbox = awaiting_approval();
    sandbox.change("frontier-scout.policy.json", "{}");
    approve(&sandbox, "platform");
    assert_eq!(
        outcome(&sandbox.evidence(&[])),
        "fail POLICY_CHANGED_IN_PR POLICY_DRIFT"
    );
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_statement_can_be_kept_elsewhere() {
    let sandbox = approved();
    sandbox.sh("mv frontier-scout-approvals ~/kept; git commit -qam move");
    assert_eq!(outcome(&sandbox.evidence(&[])), "fail PROTECTED_NO_RECEIPT");
    assert_eq!(
        outcome(&sandbox.evidence(&["--approvals=../kept/*.json"])),
        "pass"
    );
}

#[test]
fn nothing_else_is_in_scope_in_the_directory() {
    let sandbox = crate::support::branched(&json!({"allowed_file_globs": ["**"]}), &[]);
    let paths =
        ["build.rs", "deep/a.json", "package.json"].map(|name| format!("{DIRECTORY}/{name}"));
    paths.iter().for_each(|path| sandbox.change(path, "{}"));
    assert_eq!(
        findings(&sandbox.evidence(&[]), "SCOPE_OUTSIDE_ALLOWED", "path"),
        paths
    );
}

#[test]
#[ignore = "needs ssh-keygen"]
fn only_an_expired_statement_may_be_deleted() {
    for (expires, verdict) in [
        ("2020-01-01T00:00:00Z", "pass"),
        ("9000-01-01T00:00:00Z", "fail"),
    ] {
        let sandbox = approved();
        edit_statement(&sandbox, |signed| {
            signed["statement"]["expires"] = expires.into()
        });
        sandbox.sh("git branch -f main; git rm -qr frontier-scout-approvals; git commit -qm tidy");
        assert_eq!(sandbox.evidence(&[])["verdict"], verdict);
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_security_key_approves_only_when_it_was_touched() {
    const TOUCHED: u8 = 0x01;
    const PIN_GIVEN: u8 = 0x04;
    let key = SecurityKey::new();
    let sandbox = usual();
    let approvers = [
        approver(&sandbox, "platform", "ed25519"),
        json!({"name": "token", "ssh_key": key.public_key()}),
    ];
    sandbox.on_main(|| sandbox.lock(&policy_with(&json!({"approvers": approvers}))));
    sandbox.git(&["merge", "-q", "main"]);
    sandbox.change(WORKFLOW, "edited");
    approve(&sandbox, "platform");
    let sign_with = |flags| {
        edit_statement(&sandbox, |signed| {
            let statement = signed["statement"].to_string();
            signed["signature"] = key
                .sign(&statement, "frontier-scout-approval", flags)
                .into();
        });
    };
    for flags in [0, PIN_GIVEN] {
        sign_with(flags);
        assert_rejected(&sandbox, "without a touch");
    }
    for flags in [TOUCHED, TOUCHED | PIN_GIVEN] {
        sign_with(flags);
        let evidence = sandbox.evidence(&[]);
        assert_eq!(outcome(&evidence), "pass");
        assert_eq!(evidence["approvals"][0]["approver"], "token");
    }
}
