use std::process::Stdio;

use scout_testkit::{Ran, Sandbox};
use serde_json::json;

use crate::{append, append_text, end_of, gate, ids, listed, old_style, rotate};

#[test]
fn a_repository_without_receipts_lists_none_and_gains_no_file() {
    let sandbox = Sandbox::new();
    sandbox
        .scout(&["receipts", "list"])
        .ok()
        .says("No receipts yet");
    assert_eq!(
        sandbox
            .scout(&["agent", "receipts", "list", "--json"])
            .ok()
            .stdout,
        "[]\n"
    );
    assert!(!sandbox.path(".frontier-scout").exists());
}

#[test]
fn rotated_files_and_old_style_receipts_merge_newest_first() {
    let sandbox = Sandbox::new();
    append(
        &sandbox,
        &[
            gate("a", 1, "allow", json!({})),
            gate("b", 3, "allow", json!({})),
        ],
    );
    rotate(&sandbox, "1");
    let old = old_style(&sandbox, 2, "pre", "Bash");
    append_text(&sandbox, "{\"receipt_id\":\"torn\n\n");
    append(&sandbox, &[gate("c", 4, "allow", json!({}))]);
    sandbox.write(".frontier-scout/receipts/array.json", r#"["id"]"#);
    sandbox.write(".frontier-scout/receipts/nested.json", "[".repeat(200_000));

    assert_eq!(ids(&sandbox, &[]), ["c", "b", &old, "a"]);
    assert_eq!(ids(&sandbox, &["--limit", "2"]), ["c", "b"]);
    let ran = sandbox
        .scout(&["receipts", "list", "--json"])
        .says("skipped 3 unreadable records");
    assert_eq!(ran.stdout, format!("{:#}\n", ran.json()));
}

#[test]
fn filters_narrow_the_list() {
    let sandbox = Sandbox::new();
    let write = json!({"tool_name": "Write", "files_considered": ["infra/[id].tf"], "git_branch": "fix", "repo": "/r"});
    append(
        &sandbox,
        &[
            gate(
                "a",
                1,
                "allow",
                json!({"files_read": ["infrastructure.md"], "session_id": "one"}),
            ),
            gate("b", 2, "ask", write),
            end_of("b", 2, "ran"),
            gate(
                "c",
                3,
                "deny",
                json!({"tool_name": "mcp__db__drop", "session_id": "two"}),
            ),
        ],
    );
    for (flags, expected) in [
        ("--decision allow", "a"),
        ("--decision ask,deny", "c b"),
        ("--tool Write", "b"),
        ("--tool mcp__*", "c"),
        ("--path ./infra/", "b"),
        ("--path infra/[id].tf", "b"),
        ("--path /r/infra", "b"),
        ("--path *.md", "a"),
        ("--branch fix", "b"),
        ("--session one", "a"),
        ("--session-id two --decision ask", ""),
        ("--since 2026-01-03", "c"),
        ("--until 2026-01-02T13:00:00+01:00", "a"),
        ("--since 1s", ""),
    ] {
        assert_eq!(
            ids(&sandbox, &flags.split(' ').collect::<Vec<_>>()).join(" "),
            expected,
            "{flags}"
        );
    }
    sandbox
        .scout(&["receipts", "list", "--since", "yesterdayish"])
        .exits(2)
        .says("such as 90m");
}

#[test]
fn an_asked_call_shows_whether_it_then_ran() {
    let sandbox = Sandbox::new();
    old_style(&sandbox, 1, "pre", "Bash: refused");
    old_style(&sandbox, 2, "pre", "Bash: approved");
    old_style(&sandbox, 2, "post", "Bash: approved");
    append(
        &sandbox,
        &[
            gate("a", 3, "ask", json!({})),
            gate("b", 3, "ask", json!({})),
        ],
    );
    rotate(&sandbox, "1");
    append(&sandbox, &[end_of("a", 4, "failed")]);

    let asked = listed(&sandbox, &["--decision", "ask"]);
    assert_eq!(
        asked
            .iter()
            .map(|it| it["ran"].as_bool().unwrap())
            .collect::<Vec<_>>(),
        [false, true, true, false]
    );
    sandbox
        .scout(&["receipts", "list"])
        .says("a  ask, failed")
        .says("b  ask, not run");
}

#[test]
fn show_finds_every_listed_id_and_nothing_outside_the_journal() {
    let sandbox = Sandbox::new();
    let old = old_style(&sandbox, 1, "pre", "Bash");
    append(&sandbox, &[gate("a", 2, "deny", json!({}))]);
    sandbox.write(
        "outside.json",
        gate("outside", 2, "deny", json!({})).to_string(),
    );

    sandbox
        .scout(&["receipts", "show", "a"])
        .ok()
        .says("rule: because of a");
    for name in [old.clone(), format!("{old}-pre"), format!("{old}-pre.json")] {
        assert_eq!(
            sandbox
                .scout(&["agent", "receipts", "show", &name, "--json"])
                .ok()
                .json()["receipt_id"],
            old
        );
    }
    assert!(
        sandbox
            .scout(&["receipts", "show", "../../outside"])
            .exits(1)
            .stdout
            .starts_with("Receipt not found")
    );
}

#[test]
fn no_secret_or_control_character_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    let hostile = "DB_PASSWORD=hunter2 \x1b]0;title\x07 \u{9b}2J \u{202e} \x7f \r";
    let reasons = json!([{"rule_id": hostile, "message": hostile}]);
    let fields = json!({"task_summary": hostile, "reasons": reasons, "files_considered": [hostile], "host": "\x1b[2J"});
    append(&sandbox, &[gate("a", 1, "deny", fields)]);
    for command in [
        "list",
        "list --json",
        "show a",
        "show a --json",
        "stats",
        "stats --json",
    ] {
        let words: Vec<_> = ["receipts"].into_iter().chain(command.split(' ')).collect();
        let shown = sandbox
            .scout(&words)
            .ok()
            .says("DB_PASSWORD=REDACTED")
            .stdout;
        assert!(!shown.contains("hunter2") && shown.is_ascii(), "{shown}");
        assert!(
            !shown.contains(|it: char| it.is_control() && it != '\n'),
            "{shown:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_list_quietly() {
    let sandbox = Sandbox::new();
    append(&sandbox, &vec![gate("a", 1, "allow", json!({})); 5000]);
    let mut command = sandbox.command("frontier-scout");
    let mut child = command
        .args(["receipts", "list"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).ok().stderr, "");
}

#[test]
fn a_row_shows_the_agent_and_a_start_of_the_session_that_filters_accept() {
    let sandbox = Sandbox::new();
    let of = |session: &str| json!({"agent": "codex", "session_id": session});
    let sessions = [
        "0199a213-81c0-7800-8aa1",
        "0199a213-99aa-7800-8aa1",
        "session-1",
        "session-10",
    ];
    append(&sandbox, &sessions.map(|it| gate(it, 1, "allow", of(it))));
    sandbox
        .scout(&["receipts", "list"])
        .ok()
        .says("codex 0199a213-81c0 ");
    assert_eq!(
        ids(&sandbox, &["--session", "0199a213-81c0"]),
        [sessions[0]]
    );
    assert_eq!(ids(&sandbox, &["--session", "session-1"]), ["session-1"]);
    let stats = sandbox.scout(&["receipts", "stats", "--by", "session", "--json"]);
    assert_eq!(stats.ok().json()["groups"][0]["key"], sessions[0]);
}

#[test]
fn since_finds_a_recent_receipt_behind_old_ones_that_a_collector_got_late() {
    let sandbox = Sandbox::new();
    let late = format!("{}\n", gate("late", 1, "allow", json!({}))).repeat(11_000);
    let recent = gate("recent", 9, "allow", json!({}));
    sandbox.write("../all.jsonl", format!("{recent}\n{late}"));
    assert_eq!(
        ids(
            &sandbox,
            &["--from", "../all.jsonl", "--since", "2026-01-05"]
        ),
        ["recent"]
    );
}
