//! The daemon on its named pipe, the one-call path, the journal and the session.

use std::fs;

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::{Value, json};

use crate::{guarded, ruling};

fn status(sandbox: &Sandbox) -> Value {
    sandbox.scout(&["daemon", "status", "--json"]).json()
}

fn assert_guards(sandbox: &Sandbox) {
    let decide = |command| sandbox.bash(command).ok().decision();
    let decisions = ["touch src/a", "touch infrastructure/a", "rm -rf src"].map(decide);
    assert_eq!(decisions, ["allow", "ask", "deny"]);
}

#[test]
fn the_first_call_starts_a_daemon_that_serves_until_it_is_stopped() {
    let sandbox = guarded();
    assert_guards(&sandbox);
    let running = status(&sandbox);
    assert_eq!(running["events"], 3);
    assert!(
        running["socket"]
            .as_str()
            .unwrap()
            .starts_with(r"\\.\pipe\")
    );
    sandbox.scout(&["daemon", "stop"]).ok().says("Stopped");
    sandbox.scout(&["daemon", "status"]).exits(1);
    let receipt = &sandbox.receipts()[0];
    assert_eq!(
        (&receipt["git_branch"], &receipt["user"]),
        (&json!("main"), &json!("dev"))
    );
    sandbox.scout(&["receipts", "list"]).ok().says("rm -rf src");
}

#[test]
fn a_killed_daemon_is_replaced() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let first = status(&sandbox)["pid"].clone();
    scout_sys::process::kill(first.as_u64().unwrap().try_into().unwrap()).unwrap();
    assert_guards(&sandbox);
    assert_eq!(status(&sandbox)["on_demand"], true);
}

#[test]
fn a_large_event_is_answered_without_a_daemon() {
    let sandbox = guarded();
    let input = json!({"file_path": "src/a", "content": "text ".repeat(40_000)});
    assert_eq!(ruling(&sandbox, "Write", &input), "allow path.allowed");
    sandbox.scout(&["daemon", "status"]).exits(1);
}

#[test]
fn a_saved_policy_applies_at_once_and_a_session_outlives_its_removal() {
    let sandbox = guarded();
    let write = || {
        ruling(
            &sandbox,
            "Write",
            &json!({"file_path": "src/a", "content": ""}),
        )
    };
    assert_eq!(write(), "allow path.allowed");
    sandbox.write(POLICY_FILE, r#"{"protected_file_globs": ["src/**"]}"#);
    assert_eq!(write(), "ask path.protected");
    for file in [POLICY_FILE, "policy.lock.json", ".claude/settings.json"] {
        fs::remove_file(sandbox.repo.join(file)).unwrap();
    }
    assert_eq!(write(), "ask path.protected");
}

#[test]
fn a_replaced_file_comes_back() {
    let sandbox = guarded();
    let file = sandbox.repo.join(r"src\app.py");
    let input = json!({"file_path": file, "content": "new"});
    assert_eq!(ruling(&sandbox, "Write", &input), "allow path.allowed");
    fs::write(&file, "new").unwrap();
    sandbox.scout(&["undo", "--yes", r"src\app.py"]).ok();
    assert_eq!(fs::read_to_string(&file).unwrap(), "text\r\n");
}
