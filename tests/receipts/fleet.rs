//! Questions about many clones and people: what receipts record for them, `--from` and `--by`.

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use crate::{gate, guarded, ids, old_style};

const SETTINGS: &str = ".claude/settings.json";

/// A clone in which someone starts a session and writes a protected, an out-of-scope and an allowed
/// file.
fn clone_at_work(remote: &str, email: &str) -> Sandbox {
    let sandbox = guarded();
    sandbox.git(&["remote", "add", "origin", remote]);
    sandbox.git(&["config", "--global", "user.email", email]);
    sandbox.hook(&sandbox.event("SessionStart", &json!({})));
    for path in [SETTINGS, "notes", "src/a"] {
        sandbox.file_tool("Write", path);
    }
    sandbox
}

fn outside_any_repository(sandbox: &Sandbox, args: &[&str]) -> Ran {
    run(
        sandbox
            .command("frontier-scout")
            .current_dir(&sandbox.home)
            .arg("receipts")
            .args(args),
        "",
    )
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].clone())
        .collect()
}

#[test]
fn a_receipt_names_the_project_the_person_and_each_written_files_class() {
    let sandbox = clone_at_work(
        "https://ana:hunter2@example.com/acme/app.git",
        "ana@example.com",
    );
    sandbox.git(&["config", "user.name", "Ana"]);
    sandbox.bash("touch src/b notes .mcp.json");
    let receipts = sandbox.receipts();
    assert_eq!(receipts[0]["kind"], "session-start");
    for receipt in &receipts {
        assert_eq!(
            [&receipt["remote"], &receipt["git_email"]],
            ["example.com/acme/app", "ana@example.com"]
        );
        assert!(!receipt.to_string().contains("hunter2"));
    }
    let last = receipts.last().unwrap();
    assert_eq!(last["git_name"], "Ana");
    assert_eq!(
        [&last["files_protected"], &last["files_out_of_scope"]],
        [&json!([".mcp.json"]), &json!(["notes"])]
    );
    assert_eq!(ids(&sandbox, &["--writes"]).len(), 4);
    assert_eq!(ids(&sandbox, &["--protected"]).len(), 2);
    assert_eq!(
        ids(&sandbox, &["--rule=path.out_*"]),
        [receipts[2]["receipt_id"].as_str().unwrap()]
    );
}

#[test]
fn clones_of_one_project_count_as_one_and_a_copied_receipt_counts_once() {
    let ana = clone_at_work("git@example.com:Acme/app.git", "ana@example.com");
    let ben = clone_at_work("https://example.com/acme/app", "ben@example.com");
    ana.write(
        "../mirror/deep/receipts.jsonl",
        ana.read(scout_testkit::JOURNAL_FILE),
    );
    ana.write("data.jsonl", "no receipt\n");
    let stats = |by| {
        let ran = outside_any_repository(
            &ana,
            &[
                "stats",
                "--json",
                "--by",
                by,
                "--from",
                ".",
                ben.repo.to_str().unwrap(),
            ],
        );
        ran.ok().json()
    };
    let by_repo = stats("repo");
    assert_eq!(
        column(&by_repo["groups"], "key"),
        json!(["example.com/acme/app"])
    );
    assert_eq!(
        [
            &by_repo["calls"],
            &by_repo["sessions"],
            &by_repo["unreadable"]
        ],
        [6, 2, 0]
    );
    let touched =
        json!([{"count": 2, "written": 0, "repo": "example.com/acme/app", "path": SETTINGS}]);
    assert_eq!(by_repo["protected_files"], touched);
    assert_eq!(
        column(&stats("user")["groups"], "key"),
        json!(["ana@example.com", "ben@example.com"])
    );
    assert_eq!(column(&stats("agent")["groups"], "key"), json!(["claude"]));
    assert_eq!(column(&stats("rule")["groups"], "calls"), json!([2, 2, 2]));

    outside_any_repository(&ana, &["list", "--protected", "--from=mirror"])
        .ok()
        .says("example.com/acme/app  ana@example.com");
    outside_any_repository(&ana, &["stats", "--repo=mirror/deep"])
        .ok()
        .says("3 calls");
}

#[test]
fn files_are_interleaved_by_time_whichever_release_wrote_them() {
    let sandbox = Sandbox::new();
    let line = |id, day| format!("{}\r\n", gate(id, day, "allow", json!({})));
    sandbox.write("../one.jsonl", line("a", 1) + &line("d", 4));
    sandbox.write("../two.json", line("b", 2) + "torn\n" + &line("e", 5));
    let old = old_style(&sandbox, 3, "pre", "Bash: old");
    assert_eq!(
        ids(&sandbox, &["--from", "../one.jsonl", "../two.json", "."]),
        ["e", "d", &old, "b", "a"]
    );
}

#[test]
fn a_named_place_with_no_receipts_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("../logs/syslog.jsonl", "Jan 2 host tag: {}\n");
    for (place, cause) in [
        ("nowhere", "cannot read `nowhere`"),
        ("logs", "there is no receipt in"),
    ] {
        outside_any_repository(&sandbox, &["stats", "--from", place])
            .exits(1)
            .says(cause);
    }
}

#[test]
fn a_written_file_outside_the_checkout_is_classed_before_and_after_its_call() {
    let sandbox = guarded();
    let command = "touch ~/.claude/settings.json /srv/notes /dev/null";
    let call =
        json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_1"});
    for name in ["PreToolUse", "PostToolUse"] {
        sandbox.hook(&sandbox.event(name, &call));
    }
    let receipts = Value::from(sandbox.receipts());
    let settings = sandbox.home.join(SETTINGS);
    assert_eq!(
        column(&receipts, "files_protected"),
        json!([[settings], [settings]])
    );
    assert_eq!(
        column(&receipts, "files_out_of_scope"),
        json!([["/srv/notes"], ["/srv/notes"]])
    );
}

#[test]
fn a_receipt_says_when_git_could_not_name_the_person() {
    let sandbox = guarded();
    std::fs::write(sandbox.home.join(".gitconfig"), "[broken").unwrap();
    assert_eq!(sandbox.bash("ls").decision(), "allow");
    let warnings = &sandbox.receipts()[0]["warnings"];
    assert!(warnings.to_string().contains("git user are not known"));
}

#[test]
fn git_is_asked_once_in_a_session_even_with_no_daemon() {
    let sandbox = guarded();
    for (email, id) in [("first@example.com", "1"), ("second@example.com", "2")] {
        // The user's own configuration is not watched, so a second look would show.
        sandbox.git(&["config", "--global", "user.email", email]);
        let mut hook = sandbox.command("frontier-scout-hook");
        hook.env("FRONTIER_SCOUT_SOCKET_DIR", "/dev/null/none");
        let event = sandbox.pre_tool_use("Bash", &json!({"command": format!("echo {id}")}));
        run(&mut hook, event.to_string()).ok();
    }
    let emails = column(&sandbox.receipts().into(), "git_email");
    assert_eq!(emails, json!(["first@example.com", "first@example.com"]));
}
