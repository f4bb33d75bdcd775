//! Approval by review: `--reviews DIR` and `github` approvers.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::support::{Steps, WORKFLOW, branched, findings, outcome, usual};

const REVIEWS: &str = "--reviews=../saved";
const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

pub(crate) fn approvers() -> Value {
    json!({"approvers": [
        {"name": "Ana", "github": "@Ana"},
        {"name": "Author", "github": "author"},
        {"name": "Robot", "github": "robot"},
    ]})
}

pub(crate) fn pull(head: &str) -> Value {
    json!({"user": {"login": "Author", "type": "User"}, "head": {"sha": head}, "body": null})
}

pub(crate) fn review(login: &str, state: &str, commit: &str, minute: u32) -> Value {
    json!({
        "id": minute,
        "user": {"login": login, "type": if login == "robot" { "Bot" } else { "User" }},
        "state": state,
        "commit_id": commit,
        "submitted_at": at(minute),
    })
}

fn at(minute: u32) -> String {
    format!("2026-01-01T10:{minute:02}:00Z")
}

fn save(sandbox: &Sandbox, head: &str, reviews: &Value, timeline: &Value) {
    for (name, contents) in [
        ("pull", &pull(head)),
        ("reviews", reviews),
        ("timeline", timeline),
    ] {
        sandbox.write(format!("../saved/{name}.json"), contents.to_string());
    }
}

/// A branch that changes a protected file, with Ana's approval saved, and its head.
fn approved_branch() -> (Sandbox, String) {
    let sandbox = branched(&approvers(), &[(WORKFLOW, LINES)]);
    sandbox.write(WORKFLOW, LINES.replace('1', "one"));
    let head = sandbox.commit("bump");
    save(
        &sandbox,
        &head,
        &json!([review("ana", "APPROVED", &head, 10)]),
        &json!([]),
    );
    (sandbox, head)
}

#[track_caller]
fn assert_rejected(sandbox: &Sandbox, flags: &[&str], cause: &str) {
    let evidence = sandbox.evidence(&[&[REVIEWS], flags].concat());
    assert_eq!(
        outcome(&evidence),
        "fail PROTECTED_NO_RECEIPT REVIEW_REJECTED",
        "{cause}"
    );
    let messages = findings(&evidence, "REVIEW_REJECTED", "message").join("\n");
    assert!(messages.contains(cause), "{messages}");
    assert_eq!(evidence["reviews"], json!([]));
}

#[test]
fn an_approvers_review_of_the_head_lets_protected_and_out_of_scope_paths_pass() {
    let (sandbox, _) = approved_branch();
    sandbox.write("notes", "");
    let head = sandbox.commit("more");
    let reviews = json!([
        review("ana", "CHANGES_REQUESTED", &head, 5),
        review("ana", "approved", &head, 10),
        review("ana", "COMMENTED", &head, 11),
        {"user": {"login": "ana"}, "state": "PENDING", "commit_id": null},
        {"user": null, "state": "APPROVED", "commit_id": head},
        review("stranger", "CHANGES_REQUESTED", &head, 12),
    ]);
    let timeline = json!([
        {"event": "committed", "sha": head, "message": "more"},
        {"event": "head_ref_force_pushed", "created_at": at(9)},
        {"event": "labeled", "created_at": at(20)},
    ]);
    save(&sandbox, &head, &reviews, &timeline);
    let evidence = sandbox.evidence(&[REVIEWS]);
    assert_eq!(outcome(&evidence), "pass SCOPE_EXCEPTION");
    assert_eq!(evidence["approval_provenance"], "reviewed");
    let expected = json!([{
        "approver": "Ana", "github": "ana", "review_id": 10, "submitted_at": at(10), "commit": head,
        "paths": [WORKFLOW, "notes"],
    }]);
    assert_eq!(evidence["reviews"], expected);
    sandbox
        .verify(&[REVIEWS])
        .ok()
        .says("2 paths, by the review of ana");
}

