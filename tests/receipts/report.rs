//! `report`, on receipts that the real hook wrote.

use scout_testkit::{JOURNAL_FILE, Sandbox};
use serde_json::{Value, json};

use crate::{append, gate, listed};

fn project() -> Sandbox {
    let sandbox = Sandbox::guarded(&json!({
        "allowed_shell_commands": ["make test", "git commit", "git switch", "git push"],
        "blocked_shell_commands": ["sudo"],
        "allowed_file_globs": ["src/**"],
        "protected_file_globs": ["infra/**"],
        "required_checks": ["make test", "make lint"],
        "approval_gates": ["credential"],
    }));
    sandbox.commit("Guard");
    sandbox
}

/// Sends a call, does `work` in its place, and sends its end.
fn call(sandbox: &Sandbox, tool: &str, input: &Value, work: impl FnOnce()) {
    let mut event = sandbox.pre_tool_use(tool, input);
    sandbox.hook(&event).ok();
    work();
    event["hook_event_name"] = "PostToolUse".into();
    event["tool_response"] = json!({});
    sandbox.hook(&event).ok();
}

fn shell(sandbox: &Sandbox, command: &str, work: impl FnOnce()) {
    call(sandbox, "Bash", &json!({"command": command}), work);
}

fn write(sandbox: &Sandbox, path: &str) {
    let input = json!({"file_path": sandbox.path(path), "content": "new"});
    call(sandbox, "Write", &input, || sandbox.write(path, "new"));
}

fn report(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox
        .scout(&[&["report", "--json"], flags].concat())
        .ok()
        .json()
}

