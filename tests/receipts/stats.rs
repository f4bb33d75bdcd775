use scout_testkit::Sandbox;
use serde_json::json;

use crate::{append, end_of, gate};

#[test]
fn calls_are_counted_once_and_causes_ranked() {
    let sandbox = Sandbox::new();
    let unlisted =
        json!({"reasons": [{"rule_id": "shell.unlisted", "message": "`make` is not listed"}]});
    append(
        &sandbox,
        &[
            gate("a", 1, "ask", json!({})),
            gate("b", 1, "ask", unlisted.clone()),
            gate("c", 1, "ask", unlisted),
            end_of("b", 1, "ran"),
            gate("d", 1, "deny", json!({"mode": "observe"})),
            gate("e", 1, "ask", json!({"deferred": true})),
            gate("f", 1, "deny", json!({"kind": "end-of-turn"})),
            gate("g", 1, "deny", json!({"kind": "static-policy-assessment"})),
        ],
    );
    let stats = sandbox.scout(&["receipts", "stats", "--json"]).ok().json();
    let counts = [
        "calls",
        "allow",
        "ask",
        "deny",
        "deferred",
        "asked_and_ran",
        "observed",
        "end_of_turn_findings",
    ];
    assert_eq!(
        counts.map(|name| stats[name].as_u64().unwrap()),
        [5, 0, 3, 1, 1, 1, 1, 1]
    );
    assert_eq!(
        stats["prompts"][0],
        json!({"count": 2, "ran": 1, "rule_id": "shell.unlisted", "message": "`make` is not listed", "example": "Bash: run c"})
    );
    sandbox
        .scout(&["receipts", "stats"])
        .ok()
        .says("3 asked (1 then ran), 1 denied")
        .says("because of d");
}

#[test]
fn fail_on_looks_only_at_the_calls_that_the_filters_admit() {
    let sandbox = Sandbox::new();
    sandbox
        .scout(&["receipts", "stats", "--fail-on", "ask,deny"])
        .ok()
        .says("no call was recorded");
    append(
        &sandbox,
        &[
            gate("a", 1, "ask", json!({})),
            gate("b", 2, "allow", json!({})),
        ],
    );
    sandbox
        .scout(&["receipts", "stats", "--fail-on", "ask,deny"])
        .exits(1)
        .says("because of a");
    sandbox
        .scout(&["receipts", "stats", "--fail-on", "deny"])
        .ok();
    sandbox
        .scout(&[
            "receipts",
            "stats",
            "--fail-on",
            "ask,deny",
            "--since",
            "2026-01-02",
        ])
        .ok();
}
