//! Who hears of a finding, and how often.

use std::fs;

use serde_json::json;

use super::{NOTHING, paths_in, project, prompt, reported, stop_with};
use crate::user_message;

#[test]
fn what_a_script_wrote_is_reported_once_and_left_as_it_is() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    for file in [
        "src/a",
        "infra/a",
        "stray/new\nname",
        "build/out",
        "infra/__pycache__/a.pyc",
    ] {
        sandbox.write(file, "changed");
    }
    fs::remove_file(sandbox.path("infra/b")).unwrap();
    let ran = stop_with(&sandbox, &json!({}));
    assert_eq!(ran.json()["decision"], "block");
    assert_eq!(paths_in(&ran), ["infra/a", "infra/b", r"stray/new\nname"]);
    assert!(user_message(&ran).contains("infra/a"));
    assert_eq!(sandbox.read("infra/a"), "changed");
    assert!(sandbox.receipts()[0].to_string().contains("infra/b"));

    sandbox.git(&["checkout", "infra/a"]);
    assert_eq!(
        stop_with(&sandbox, &json!({"stop_hook_active": true})).stdout,
        ""
    );
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), NOTHING);
}

#[test]
fn a_second_finding_in_the_same_stop_only_tells_the_user() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.write("infra/a", "changed");
    let ran = stop_with(&sandbox, &json!({"stop_hook_active": true}));
    assert!(ran.json().get("decision").is_none() && user_message(&ran).contains("infra/a"));
}

#[test]
fn only_block_in_enforce_mode_holds_the_agent() {
    for (fields, tells_user) in [
        (json!({"end_of_turn": "warn"}), true),
        (json!({"mode": "observe"}), true),
        (json!({"end_of_turn": "off"}), false),
    ] {
        let sandbox = project(&fields);
        prompt(&sandbox);
        sandbox.write("infra/a", "changed");
        let ran = stop_with(&sandbox, &json!({}));
        assert_eq!(
            (paths_in(&ran).len(), user_message(&ran).contains("infra/a")),
            (0, tells_user),
            "{fields}"
        );
    }
}
