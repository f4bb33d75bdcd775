//! More dirty files than get a mark each.

use std::fs;

use serde_json::json;

use super::{NOTHING, project, turn_of};

#[test]
fn each_change_among_many_untracked_files_is_reported_by_name() {
    let sandbox = project(&json!({}));
    for file in 0..1500 {
        sandbox.write(format!("data/{file}"), "old");
    }
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    sandbox.write(format!("data/{token}"), "old");
    assert_eq!(turn_of(&sandbox, "true"), NOTHING);
    let lines = "echo new > data/1 && touch -t 200001010000 data/1 && rm data/2 && touch data/new && mv data/3 data/moved";
    assert_eq!(
        turn_of(&sandbox, lines),
        ["data/1", "data/2", "data/3", "data/moved", "data/new"]
    );
    assert_eq!(turn_of(&sandbox, "echo new | tee data/ghp_*").len(), 1);
    for entry in fs::read_dir(sandbox.state().join("turns")).unwrap() {
        assert!(
            !fs::read_to_string(entry.unwrap().path())
                .unwrap()
                .contains(&token)
        );
    }
    assert_eq!(
        turn_of(&sandbox, "git add data && git commit -qm Data"),
        NOTHING
    );
}

#[test]
fn each_change_among_many_modified_or_deleted_files_is_reported_by_name() {
    let sandbox = project(&json!({}));
    for file in 0..1500 {
        sandbox.write(format!("data/{file}"), "old");
        sandbox.write(format!("gone/{file}"), "old");
    }
    sandbox.commit("Data");
    for file in 2..1500 {
        sandbox.write(format!("data/{file}"), "the user's edit");
        fs::remove_file(sandbox.path(format!("gone/{file}"))).unwrap();
    }
    assert_eq!(turn_of(&sandbox, "git add data/9 gone/9"), NOTHING);
    let lines =
        "echo script | tee data/0 data/2 gone/2; rm data/3 gone/0; git checkout data/4 gone/4";
    assert_eq!(
        turn_of(&sandbox, lines),
        [
            "data/0", "data/2", "data/3", "data/4", "gone/0", "gone/2", "gone/4"
        ]
    );
    assert_eq!(turn_of(&sandbox, "git commit -qam All"), NOTHING);
}
