use std::fs;

use scout_testkit::{JOURNAL_FILE, Sandbox};
use serde_json::json;

use crate::{append, gate, ids, old_style, rotate};

#[test]
fn only_receipts_older_than_the_age_go() {
    let sandbox = Sandbox::new();
    let now = json!({"timestamp": jiff::Timestamp::now()});
    let long_ago = json!({"timestamp": "2001-01-01T00:00:00+00:00"});
    append(&sandbox, &[gate("a", 1, "allow", long_ago.clone())]);
    rotate(&sandbox, "1");
    let of_a_later_release = gate("d", 1, "defer", now.clone());
    append(
        &sandbox,
        &[
            gate("b", 1, "allow", long_ago),
            gate("c", 1, "allow", now),
            of_a_later_release,
        ],
    );

    sandbox
        .scout(&["receipts", "prune", "--older-than", "30d", "--dry-run"])
        .ok()
        .says("Would delete 2 receipts");
    assert_eq!(ids(&sandbox, &[]), ["c", "b", "a"]);
    sandbox
        .scout(&["receipts", "prune", "--older-than", "30d"])
        .ok()
        .says("Deleted 2 receipts");
    assert_eq!(
        sandbox
            .receipts()
            .iter()
            .map(|it| it["receipt_id"].clone())
            .collect::<Vec<_>>(),
        ["c", "d"]
    );
    assert_eq!(
        fs::read_dir(sandbox.path(JOURNAL_FILE).parent().unwrap())
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn old_style_receipts_go_too_and_other_files_stay() {
    let sandbox = Sandbox::new();
    old_style(&sandbox, 1, "pre", "Bash");
    let kept = old_style(&sandbox, 3, "pre", "Bash");
    sandbox.write(".frontier-scout/receipts/notes.json", "{}");
    sandbox
        .scout(&["receipts", "prune", "--older-than", "2026-01-02"])
        .ok()
        .says("Deleted 1 receipt ");
    assert_eq!(ids(&sandbox, &[]), [kept]);
    assert_eq!(sandbox.read(".frontier-scout/receipts/notes.json"), "{}");
}

#[test]
fn an_age_without_a_unit_or_in_the_future_is_refused() {
    for age in ["--older-than=30", "--older-than=-30d"] {
        Sandbox::new()
            .scout(&["receipts", "prune", age])
            .exits(2)
            .says("write an age such as");
    }
}
