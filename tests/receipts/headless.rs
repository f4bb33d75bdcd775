//! `receipts stats --fail-on`, for what leaves an unattended job green although no call was
//! stopped.

use scout_testkit::{Ran, Sandbox};
use serde_json::json;

use crate::{append, end_of, gate, guarded};

fn fail_on(sandbox: &Sandbox, events: &str) -> Ran {
    sandbox.scout(&["receipts", "stats", "--fail-on", events])
}

#[test]
fn an_idle_session_passes_and_a_guard_that_never_loaded_fails() {
    let sandbox = guarded();
    fail_on(&sandbox, "unguarded")
        .exits(1)
        .says("no session or call was recorded");
    for _ in 0..2 {
        sandbox.hook(&sandbox.event("SessionStart", &json!({})));
    }
    fail_on(&sandbox, "ask,deny,unaccounted,unguarded,refused")
        .ok()
        .says("Sessions: 1");
}

#[test]
fn a_protected_file_that_a_script_changed_fails() {
    let sandbox = guarded();
    sandbox.hook(&sandbox.event("UserPromptSubmit", &json!({})));
    assert_eq!(sandbox.bash("make test").decision(), "allow");
    sandbox.write(".mcp.json", "{}");
    sandbox.hook(&sandbox.event("Stop", &json!({})));
    fail_on(&sandbox, "ask,deny").ok();
    fail_on(&sandbox, "unaccounted")
        .exits(1)
        .says(".mcp.json (1 written)");
}

#[test]
fn a_call_left_to_the_agent_fails_unless_it_ran() {
    let sandbox = Sandbox::new();
    append(&sandbox, &[gate("a", 1, "ask", json!({"deferred": true}))]);
    fail_on(&sandbox, "ask,deny").ok();
    fail_on(&sandbox, "refused")
        .exits(1)
        .says("1 call left to the agent did not run");
    append(&sandbox, &[end_of("a", 1, "failed")]);
    fail_on(&sandbox, "refused").ok();
}
