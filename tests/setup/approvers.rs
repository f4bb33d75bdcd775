//! Setting up approval by review: `init --approver`, and the workflow that it needs.

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

use crate::{WORKFLOW, repo_with};

const PIN: &str = "--action-ref=acme/scout@1111111111111111111111111111111111111111";

#[test]
fn init_asks_for_approvers_until_it_has_some_and_adds_each_once() {
    let sandbox = repo_with(&["src/main.rs"]);
    sandbox.scout(&["init"]).ok().says("init --approver LOGIN");
    let mut expected = sandbox.read_json(POLICY_FILE);

    let added = sandbox
        .scout(&["init", "--approver=@ana", "--approver=ANA"])
        .ok();
    assert!(
        !added.stdout.contains("init --approver"),
        "{}",
        added.stdout
    );
    sandbox
        .scout(&["init", "--approver=Ana", "--approver=ben"])
        .ok()
        .says("ana or ben");
    expected["approvers"] =
        json!([{"name": "ana", "github": "ana"}, {"name": "ben", "github": "ben"}]);
    assert_eq!(sandbox.read_json(POLICY_FILE), expected);
    sandbox.scout(&["compile", "--check"]).ok();
}

#[test]
fn init_refuses_an_approver_whose_review_could_never_count() {
    let sandbox = Sandbox::new();
    for (login, cause) in [
        ("github.com/acme", "one team"),
        ("dependabot[bot]", "a bot"),
        ("a@example.com", "one account"),
    ] {
        sandbox
            .scout(&["init", "--approver", login])
            .exits(2)
            .says(cause);
    }
    assert!(!sandbox.path(POLICY_FILE).exists());
}

#[test]
fn compile_says_what_an_older_workflow_lacks_and_leaves_it_as_it_is() {
    let sandbox = Sandbox::guarded(&json!({}));
    sandbox.scout(&["compile", PIN]).ok();
    let says_nothing = || {
        let ran = sandbox.scout(&["compile"]).ok();
        assert!(!(ran.stdout + &ran.stderr).contains("misses reviews"));
    };
    says_nothing();

    let current = sandbox.read(WORKFLOW);
    let is_new = |line: &str| {
        ["types:", "pull_request_review", "pull-requests"]
            .iter()
            .any(|new| line.contains(new))
    };
    let older: String = current
        .split_inclusive('\n')
        .filter(|line| !is_new(line))
        .collect();
    let older = older + "# pull_request_review\n";
    sandbox.write(WORKFLOW, &older);
    sandbox
        .scout(&["compile"])
        .ok()
        .says("`pull_request_review:")
        .says("`pull-requests: read`")
        .says("edited");
    sandbox.scout(&["compile", "--check"]).ok();
    assert_eq!(sandbox.read(WORKFLOW), older);

    let edited = older
        .replace(
            "  merge_group:",
            "  pull_request_review: {types: [submitted, dismissed]}\n  merge_group:",
        )
        .replace(
            "contents: read",
            "contents: read\n      pull-requests: \"read\"",
        );
    sandbox.write(WORKFLOW, edited);
    says_nothing();
}
