use std::path::Path;

use scout_testkit::run;
use serde_json::json;

use crate::{bash, call, on_file, replay, sandbox, shares, write_transcript};

#[test]
fn calls_are_chosen_by_their_own_directory_wherever_the_file_lies() {
    let sandbox = sandbox();
    sandbox.commit("start");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    let (root, neighbour) = (&sandbox.repo, &sandbox.home.join("app2"));
    let in_scope = |cwd: &Path| on_file(cwd, "Write", "src/lib.rs");
    let nested = json!({"type": "progress", "cwd": root, "data": {"message": in_scope(root)}});
    write_transcript(
        &sandbox,
        "app/one.jsonl",
        &[in_scope(root), nested, in_scope(neighbour)],
    );
    write_transcript(
        &sandbox,
        "app/one/subagents/workflows/run/agent-1.jsonl",
        &[in_scope(root)],
    );
    write_transcript(
        &sandbox,
        "app-src/two.jsonl",
        &[on_file(&root.join("src"), "Write", "../src/lib.rs")],
    );
    write_transcript(
        &sandbox,
        "linked/three.jsonl",
        &[in_scope(&sandbox.home.join("linked"))],
    );
    write_transcript(
        &sandbox,
        "gone/four.jsonl",
        &[in_scope(&root.join(".claude/worktrees/gone"))],
    );
    write_transcript(
        &sandbox,
        "app2/five.jsonl",
        &[in_scope(neighbour).to_string(), "{torn".into()],
    );

    let report = replay(&sandbox, &[]);
    assert_eq!(
        (shares(&report), &report["skipped"]["torn"]),
        ([6, 0, 0], &json!(0))
    );
}

#[test]
fn the_configured_directory_replaces_the_default() {
    let sandbox = sandbox();
    write_transcript(&sandbox, "app/one.jsonl", &[bash(&sandbox.repo, "ls")]);
    sandbox.write(
        "../config/projects/app/two.jsonl",
        bash(&sandbox.repo, "rm -rf src").to_string(),
    );
    let mut command = sandbox.command("frontier-scout");
    let ran = run(
        command
            .args(["replay", "--json"])
            .env("CLAUDE_CONFIG_DIR", sandbox.home.join("config")),
        "",
    );
    assert_eq!(shares(&ran.ok().json()), [0, 0, 1]);
}

#[test]
fn a_named_transcript_from_another_machine_is_judged_as_if_it_were_ours() {
    let sandbox = sandbox();
    let (root, below) = (
        Path::new("/srv/absent/app"),
        Path::new("/srv/absent/app/src"),
    );
    let lines = [
        on_file(root, "Write", "/srv/absent/app/src/a.rs"),
        on_file(below, "Write", "a.rs"),
        bash(root, "cargo test"),
        on_file(root, "Write", "infra/a"),
    ];
    write_transcript(&sandbox, "-srv-absent-app/one.jsonl", &lines);
    assert_eq!(shares(&replay(&sandbox, &[])), [0, 0, 0]);
    assert_eq!(
        shares(&replay(&sandbox, &["../.claude/projects"])),
        [3, 1, 0]
    );
    sandbox
        .scout(&["replay", "missing.jsonl"])
        .exits(1)
        .says("cannot read `missing.jsonl`");
}

#[test]
fn a_call_counts_once_though_a_resumed_session_and_a_receipt_repeat_it() {
    let sandbox = sandbox();
    let line = bash(&sandbox.repo, "ls");
    write_transcript(&sandbox, "app/one.jsonl", &[&line]);
    write_transcript(&sandbox, "app/resumed.jsonl", &[&line]);
    let mut event = sandbox.pre_tool_use("Bash", &json!({"command": "ls"}));
    event["tool_use_id"] = line["message"]["content"][1]["id"].clone();
    sandbox.hook(&event).ok();
    sandbox.bash("rm -rf src");
    assert_eq!(shares(&replay(&sandbox, &[])), [1, 0, 1]);
}

#[test]
fn receipts_replay_to_the_decisions_that_the_hook_made() {
    let sandbox = sandbox();
    let calls = [
        (
            "Bash",
            json!({"command": "cat > src/a.rs <<'EOF'\nfn main() {}\nEOF"}),
        ),
        ("Bash", json!({"command": "frobnicate"})),
        ("Write", json!({"file_path": sandbox.path("infra/a")})),
        ("Grep", json!({"pattern": "x", "glob": "*.pem"})),
        ("Glob", json!({"pattern": "*.rs"})),
        ("ToolSearch", json!({})),
        ("mcp__db__drop", json!({})),
    ];
    let decisions =
        calls.map(|(tool, input)| sandbox.hook(&sandbox.pre_tool_use(tool, &input)).decision());
    assert_eq!(
        decisions,
        ["allow", "ask", "ask", "ask", "allow", "allow", "deny"]
    );
    sandbox.bash(&format!("ls {}", "a ".repeat(3000)));
    let old_style = json!({
        "receipt_id": "old", "kind": "agent-action", "decision": "ask", "repo": sandbox.repo,
        "tool_name": "Bash", "task_summary": r#"Bash: {"command": "rm -fr src"}"#,
    });
    sandbox.write(
        ".frontier-scout/receipts/old-pre.json",
        format!("{old_style:#}"),
    );

    for arguments in [&[][..], &[".frontier-scout/receipts"]] {
        let report = replay(&sandbox, arguments);
        assert_eq!(
            (shares(&report), &report["skipped"]["incomplete"]),
            ([3, 3, 2], &json!(1))
        );
    }
}

#[test]
fn unknown_torn_and_huge_lines_are_counted_and_hide_no_other() {
    let sandbox = sandbox();
    let good = || bash(&sandbox.repo, "ls").to_string();
    let lines = [
        format!("\u{feff}{}\r", good()),
        json!({"type": "user", "message": {"content": "plain text"}}).to_string(),
        json!({"type": "hologram"}).to_string(),
        "42".into(),
        String::new(),
        good().split_at(60).0.into(),
        call(&sandbox.repo, "Write", &json!({"content": "@"}))
            .to_string()
            .replace('@', &"x".repeat(17 << 20)),
        good().replace("\"ls\"", r#""echo \ud800""#),
    ];
    write_transcript(&sandbox, "app/one.jsonl", &lines);
    let report = replay(&sandbox, &[]);
    assert_eq!(shares(&report), [2, 0, 0]);
    assert_eq!(
        report["skipped"],
        json!({"unknown": 2, "torn": 1, "huge": 1, "incomplete": 0})
    );
}
