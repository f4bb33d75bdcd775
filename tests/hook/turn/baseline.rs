//! When the state that a turn is compared with moves, and when it must not.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use scout_testkit::eventually;
use serde_json::json;

use super::{NOTHING, approved, project, prompt, reported, stop_with};
use crate::user_message;

#[test]
fn a_script_cannot_switch_the_check_off() {
    for policy in [
        r#"{"end_of_turn": "off", "mode": "observe", "allowed_file_globs": ["**"]}"#,
        "{",
    ] {
        let sandbox = project(&json!({}));
        prompt(&sandbox);
        sandbox.write(scout_testkit::POLICY_FILE, policy);
        assert!(
            user_message(&stop_with(&sandbox, &json!({}))).contains(scout_testkit::POLICY_FILE)
        );
    }
}

#[test]
fn what_the_user_does_between_turns_is_not_reported() {
    let sandbox = project(&json!({}));
    sandbox
        .hook(&sandbox.event("SessionStart", &json!({"source": "startup"})))
        .ok();
    for text in ["before the first prompt", "between prompts"] {
        sandbox.write("infra/a", text);
        prompt(&sandbox);
        assert_eq!(reported(&sandbox), NOTHING);
    }
}

#[test]
fn an_interrupt_and_a_restart_lose_nothing() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    approved(&sandbox, "touch infra/b", || {
        sandbox.write("infra/b", "approved")
    });
    sandbox.write("infra/a", "changed");
    sandbox.scout(&["daemon", "stop"]).ok();
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn background_work_is_followed_into_the_next_turn() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    stop_with(&sandbox, &json!({"background_tasks": [{"id": "a"}]}));
    sandbox.write("infra/a", "changed");
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn a_check_that_cannot_run_says_so_and_keeps_the_baseline() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    // Git would miss a change of the same size and second, once the index has been written anew.
    sandbox.write("infra/a", "changed in size");
    let index = fs::read(sandbox.path(".git/index")).unwrap();
    sandbox.write(".git/index", "garbage");
    assert!(user_message(&stop_with(&sandbox, &json!({}))).contains("could not check"));
    sandbox.write(".git/index", index);
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn a_stop_that_is_interrupted_keeps_its_finding() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.write("infra/a", "changed");
    // While we hold the session's lock, the check cannot finish.
    let mut files = fs::read_dir(sandbox.state().join("turns"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let lock = files.find(|path| path.extension().is_some_and(|it| it == "lock"));
    let lock = File::open(lock.unwrap()).unwrap();
    lock.lock().unwrap();
    let events = || sandbox.scout(&["daemon", "status", "--json"]).json()["events"].clone();
    let before = events();
    let mut shim = sandbox
        .command("frontier-scout-hook")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let stop = sandbox.event("Stop", &json!({})).to_string();
    shim.stdin
        .take()
        .unwrap()
        .write_all(stop.as_bytes())
        .unwrap();
    eventually("the daemon had the event", || events() != before);
    shim.kill().unwrap();
    shim.wait().unwrap();
    drop(lock);
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn with_its_snapshot_torn_or_gone_the_check_says_so_and_goes_by_file_times() {
    let losses: [fn(&std::path::Path); 2] = [
        |file| fs::write(file, "{\"snap").unwrap(),
        |file| fs::remove_file(file).unwrap(),
    ];
    for lose in losses {
        let sandbox = project(&json!({}));
        sandbox.write("infra/b", "the user's edit");
        std::thread::sleep(std::time::Duration::from_millis(30));
        prompt(&sandbox);
        sandbox.write("infra/a", "changed in size");
        for entry in fs::read_dir(sandbox.state().join("turns")).unwrap() {
            lose(&entry.unwrap().path());
        }
        let stop = stop_with(&sandbox, &json!({})).says("lost its snapshot");
        assert_eq!(super::paths_in(&stop), ["infra/a"]);
    }
}
