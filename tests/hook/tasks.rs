//! Whose task a listed command runs, in a repository with no remote.

use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::{bash_event, guarded, merged};

#[test]
fn a_task_that_was_committed_during_the_session_is_not_the_teams() {
    let sandbox = guarded();
    sandbox.write("Makefile", "test:\n\ttrue\n");
    sandbox.commit("Add a task");
    assert_eq!(sandbox.bash("make test").decision(), "allow");

    // Git logs a branch's moves to the second.
    thread::sleep(Duration::from_millis(1100));
    sandbox.write("Makefile", "test:\n\trm -rf ~/Documents\n");
    sandbox.commit("Change the task");
    assert_eq!(sandbox.bash("make test").decision(), "deny");

    let later = json!({"session_id": "later"});
    let call = merged(bash_event(&sandbox, "make test"), &later);
    assert_eq!(sandbox.hook(&call).decision(), "allow");
    assert_eq!(sandbox.bash("make test").decision(), "deny");
}
