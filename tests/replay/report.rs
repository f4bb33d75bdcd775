use serde_json::json;

use crate::{policy, replay, rows, sandbox, shares, with_history};

#[test]
fn shares_denials_and_ranked_causes_are_shown_and_nothing_is_run() {
    let sandbox = with_history(&[
        "ls",
        "touch src/made",
        "Write infra/a",
        "Write docs/a.md",
        "Write docs/b.md",
        "frobnicate",
        "frobnicate",
        "frobnicate",
        "rm -rf src",
        "rm -rf src",
    ]);
    let before = sandbox.git(&["status", "--porcelain", "--ignored", "-uall"]);
    let report = replay(&sandbox, &[]);
    assert_eq!(shares(&report), [2, 6, 2]);
    assert_eq!(
        rows(&report["denied"], &["count", "rule_id", "example"]),
        ["2 shell.blocked rm -rf src"]
    );
    assert_eq!(
        rows(&report["prompts"], &["count", "rule_id", "subject"]),
        [
            "3 unlisted frobnicate",
            "2 path.out_of_scope docs/",
            "1 path.protected infra/**"
        ]
    );
    sandbox
        .scout(&["replay"])
        .ok()
        .says(&format!("ask      {:30}  60.0%", "█".repeat(18)))
        .says("rm -rf src");
    assert_eq!(
        sandbox.git(&["status", "--porcelain", "--ignored", "-uall"]),
        before
    );
}

#[test]
fn two_policies_show_what_changes() {
    let sandbox = with_history(&["cargo test", "frobnicate", "frobnicate", "ls"]);
    let mut draft = policy();
    draft["allowed_shell_commands"] = json!(["frobnicate"]);
    draft["blocked_shell_commands"] = json!(["cargo"]);
    sandbox.write("draft.json", draft.to_string());
    let changes = |arguments: &[&str]| {
        rows(
            &replay(&sandbox, arguments)["changes"],
            &["count", "from", "to", "example"],
        )
    };

    assert_eq!(
        changes(&["--policy", "draft.json"]),
        ["2 ask allow frobnicate", "1 allow deny cargo test"]
    );
    assert_eq!(
        changes(&[
            "--policy",
            "draft.json",
            "--policy",
            "frontier-scout.policy.json"
        ]),
        ["2 allow ask frobnicate", "1 deny allow cargo test"]
    );
    sandbox
        .scout(&["replay", "--policy", "draft.json"])
        .ok()
        .says("ask -> allow")
        .says("(was 2)");
}

#[test]
fn a_call_left_to_claude_code_is_no_prompt() {
    let sandbox = with_history(&["frobnicate"]);
    sandbox.write_policy(&json!({"unlisted": "native"}));
    let report = replay(&sandbox, &[]);
    assert_eq!(
        (shares(&report), &report["deferred"], &report["suggestions"]),
        ([0; 3], &json!(1), &json!([]))
    );
}

#[test]
fn output_holds_no_secret_no_file_contents_and_no_control_character() {
    let token = format!("ghp_{}", "Z".repeat(36));
    let sandbox = with_history(&[
        &format!("frobnicate {} {token}", "x".repeat(75)),
        &format!("rm -rf {token} '\x1b[2J\u{9b}'"),
        &format!("Write docs/{token}.md"),
        "cat > infra/a <<EOF\nZZ contents\nEOF",
    ]);
    for arguments in [&["replay"][..], &["replay", "--json"]] {
        let shown = sandbox.scout(arguments).ok().says("ghp_REDACTED").stdout;
        assert!(
            !shown.contains("ZZ") && !shown.contains(['\x1b', '\u{9b}']),
            "{shown}"
        );
    }
}

#[test]
fn init_ends_with_a_replay_only_where_there_is_history() {
    let (fresh, used) = (sandbox(), with_history(&["ls", "sudo ls"]));
    fresh.scout(&["replay"]).ok().says("No past tool calls");
    assert!(
        !fresh
            .scout(&["init", "--force"])
            .ok()
            .stdout
            .contains("past tool call")
    );
    used.scout(&["init", "--force"])
        .ok()
        .says("Of 2 past tool calls, this policy would allow 1, ask about 0 and deny 1");
}
