//! Rotated files that are too old to match are not read. An unreadable line in one shows whether it
//! was.

use jiff::Timestamp;
use scout_testkit::Sandbox;
use serde_json::json;

use crate::{append, append_text, gate, guarded, ids, rotate};

const OLD_STAMP: &str = "2020-01-02T00-00-00-000000Z-0000";

#[test]
fn since_skips_a_rotated_file_only_if_its_name_and_its_last_receipt_are_both_older() {
    let sandbox = Sandbox::new();
    append_text(&sandbox, "unreadable\n");
    append(&sandbox, &[gate("a", 1, "allow", json!({}))]);
    rotate(&sandbox, OLD_STAMP);
    append(&sandbox, &[gate("b", 9, "allow", json!({}))]);
    rotate(&sandbox, "2020-01-03T00-00-00-000000Z-0000");
    append(
        &sandbox,
        &[
            gate("c", 9, "allow", json!({})),
            gate("d", 1, "allow", json!({})),
        ],
    );
    rotate(&sandbox, "2026-01-10T00-00-00-000000Z-0000");

    for source in ["--repo=.", "--from=."] {
        let unreadable = |since| {
            sandbox
                .scout(&["receipts", "stats", "--json", source, since])
                .ok()
                .json()["unreadable"]
                .clone()
        };
        assert_eq!(
            [
                unreadable("--since=2026-01-05"),
                unreadable("--since=2026-01-01")
            ],
            [0, 1]
        );
        let mut found = ids(&sandbox, &[source, "--since=2026-01-05"]);
        found.sort();
        assert_eq!(found, ["b", "c"]);
    }
}

#[test]
fn the_verifier_skips_only_what_ended_before_the_branch_began() {
    let sandbox = guarded();
    sandbox.scout(&["compile"]).ok();
    sandbox.commit("Compile");
    sandbox.git(&["switch", "-qc", "feature"]);
    for (stamp, time) in [
        (OLD_STAMP, "2020-01-01T00:00:00Z".to_owned()),
        ("recent", Timestamp::now().to_string()),
    ] {
        append(
            &sandbox,
            &[gate(
                stamp,
                1,
                "allow",
                json!({"git_branch": "feature", "timestamp": time}),
            )],
        );
        rotate(&sandbox, stamp);
    }
    let receipts_read = || {
        sandbox
            .scout(&["verify-pr", "--base=main", "--json"])
            .ok()
            .json()["receipt_count"]
            .clone()
    };
    assert_eq!(receipts_read(), 1);

    // With no reflog, the branch could be of any age.
    sandbox.git(&["reflog", "expire", "--expire=all", "--all"]);
    assert_eq!(receipts_read(), 2);
}
