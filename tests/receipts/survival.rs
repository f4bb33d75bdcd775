//! The journal's records outlive `git clean`, and deleting them on purpose frees their space.

use std::fs;

use scout_testkit::{JOURNAL_FILE, Sandbox};

use crate::{append, gate, guarded, ids, old_style, rotate};
use serde_json::json;

fn spare_text(sandbox: &Sandbox) -> String {
    let files = fs::read_dir(sandbox.path(".git/frontier-scout-journal")).unwrap();
    files
        .map(|file| sandbox.read(file.unwrap().path()))
        .collect()
}

fn clean(sandbox: &Sandbox) {
    sandbox.git(&["clean", "-fdxq"]);
    assert!(!sandbox.path(JOURNAL_FILE).exists());
}

#[test]
fn records_come_back_at_the_next_read_or_call() {
    let sandbox = guarded();
    old_style(&sandbox, 1, "pre", "from an older release");
    append(&sandbox, &[gate("rotated", 2, "allow", json!({}))]);
    rotate(&sandbox, "2026-01-02");
    sandbox.bash("make test").ok();
    let before = ids(&sandbox, &[]);
    assert_eq!(before.len(), 3);

    clean(&sandbox);
    assert_eq!(ids(&sandbox, &[]), before);
    clean(&sandbox);
    sandbox.bash("ls").ok();
    assert_eq!(sandbox.receipts().len(), 2);
    assert_eq!(ids(&sandbox, &[])[1..], before);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn what_was_pruned_or_deleted_is_kept_nowhere() {
    let sandbox = guarded();
    append(&sandbox, &[gate("ancient", 2, "allow", json!({}))]);
    sandbox.bash("make test").ok();
    assert!(spare_text(&sandbox).contains("ancient"));
    sandbox
        .scout(&["receipts", "prune", "--older-than", "1d"])
        .ok();
    assert!(!spare_text(&sandbox).contains("ancient"));
    clean(&sandbox);
    assert_eq!(ids(&sandbox, &[]).len(), 1);

    fs::remove_file(sandbox.path(JOURNAL_FILE)).unwrap();
    sandbox.bash("ls").ok();
    assert_eq!(spare_text(&sandbox), sandbox.read(JOURNAL_FILE));
    assert_eq!(ids(&sandbox, &[]).len(), 1);
}
