use scout_testkit::{POLICY_FILE, run};
use serde_json::json;

use crate::{policy, with_history};

const HISTORY: [&str; 3] = ["frob check", "frob check", "Write docs/a.md"];

#[test]
fn the_layout_survives_and_the_policy_is_recompiled() {
    let sandbox = with_history(&HISTORY);
    let text = |commands, globs| {
        format!(
            "\u{feff}{{\r\n\t\"policy_notes\" : \"caf\\u00e9\",\r\n\r\n\t\"allowed_shell_commands\": [{commands}],\r\n\t\"allowed_file_globs\": [\r\n\t\t\"src/**\"{globs}\r\n\t]\r\n}}"
        )
    };
    sandbox.write(POLICY_FILE, text(r#""a", "b""#, ""));
    sandbox
        .scout(&["replay", "--apply", "--yes"])
        .ok()
        .says("Added 2 rules");
    assert_eq!(
        sandbox.read(POLICY_FILE),
        text(r#""a", "b", "frob check""#, ",\r\n\t\t\"docs/a.md\"")
    );
    sandbox.scout(&["compile", "--check"]).ok();
}

#[test]
fn each_rule_is_asked_about_and_silence_is_no() {
    let sandbox = with_history(&HISTORY);
    let answering = |answers| {
        run(
            sandbox
                .command("frontier-scout")
                .args(["replay", "--apply"]),
            answers,
        )
        .ok()
    };
    answering("").says("No rule was added");
    assert_eq!(sandbox.read_json(POLICY_FILE), policy());

    answering("n\ny\n").says("Add `frob check` to allowed_shell_commands, to save 2 prompts?");
    let mut expected = policy();
    expected["allowed_file_globs"] = json!(["src/**", "docs/a.md"]);
    assert_eq!(sandbox.read_json(POLICY_FILE), expected);
}

#[test]
fn a_rule_that_breaks_the_policys_examples_changes_nothing() {
    let sandbox = with_history(&HISTORY);
    let policy = json!({"examples": {"ask": ["frob check"]}});
    sandbox.write_policy(&policy);
    sandbox
        .scout(&["replay", "--apply", "--yes"])
        .exits(1)
        .says("no rule was added");
    assert_eq!(sandbox.read_json(POLICY_FILE), policy);
}

#[test]
fn a_draft_is_amended_but_not_compiled() {
    let sandbox = with_history(&HISTORY);
    sandbox.write("draft.json", "{}");
    sandbox
        .scout(&["replay", "--policy", "draft.json", "--apply", "--yes"])
        .ok();
    assert_eq!(
        sandbox.read_json("draft.json")["allowed_shell_commands"],
        json!(["frob check"])
    );
    assert_eq!(sandbox.read_json(POLICY_FILE), policy());
    assert!(!sandbox.path("policy.lock.json").exists());
}