#[test]
fn a_review_that_does_not_count_says_why() {
    let (sandbox, head) = approved_branch();
    let approval = review("ana", "APPROVED", &head, 10);
    let later = |state| review("ANA", state, &head, 11);
    for (reviews, cause) in [
        (
            json!([review("stranger", "APPROVED", &head, 10)]),
            "not among",
        ),
        (json!([review("author", "APPROVED", &head, 10)]), "author"),
        (json!([review("robot", "APPROVED", &head, 10)]), "bot"),
        (
            json!([review("ana", "APPROVED", &"1".repeat(40), 10)]),
            "the head is now",
        ),
        (json!([approval, later("DISMISSED")]), "dismissed"),
        (
            json!([approval, later("SOME_NEW_STATE")]),
            "not an approval",
        ),
        (
            json!([later("CHANGES_REQUESTED"), approval]),
            "asks for changes",
        ),
    ] {
        save(&sandbox, &head, &reviews, &json!([]));
        assert_rejected(&sandbox, &[], cause);
    }
    for (event, cause) in [
        (
            json!({"event": "head_ref_force_pushed", "created_at": at(11)}),
            "force-pushed",
        ),
        (
            json!({"event": "head_ref_force_pushed", "created_at": at(10)}),
            "force-pushed",
        ),
        (json!({"event": "head_ref_force_pushed"}), "force-pushed"),
        (
            json!({"event": "base_ref_changed", "created_at": at(11)}),
            "base branch",
        ),
    ] {
        save(&sandbox, &head, &json!([approval]), &json!([event]));
        assert_rejected(&sandbox, &[], cause);
    }
}

#[test]
fn a_branch_cannot_name_its_own_approver() {
    let sandbox = usual();
    sandbox.lock(&crate::support::policy_with(&approvers()));
    let head = sandbox.commit("approvers");
    save(
        &sandbox,
        &head,
        &json!([review("ana", "APPROVED", &head, 10)]),
        &json!([]),
    );
    sandbox
        .verify(&[REVIEWS])
        .exits(1)
        .says("not among the `approvers`")
        .says("init --approver LOGIN");
}

#[test]
fn pages_count_however_gh_prints_them() {
    let (sandbox, head) = approved_branch();
    let first = review("ana", "CHANGES_REQUESTED", &head, 5);
    let second = review("ana", "APPROVED", &head, 10);
    for text in [
        format!("[{first}][{second}]"),
        format!("[[{first}], [{second}]]"),
        format!("\u{feff}[{first}]\r\n[{second}]\r\n"),
    ] {
        sandbox.write("../saved/reviews.json", text);
        assert_eq!(outcome(&sandbox.evidence(&[REVIEWS])), "pass");
    }
}

#[test]
fn an_unusable_file_makes_the_reviews_unknown_and_never_absent() {
    let (sandbox, _) = approved_branch();
    let error = r#"{"message": "API rate limit exceeded", "status": "403"}"#;
    for name in ["pull.json", "reviews.json", "timeline.json"] {
        let path = format!("../saved/{name}");
        let good = sandbox.read(&path);
        for (text, cause) in [
            (None, "it is missing"),
            (Some(String::new()), "it is empty"),
            (Some("[{".to_owned()), "not JSON"),
            (Some(format!("[]{error}")), "rate limit"),
            (Some(format!("[[],{error}]")), "is unusable"),
        ] {
            match text {
                Some(text) => sandbox.write(&path, text),
                None => std::fs::remove_file(sandbox.path(&path)).unwrap(),
            }
            let evidence = sandbox.evidence(&[REVIEWS, "--fail-on=fail"]);
            assert_eq!(
                outcome(&evidence),
                "unverified REVIEWS_UNKNOWN REVIEWS_UNREADABLE"
            );
            assert_eq!(evidence["ok"], false);
            let message = findings(&evidence, "REVIEWS_UNREADABLE", "message").concat();
            assert!(
                message.contains(name) && message.contains(cause),
                "{message}"
            );
        }
        sandbox.write(&path, good);
    }
}

#[test]
fn unknown_reviews_hold_back_only_what_a_review_could_approve() {
    let sandbox = branched(&approvers(), &[]);
    sandbox.change("src/a", "new");
    assert_eq!(
        outcome(&sandbox.evidence(&[REVIEWS])),
        "pass RECEIPT_ABSENT REVIEWS_UNREADABLE"
    );

    let sandbox = usual();
    sandbox.change(WORKFLOW, "new");
    assert_eq!(
        outcome(&sandbox.evidence(&[REVIEWS])),
        "fail PROTECTED_NO_RECEIPT"
    );
}