/// Some fields of each item in one of the report's lists, as words.
fn items(report: &Value, list: &str, fields: &[&str]) -> Vec<String> {
    let words = |item: &Value| {
        let words = fields
            .iter()
            .map(|field| item[field].to_string().replace('"', ""));
        words.collect::<Vec<_>>().join(" ")
    };
    report[list].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn it_tells_what_the_latest_session_did_and_stores_nothing() {
    let sandbox = project();
    append(
        &sandbox,
        &[gate("old", 1, "deny", json!({"session_id": "earlier"}))],
    );
    write(&sandbox, "src/a");
    shell(&sandbox, "make test", || ());
    write(&sandbox, "infra/b");
    sandbox.file_tool("Write", "infra/refused");
    sandbox.scout(&["allow", "just dev"]).ok();
    sandbox.bash("sudo ls");
    sandbox.bash("sudo ls");
    shell(&sandbox, "cat .env", || ());
    shell(&sandbox, "git commit -m nothing", || ());
    shell(
        &sandbox,
        "git switch -c topic && git commit -am work",
        || {
            sandbox.git(&["switch", "-qc", "topic"]);
            sandbox.commit("work");
        },
    );
    shell(&sandbox, "git push origin topic", || ());

    let journal = sandbox.read(JOURNAL_FILE);
    let facts = report(&sandbox, &[]);
    let commit = format!("{} topic", sandbox.git(&["rev-parse", "HEAD"]));
    assert_eq!(facts["sessions"], json!(["session-1"]));
    assert_eq!(
        items(&facts, "changed", &["path", "protected"]),
        ["infra/b true", "src/a false"]
    );
    assert_eq!(
        items(&facts, "commits", &["commit", "branch"]),
        [commit.as_str()]
    );
    assert_eq!(
        items(&facts, "pushes", &["to", "succeeded"]),
        ["origin/topic true"]
    );
    assert_eq!(
        items(&facts, "asked", &["rule_id", "answer"]),
        [
            "gate.credential approved",
            "path.protected not_run",
            "path.protected approved"
        ]
    );
    assert_eq!(
        items(&facts, "denied", &["call", "count"]),
        ["Bash: sudo ls 2"]
    );
    assert_eq!(
        items(&facts, "secrets", &["file", "outcome"]),
        [".env approved"]
    );
    assert_eq!(
        items(&facts, "checks", &["command", "result"]),
        ["make test passed_before_changes", "make lint not_passed"]
    );
    assert_eq!(facts["by_people"], json!(["frontier-scout allow just dev"]));
    sandbox
        .scout(&["report"])
        .ok()
        .says("unsigned observation")
        .says("approved: Bash: cat .env");

    let of_topic = report(&sandbox, &["--branch", "topic"]);
    assert_eq!(items(&of_topic, "commits", &["commit", "branch"]), [commit]);
    assert_eq!(of_topic["denied"], json!([]));
    assert_eq!(report(&sandbox, &["--session", "earlier"])["calls"], 1);
    assert_eq!(
        report(&sandbox, &["--since", "1h"])["calls"],
        facts["calls"]
    );
    sandbox
        .scout(&["report", "--session", "none"])
        .exits(1)
        .says("--by session");
    assert_eq!(sandbox.read(JOURNAL_FILE), journal);
}

#[test]
fn a_call_that_ran_with_no_prompt_or_against_a_denial_is_not_called_approved() {
    let sandbox = Sandbox::guarded(&json!({"mode": "observe", "blocked_shell_commands": ["sudo"]}));
    write(&sandbox, "notes");
    shell(&sandbox, "sudo ls", || ());
    let facts = report(&sandbox, &[]);
    assert_eq!(items(&facts, "asked", &["answer"]), ["ran_anyway"]);
    assert_eq!(items(&facts, "denied", &["answer"]), ["ran_anyway"]);
}

#[test]
fn it_names_lost_work_until_that_is_back_and_a_secret_without_its_value() {
    let sandbox = project();
    let value = "q7Lm2Xv9Rt4Kp8Zw";
    sandbox.write(".git/info/exclude", ".env");
    sandbox.write(".env", format!("API_KEY={value}\n"));
    sandbox.write("src/draft", "a day's work");
    shell(&sandbox, "rm src/draft", || {
        std::fs::remove_file(sandbox.path("src/draft")).unwrap()
    });
    let mut event = sandbox.pre_tool_use("Bash", &json!({"command": "make test"}));
    sandbox.hook(&event).ok();
    event["hook_event_name"] = "PostToolUseFailure".into();
    event["error"] = format!("Exit code 2\n{value}").into();
    sandbox.hook(&event).ok();

    for flags in [&[][..], &["--from", ".frontier-scout/receipts"]] {
        let facts = report(&sandbox, flags);
        assert_eq!(items(&facts, "lost", &["files"]), ["[src/draft]"]);
        assert_eq!(
            items(&facts, "secrets", &["name", "file", "outcome"]),
            ["API_KEY .env exposed"]
        );
        assert!(!facts.to_string().contains(value));
    }
    sandbox.scout(&["undo", "--yes", "src/draft"]).ok();
    assert_eq!(report(&sandbox, &[])["lost"], json!([]));
    assert_eq!(
        listed(&sandbox, &[])[0]["task_summary"],
        "frontier-scout undo src/draft"
    );
}

#[test]
fn in_markdown_a_users_text_stays_text() {
    let sandbox = Sandbox::new();
    let text = "a`` @ana <img> \n# Fixes #1\nScope: **\x1b[2J";
    let fields = json!({"task_summary": text, "session_id": "`x`", "git_branch": "[a](b)"});
    append(&sandbox, &[gate("a", 1, "deny", fields)]);
    let page = sandbox.scout(&["report", "--markdown"]).ok().stdout;
    for line in [
        r"- ``` a`` @ana <img> \n# Fixes #1\nScope: **\x1b[2J ``` (`rule`)",
        "- Session: `` `x` ``",
        "- Branch: `[a](b)`",
    ] {
        assert!(page.lines().any(|it| it == line), "no {line} in\n{page}");
    }
}

#[test]
fn it_reads_a_fleets_receipts_and_cuts_long_lists_only_on_the_page() {
    let sandbox = Sandbox::new();
    let receipts = (0..40).map(|number| gate(&format!("r{number}"), 1, "deny", json!({})));
    let lines: Vec<_> = receipts.map(|receipt| receipt.to_string()).collect();
    sandbox.write("../fleet/a.jsonl", lines.join("\n"));
    assert_eq!(
        items(&report(&sandbox, &["--from", "../fleet"]), "denied", &[]).len(),
        40
    );
    sandbox
        .scout(&["report", "--from", "../fleet"])
        .ok()
        .says("and 25 more");
    sandbox.scout(&["report"]).ok().says("No receipt matches");
}

#[test]
fn a_persons_own_commands_leave_receipts_that_count_as_no_call() {
    let sandbox = project();
    let commands: [&[&str]; 4] = [
        &["allow", "a"],
        &["allow", "--remove", "a"],
        &["scope", "src/"],
        &["scope", "--clear"],
    ];
    for arguments in commands {
        sandbox.scout(arguments).ok();
    }
    sandbox.scout(&["allow", "--list"]).ok();
    let receipts = listed(&sandbox, &[]);
    assert_eq!(receipts.len(), commands.len());
    assert!(receipts.iter().all(|it| it["kind"] == "user-command"));
    assert_eq!(
        sandbox.scout(&["receipts", "stats", "--json"]).ok().json()["calls"],
        0
    );
}

#[test]
fn a_call_is_filed_under_the_branch_that_it_works_on() {
    let sandbox = project();
    let branch_of_last = || sandbox.receipts().pop().unwrap()["git_branch"].clone();
    sandbox.git(&["worktree", "add", "-qb", "other", "../linked"]);
    for command in [
        "cd ../linked && git commit -m a",
        "git -C ../linked commit -m a",
    ] {
        shell(&sandbox, command, || assert_eq!(branch_of_last(), "other"));
        assert_eq!(branch_of_last(), "other");
    }

    sandbox.commit("More");
    sandbox.git(&[
        "-c",
        "sequence.editor=echo break >",
        "rebase",
        "-qi",
        "HEAD^",
    ]);
    assert_eq!(sandbox.git(&["branch", "--show-current"]), "");
    sandbox.bash("ls");
    assert_eq!(branch_of_last(), "main");
}
