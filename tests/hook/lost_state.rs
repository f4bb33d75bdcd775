//! State that is torn, moved, old or cannot be written loosens nothing, and the user is told.

use std::fs;
use std::time::{Duration, SystemTime};

use scout_testkit::eventually;
use serde_json::json;

use crate::session_files::{session_files, tear};
use crate::sessions::{agent_runs_git, during_call, in_another_session, with_branches};
use crate::{assert_guards, bash_event, finished, user_message};

#[test]
fn a_torn_memory_keeps_the_policy() {
    for is_still_running in [false, true] {
        let sandbox = with_branches();
        if is_still_running {
            sandbox.bash("make test");
            sandbox.git(&["switch", "-q", "loose"]);
        } else {
            agent_runs_git(&sandbox, &["switch", "loose"]);
        }
        tear(&sandbox, "session.json");
        tear(&sandbox, "calls.jsonl");
        let ran = sandbox.bash("rm -rf src").says("cannot read this session");
        assert_eq!(ran.decision(), "deny");
        assert_eq!(user_message(&sandbox.bash("ls")), "");
    }
}

#[test]
fn a_torn_memory_keeps_the_scope() {
    let sandbox = with_branches();
    sandbox.scout(&["scope", "src/billing/**"]).ok();
    agent_runs_git(&sandbox, &["switch", "-c", "other"]);
    tear(&sandbox, "session.json");
    assert_eq!(sandbox.file_tool("Write", "src/a").decision(), "ask");
    sandbox.scout(&["scope", "--clear"]).ok();
    assert_eq!(sandbox.file_tool("Write", "src/a").decision(), "allow");
}

#[test]
fn a_torn_copy_of_the_policy_stops_all_calls_until_a_person_compiles() {
    let sandbox = with_branches();
    agent_runs_git(&sandbox, &["switch", "loose"]);
    tear(&sandbox, ".json");
    let ran = sandbox.bash("ls").says("`frontier-scout compile`");
    assert_eq!(ran.decision(), "deny");
    sandbox.scout(&["compile"]).ok();
    assert_eq!(sandbox.bash("ls").decision(), "allow");
}

#[test]
fn a_repository_that_is_moved_takes_its_sessions_along() {
    for branch in ["loose", "old"] {
        let mut sandbox = with_branches();
        agent_runs_git(&sandbox, &["switch", branch]);
        sandbox.scout(&["daemon", "stop"]).ok();
        let moved = sandbox.home.join("moved");
        fs::rename(&sandbox.repo, &moved).unwrap();
        sandbox.repo = moved;
        assert_eq!(sandbox.bash("rm -rf src").decision(), "deny", "{branch}");
        assert_eq!(
            in_another_session(&sandbox, "rm -rf src").decision(),
            "deny"
        );
    }
}

#[test]
fn when_calls_cannot_be_recorded_the_user_is_told_and_a_switch_counts_as_the_agents() {
    let sandbox = with_branches();
    during_call(&sandbox, "make test", || {});
    // Permissions would not stop root.
    for log in session_files(&sandbox, "calls.jsonl") {
        fs::remove_file(&log).unwrap();
        fs::create_dir(&log).unwrap();
    }
    let call = bash_event(&sandbox, "git switch loose");
    assert!(user_message(&sandbox.hook(&call)).contains("cannot store"));
    sandbox.git(&["switch", "-q", "loose"]);
    assert_eq!(sandbox.bash("rm -rf src").decision(), "deny");
    sandbox.hook(&finished(&call, &json!({}))).ok();
    assert_eq!(sandbox.bash("rm -rf src").decision(), "deny");
}

#[test]
fn old_sessions_are_pruned_and_a_held_policy_stays_with_the_rest() {
    let sandbox = with_branches();
    agent_runs_git(&sandbox, &["switch", "old"]);
    let old = session_files(&sandbox, "session.json").remove(0);
    let long_ago = SystemTime::now() - Duration::from_secs(31 * 24 * 60 * 60);
    for entry in session_files(&sandbox, "") {
        fs::File::open(entry)
            .unwrap()
            .set_modified(long_ago)
            .unwrap();
    }
    sandbox
        .hook(&sandbox.event("SessionStart", &json!({"session_id": "new"})))
        .ok();
    eventually("the old session went", || !old.parent().unwrap().exists());
    assert_guards(&sandbox);
}
