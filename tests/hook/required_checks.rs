//! The user hears which required checks have not passed since the last change.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::turn::{project, prompt, stop_with};
use crate::{bash_event, finished, merged, user_message};

fn changed_project() -> Sandbox {
    let sandbox = project(&json!({"required_checks": ["make test"]}));
    prompt(&sandbox);
    sandbox.write("src/a", "changed");
    sandbox
}

fn ran(sandbox: &Sandbox, command: &str, result: &Value) {
    let call = bash_event(sandbox, command);
    sandbox.hook(&call).ok();
    sandbox
        .hook(&merged(finished(&call, &json!({})), result))
        .ok();
}

fn is_reminded(sandbox: &Sandbox) -> bool {
    let reply = stop_with(sandbox, &json!({}));
    assert!(!reply.stdout.contains("\"block\""));
    user_message(&reply).contains("`make test`")
}

#[test]
fn a_pass_after_the_last_change_counts_and_a_commit_does_not_undo_it() {
    let sandbox = changed_project();
    ran(&sandbox, "make test 2>&1 && echo ok", &json!({}));
    sandbox.commit("Change");
    assert!(!is_reminded(&sandbox));
}

#[test]
fn a_pass_counts_after_an_edit_in_the_same_call() {
    let sandbox = changed_project();
    ran(&sandbox, "echo x >> src/a && make test", &json!({}));
    assert!(!is_reminded(&sandbox));
}

#[test]
fn a_turn_that_changed_nothing_needs_no_check() {
    let sandbox = changed_project();
    assert!(is_reminded(&sandbox));
    prompt(&sandbox);
    assert!(!is_reminded(&sandbox));
}

#[test]
fn a_pass_before_the_last_change_does_not_count() {
    let sandbox = changed_project();
    ran(&sandbox, "make test", &json!({}));
    std::fs::remove_file(sandbox.path("src/a")).unwrap();
    assert!(is_reminded(&sandbox));
}

#[test]
fn a_run_whose_status_was_hidden_is_not_reported_and_is_no_pass() {
    for (command, field) in [
        ("make test 2>&1 | tail", "checks_with_hidden_status"),
        ("make test; echo done", "checks_with_hidden_status"),
        ("set -o pipefail; make test | tail", "checks_passed"),
    ] {
        let sandbox = changed_project();
        ran(&sandbox, command, &json!({}));
        assert!(!is_reminded(&sandbox), "{command}");
        let expected = json!({"completed": true, "status": "ran", field: ["make test"]});
        let receipts = sandbox.receipts();
        assert!(
            receipts
                .iter()
                .any(|receipt| receipt["realized"] == expected),
            "{receipts:?}"
        );
    }
}

#[test]
fn a_check_that_did_not_run_or_did_not_end_well_is_reported() {
    for (command, result) in [
        ("make test &", json!({})),
        ("make -n test", json!({})),
        (
            "make test | tail",
            json!({"tool_response": {"interrupted": true}}),
        ),
        ("echo make test", json!({})),
        ("make test && echo x >> src/a", json!({})),
        ("touch src/a && make test && touch src/a", json!({})),
        (
            "make test",
            json!({"hook_event_name": "PostToolUseFailure", "error": "Exit code 2"}),
        ),
        (
            "make test",
            json!({"tool_response": {"backgroundTaskId": "b"}}),
        ),
        (
            "make test",
            json!({"tool_response": {"backgroundTaskId": "b", "timedOutAfterMs": 1000}}),
        ),
        ("make test", json!({"tool_response": {"interrupted": true}})),
        (
            "make test",
            json!({"tool_name": "Monitor", "tool_response": {"taskId": "b", "timeoutMs": 2000}}),
        ),
    ] {
        let sandbox = changed_project();
        ran(&sandbox, command, &result);
        assert!(is_reminded(&sandbox), "{command} {result}");
    }
}
