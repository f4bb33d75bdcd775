//! Losses of which there can be no copy.

use super::*;

#[test]
fn a_file_that_is_too_big_asks_before_it_is_destroyed() {
    let sandbox = project();
    let big = fs::File::create(sandbox.path("data/big")).unwrap();
    big.set_len(100_000_001).unwrap();
    for command in [
        "rm data/big",
        "echo > data/big",
        "cp src/clean data/big",
        "rm -r data",
    ] {
        let reason = asks(&sandbox, command);
        assert!(
            reason.contains("`data/big` cannot be undone") && reason.contains("100 MB"),
            "{reason}"
        );
    }
    files::symlink("big", sandbox.path("data/link")).unwrap();
    for command in [
        "echo >> data/big",
        "mv data/big data/moved",
        "touch data/big",
        "rm data/link",
    ] {
        assert_eq!(decision(&sandbox, command), "allow", "{command}");
    }
}

#[test]
fn with_undo_off_nothing_is_stored_and_losses_ask() {
    let sandbox = project_with(&json!({"undo": false}));
    for command in ["rm src/draft", "rm data/dev.db", "echo > src/edited"] {
        assert!(
            asks(&sandbox, command).contains("turns `undo` off"),
            "{command}"
        );
    }
    for command in [
        "rm src/clean",
        "echo > src/new",
        "echo >> src/edited",
        "sh tool.sh",
    ] {
        assert_eq!(decision(&sandbox, command), "allow", "{command}");
    }
    assert!(!sandbox.state().join("undo").exists());
}

#[test]
fn a_copy_that_fails_asks_and_says_why() {
    let sandbox = project();
    runs(&sandbox, "touch src/clean");
    let copies = store(&sandbox).join("copies");
    fs::remove_dir_all(&copies).unwrap();
    fs::write(&copies, "").unwrap();
    assert!(asks(&sandbox, "rm src/draft").contains("the copy failed"));
    assert_eq!(decision(&sandbox, "rm src/clean"), "allow");
    let answer = sandbox.bash("sh tool.sh").ok();
    assert!(
        user_message(&answer).contains("could not save copies"),
        "{}",
        answer.stdout
    );
}

#[test]
fn a_copy_that_runs_out_of_room_leaves_nothing_behind() {
    let sandbox = project();
    sandbox.scout(&["daemon", "stop"]).ok();
    sandbox.write("data/dev.db", vec![b'x'; 4 << 20]);
    let event = bash_event(&sandbox, "rm data/dev.db").to_string();
    let line = "trap '' XFSZ; ulimit -f 1024; exec frontier-scout-hook";
    let answer = crate::through_shell(&sandbox, line, event);
    assert!(
        reason(&answer).contains("the copy failed"),
        "{}",
        answer.stdout
    );
    assert!(tree(&store(&sandbox).join("copies")).is_empty());
}

#[test]
fn a_torn_log_line_or_copy_harms_no_other() {
    let sandbox = project();
    runs(&sandbox, "rm src/draft");
    let store = store(&sandbox);
    let log = fs::read_to_string(store.join("log.jsonl")).unwrap();
    fs::write(store.join("log.jsonl"), log + r#"{"call":{"id":"#).unwrap();
    fs::write(tree(&store.join("copies")).keys().next().unwrap(), "the us").unwrap();
    runs(&sandbox, "rm data/dev.db");
    let refused = sandbox.scout(&["undo", "--yes", "src/draft", "data/dev.db"]);
    assert!(
        refused.stderr.contains("src/draft: its copy is damaged"),
        "{}",
        refused.stderr
    );
    assert!(!sandbox.path("src/draft").exists() && sandbox.path("data/dev.db").exists());
}