#[test]
fn reviews_that_the_checkout_supplies_are_not_read() {
    for planted in ["cp -R ../saved src/saved", "ln -s ../../saved src/saved"] {
        let (sandbox, _) = approved_branch();
        sandbox.sh(planted);
        sandbox.commit("planted");
        sandbox
            .verify(&["--reviews=src/saved"])
            .exits(1)
            .says("comes from the checkout");
    }
}

#[test]
fn a_review_covers_the_trial_merge_even_where_the_base_edited_the_same_file() {
    let (sandbox, _) = approved_branch();
    sandbox.on_main(|| sandbox.write(WORKFLOW, LINES.replace('9', "nine")));
    sandbox.sh("git checkout -q --detach main && git merge -q --no-ff --no-edit feature");
    assert_eq!(outcome(&sandbox.evidence(&[REVIEWS])), "pass");

    sandbox.sh(&format!(
        "echo more >> {WORKFLOW} && git commit -qa --amend --no-edit"
    ));
    assert_rejected(&sandbox, &[], "not the one that was reviewed");
}

#[test]
fn a_review_covers_no_later_commit_and_no_uncommitted_edit() {
    let (sandbox, _) = approved_branch();
    assert_eq!(outcome(&sandbox.evidence(&[REVIEWS, "--worktree"])), "pass");
    sandbox.write(WORKFLOW, "later");
    assert_rejected(&sandbox, &["--worktree"], "not the one that was reviewed");
    sandbox.commit("later");
    assert_rejected(&sandbox, &[], "`HEAD` is neither");
}

#[test]
fn the_advice_names_the_approvers_that_exist() {
    let (sandbox, _) = approved_branch();
    let log = sandbox
        .verify(&[])
        .exits(1)
        .says("(`Ana`, `author`, `robot`)")
        .stdout;
    assert!(!log.contains("frontier-scout approve"), "{log}");
}

#[test]
fn each_change_of_the_base_in_the_issues_events_voids_an_approval() {
    let (sandbox, _) = approved_branch();
    for event in [
        "base_ref_changed",
        "base_ref_force_pushed",
        "automatic_base_change_succeeded",
    ] {
        let events = json!([{"event": event, "created_at": at(11)}]);
        sandbox.write("../saved/events.json", events.to_string());
        assert_rejected(&sandbox, &[], "base branch");
    }
    sandbox.write("../saved/events.json", "");
    assert_eq!(sandbox.evidence(&[REVIEWS])["verdict"], "unverified");
}

#[test]
fn a_member_of_an_approving_team_approves_if_the_team_can_be_read() {
    let team = json!({"approvers": [{"name": "Platform", "github": "@Acme/platform"}]});
    let sandbox = branched(&team, &[]);
    sandbox.write(WORKFLOW, "bumped");
    let head = sandbox.commit("bump");
    save(
        &sandbox,
        &head,
        &json!([review("ana", "APPROVED", &head, 10)]),
        &json!([]),
    );
    sandbox
        .verify(&[REVIEWS])
        .exits(1)
        .says("UNVERIFIED")
        .says("members of `Acme/platform`");

    let members = "../saved/teams/acme/platform.json";
    sandbox.write(members, json!([{"login": "ben"}]).to_string());
    assert_rejected(&sandbox, &[], "not among the `approvers`");
    sandbox.write(
        members,
        json!([{"login": "ben"}, {"login": "Ana"}]).to_string(),
    );
    assert_eq!(
        sandbox.evidence(&[REVIEWS])["reviews"][0]["approver"],
        "Platform"
    );
}

#[test]
fn of_a_flood_of_reviews_only_a_few_are_explained_and_the_approvers_come_first() {
    let (sandbox, head) = approved_branch();
    let mut reviews: Vec<_> = (0..5000)
        .map(|number| review(&format!("a{number}"), "APPROVED", &head, 10))
        .collect();
    reviews.push(review("ana", "DISMISSED", &head, 10));
    save(&sandbox, &head, &reviews.into(), &json!([]));
    let evidence = sandbox.evidence(&[REVIEWS]);
    let messages = findings(&evidence, "REVIEW_REJECTED", "message");
    assert_eq!(messages.len(), 21);
    assert!(messages[0].contains("by ana"), "{messages:?}");
    assert!(messages[20].contains("4981 more"), "{messages:?}");
}
