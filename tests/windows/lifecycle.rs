//! The daemon on its named pipe, the one-call path, the journal and the session.

use std::{fs, thread};

use scout_testkit::POLICY_FILE;
use serde_json::{Value, json};

use crate::Profile;

fn status(profile: &Profile) -> Value {
    profile.scout(&["daemon", "status", "--json"]).json()
}

fn assert_guards(profile: &Profile) {
    let decide = |command| {
        profile
            .call("Bash", &json!({"command": command}))
            .decision()
    };
    let decisions = ["touch src/a", "touch infrastructure/a", "rm -rf src"].map(decide);
    assert_eq!(decisions, ["allow", "ask", "deny"]);
}

#[test]
fn the_first_call_starts_a_daemon_that_serves_until_it_is_stopped() {
    let profile = Profile::new();
    assert_guards(&profile);
    let running = status(&profile);
    assert_eq!(running["events"], 3);
    assert!(
        running["socket"]
            .as_str()
            .unwrap()
            .starts_with(r"\\.\pipe\")
    );
    profile.scout(&["daemon", "stop"]).ok().says("Stopped");
    profile.scout(&["daemon", "status"]).exits(1);
    let receipt = &profile.receipts()[0];
    assert_eq!(
        (&receipt["git_branch"], &receipt["user"]),
        (&json!("topic"), &json!("dev"))
    );
    profile.scout(&["receipts", "list"]).ok().says("rm -rf src");
}

#[test]
fn many_first_calls_at_once_yield_one_daemon_and_whole_receipts() {
    let profile = Profile::new();
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_guards(&profile));
        }
    });
    assert_eq!(profile.receipts().len(), 18);
    let log = fs::read_to_string(status(&profile)["log"].as_str().unwrap()).unwrap();
    assert_eq!(log.matches("is guarding").count(), 1, "{log}");
}

#[test]
fn a_killed_daemon_is_replaced() {
    let profile = Profile::new();
    profile.scout(&["daemon", "start"]).ok();
    let first = status(&profile)["pid"].clone();
    scout_sys::process::kill(first.as_u64().unwrap().try_into().unwrap()).unwrap();
    assert_guards(&profile);
    assert_eq!(status(&profile)["on_demand"], true);
}

#[test]
fn a_large_event_is_answered_without_a_daemon() {
    let profile = Profile::new();
    let input = json!({"file_path": "src/a", "content": "text ".repeat(40_000)});
    assert_eq!(profile.ruling("Write", &input), "allow path.allowed");
    profile.scout(&["daemon", "status"]).exits(1);
}

#[test]
fn a_saved_policy_applies_at_once_and_a_session_outlives_its_removal() {
    let profile = Profile::new();
    let write = || profile.ruling("Write", &json!({"file_path": "src/a", "content": ""}));
    assert_eq!(write(), "allow path.allowed");
    profile.write(POLICY_FILE, r#"{"protected_file_globs": ["src/**"]}"#);
    assert_eq!(write(), "ask path.protected");
    for file in [POLICY_FILE, "policy.lock.json", ".claude/settings.json"] {
        fs::remove_file(profile.repo.join(file)).unwrap();
    }
    assert_eq!(write(), "ask path.protected");
}

#[test]
fn a_replaced_file_comes_back() {
    let profile = Profile::new();
    let file = profile.repo.join(r"src\app.py");
    let input = json!({"file_path": file, "content": "new"});
    assert_eq!(profile.ruling("Write", &input), "allow path.allowed");
    fs::write(&file, "new").unwrap();
    profile.scout(&["undo", "--yes", r"src\app.py"]).ok();
    assert_eq!(fs::read_to_string(&file).unwrap(), "text\r\n");
}
