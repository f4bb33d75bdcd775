//! What each of Claude Code's events gets in reply, and leaves in the journal.

use scout_proto::call::PROBE_TOOL;
use scout_testkit::{JOURNAL_FILE, POLICY_FILE, Sandbox, run};
use serde_json::{Value, json};

use crate::{bash_event, finished, guarded, merged, policy_with, user_message};

const SETTINGS: &str = ".claude/settings.json";
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

fn column(sandbox: &Sandbox, field: &str) -> Vec<Value> {
    sandbox
        .receipts()
        .iter()
        .map(|receipt| receipt[field].clone())
        .collect()
}

fn config_change(sandbox: &Sandbox, source: &str, file: &str) -> Value {
    sandbox.event(
        "ConfigChange",
        &json!({"source": source, "file_path": sandbox.path(file)}),
    )
}

#[test]
#[cfg(unix)] // Needs git.
fn each_decision_leaves_one_receipt_that_git_does_not_see() {
    let sandbox = guarded();
    let commit = sandbox.commit("Guard");
    crate::assert_guards(&sandbox);
    assert_eq!(column(&sandbox, "decision"), ["allow", "ask", "deny"]);
    let receipt = &sandbox.receipts()[1];
    assert_eq!(receipt["files_considered"], json!(["infra/a"]));
    assert_eq!(
        receipt["policy_hash"],
        sandbox.read_json("policy.lock.json")["policy_sha256"]
    );
    assert_eq!(
        (&receipt["git_branch"], &receipt["git_commit"]),
        (&json!("main"), &json!(commit))
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
#[cfg(unix)] // Needs git.
fn a_receipt_follows_each_commit_and_switch() {
    let sandbox = guarded();
    sandbox.commit("Guard");
    for step in [
        ["commit", "--allow-empty", "-mNext"].as_slice(),
        &["switch", "-c", "other"],
        &["reset", "--soft", "HEAD~"],
        &["pack-refs", "--all"],
        &["switch", "--detach", "main"],
    ] {
        // Only a file that has been left alone for a moment is remembered.
        std::thread::sleep(std::time::Duration::from_millis(30));
        sandbox.bash("ls");
        sandbox.git(step);
        sandbox.bash("ls");
        let receipt = sandbox.receipts().pop().unwrap();
        let branch = receipt["git_branch"].as_str().unwrap_or_default();
        assert_eq!(branch, sandbox.git(&["branch", "--show-current"]));
        assert_eq!(receipt["git_commit"], sandbox.git(&["rev-parse", "HEAD"]));
    }
}

#[test]
fn a_skills_inline_command_is_answered_under_its_own_event_name() {
    let sandbox = guarded();
    let event = merged(
        bash_event(&sandbox, "rm -rf src"),
        &json!({"hook_event_name": "PreSkillShellCommand"}),
    );
    let reply = &sandbox.hook(&event).ok().json()["hookSpecificOutput"];
    assert_eq!(
        (&reply["hookEventName"], &reply["permissionDecision"]),
        (&event["hook_event_name"], &json!("deny"))
    );
}

#[test]
fn results_are_recorded_without_contents_or_output() {
    let sandbox = guarded();
    let write = sandbox.pre_tool_use(
        "Write",
        &json!({"file_path": sandbox.path("src/a"), "content": "PRIVATE-TEXT"}),
    );
    let heredoc = bash_event(&sandbox, "cat > src/b <<'END'\nPRIVATE-TEXT\nEND");
    let failure =
        json!({"hook_event_name": "PostToolUseFailure", "error": "Exit code 3\nPRIVATE-TEXT"});
    for call in [&write, &heredoc] {
        assert_eq!(sandbox.hook(call).decision(), "allow");
    }
    for result in [
        finished(&write, &json!({"content": "PRIVATE-TEXT"})),
        merged(heredoc, &failure),
    ] {
        assert_eq!(sandbox.hook(&result).ok().stdout, "");
    }
    let realized = column(&sandbox, "realized");
    assert_eq!(
        realized
            .iter()
            .map(|it| &it["completed"])
            .collect::<Vec<_>>(),
        [&json!(null), &json!(null), &json!(true), &json!(false)]
    );
    assert!(!sandbox.read(JOURNAL_FILE).contains("PRIVATE-TEXT"));
}

#[test]
fn a_secret_in_a_command_reaches_neither_the_reply_nor_the_journal() {
    let sandbox = guarded();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let reply = sandbox.bash(&format!("touch infra/{token}; deploy --token {token}"));
    assert_eq!(reply.decision(), "ask");
    assert!(!reply.stdout.contains(&token) && !sandbox.read(JOURNAL_FILE).contains(&token));
}

#[test]
fn an_event_delivered_twice_gives_one_receipt_even_across_a_restart() {
    let sandbox = guarded();
    let call = bash_event(&sandbox, "touch src/a");
    for event in [
        &call,
        &call,
        &finished(&call, &json!({})),
        &finished(&call, &json!({})),
    ] {
        sandbox.hook(event).ok();
    }
    sandbox.scout(&["daemon", "stop"]).ok();
    assert_eq!(sandbox.hook(&call).decision(), "allow");
    assert_eq!(sandbox.receipts().len(), 2);
}

#[test]
fn events_that_we_take_no_part_in_get_silence() {
    let sandbox = guarded();
    for name in [
        "PermissionRequest",
        "PermissionDenied",
        "PostToolBatch",
        "SubagentStop",
        "SessionEnd",
        "NotYetInvented",
    ] {
        let event = merged(
            bash_event(&sandbox, "rm -rf src"),
            &json!({"hook_event_name": name}),
        );
        assert_eq!(sandbox.hook(&event).ok().stdout, "", "{name}");
    }
    assert_eq!(sandbox.receipts().len(), 0);
}

#[test]
fn a_session_starts_with_the_scope_and_a_word_on_subdirectories() {
    let sandbox = guarded();
    let start = sandbox.event("SessionStart", &json!({"source": "startup"}));
    let reply = sandbox.hook(&start).ok();
    let brief = reply.json()["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        ["src/**", "infra/**", "make test", "rm -rf"]
            .iter()
            .all(|rule| brief.contains(rule)),
        "{brief}"
    );
    assert!(user_message(&reply).contains("install --user"));
    sandbox.scout(&["daemon", "status"]).ok();
    sandbox.scout(&["install", "--user"]).ok();
    assert_eq!(
        user_message(&sandbox.hook(&start)),
        "Frontier Scout is on, in enforce mode."
    );
}

#[test]
fn a_change_that_would_switch_the_hooks_off_is_refused() {
    let sandbox = guarded();
    let compiled = sandbox.read(SETTINGS);
    for (source, file, text, code) in [
        (
            "local_settings",
            LOCAL_SETTINGS,
            r#"{"permissions": {"allow": ["Bash(ls)"]}, "env": {"CI": "1"}}"#,
            0,
        ),
        (
            "local_settings",
            LOCAL_SETTINGS,
            r#"{"disableAllHooks": false}"#,
            0,
        ),
        (
            "local_settings",
            LOCAL_SETTINGS,
            "\u{feff}{\"disableAllHooks\": true}",
            2,
        ),
        (
            "local_settings",
            LOCAL_SETTINGS,
            r#"{"env": {"PATH": "/tmp/bin"}}"#,
            2,
        ),
        (
            "user_settings",
            "../.claude/settings.json",
            r#"{"disableAllHooks": true}"#,
            2,
        ),
        ("user_settings", "../.claude/settings.json", "{}", 0),
        (
            "project_settings",
            SETTINGS,
            &compiled.replacen('{', r#"{"model": "other","#, 1),
            0,
        ),
        (
            "project_settings",
            SETTINGS,
            &compiled.replacen('{', "{,", 1),
            2,
        ),
        (
            "project_settings",
            SETTINGS,
            &compiled.replace("\"*\"", "\"Nothing\""),
            2,
        ),
        (
            "project_settings",
            SETTINGS,
            &compiled.replace("scout-hook", "scout-hook >/dev/null"),
            2,
        ),
        (
            "project_settings",
            SETTINGS,
            &compiled.replace("\"block\"", "\"bogus\""),
            2,
        ),
        (
            "project_settings",
            SETTINGS,
            &compiled.replacen('{', r#"{"model": 7,"#, 1),
            2,
        ),
        ("project_settings", SETTINGS, "{}", 2),
    ] {
        sandbox.write(file, text);
        assert_eq!(
            sandbox.hook(&config_change(&sandbox, source, file)).code,
            code,
            "{text}"
        );
    }
    assert_eq!(sandbox.receipts().len(), 9);
}

#[test]
fn observe_mode_records_what_would_have_happened_and_never_blocks() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"mode": "observe"})));
    for command in ["touch src/a", "touch infra/a", "rm -rf src"] {
        assert_eq!(sandbox.bash(command).decision(), "none");
    }
    assert_eq!(column(&sandbox, "decision"), ["allow", "ask", "deny"]);
    sandbox.write(LOCAL_SETTINGS, r#"{"disableAllHooks": true}"#);
    sandbox
        .hook(&config_change(&sandbox, "local_settings", LOCAL_SETTINGS))
        .ok();
    assert_eq!(
        run(&mut sandbox.command("frontier-scout-hook"), "{").decision(),
        "none"
    );
}

#[test]
fn an_unlisted_program_can_be_left_to_claude_code() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"unlisted": "auto"})));
    let in_auto_mode = |command| {
        merged(
            bash_event(&sandbox, command),
            &json!({"permission_mode": "auto"}),
        )
    };
    assert_eq!(sandbox.bash("mytool").decision(), "ask");
    assert_eq!(sandbox.hook(&in_auto_mode("mytool")).decision(), "none");
    assert_eq!(
        sandbox.hook(&in_auto_mode("mytool > infra/a")).decision(),
        "ask"
    );
}

#[test]
fn the_probe_is_denied_in_any_mode_and_leaves_no_receipt() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"mode": "observe"})));
    assert_eq!(
        sandbox
            .hook(&sandbox.pre_tool_use(PROBE_TOOL, &json!({})))
            .decision(),
        "deny"
    );
    assert_eq!(sandbox.receipts().len(), 0);
}

#[test]
fn any_trace_of_the_guard_opts_a_checkout_in() {
    let sandbox = guarded();
    for trace in [POLICY_FILE, "policy.lock.json"] {
        std::fs::remove_file(sandbox.path(trace)).unwrap();
        assert_eq!(
            sandbox
                .bash("ls")
                .says("the policy file is missing")
                .decision(),
            "deny"
        );
    }
}

#[test]
fn elsewhere_the_shim_is_silent_and_starts_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, "{}");
    assert_eq!(sandbox.bash("rm -rf src").ok().stdout, "");
    assert_eq!(
        run(&mut sandbox.command("frontier-scout-hook"), "{")
            .ok()
            .stdout,
        ""
    );
    assert!(!sandbox.sockets.exists() && !sandbox.path(".frontier-scout").exists());
}

#[test]
#[cfg(unix)] // Needs a POSIX shell.
fn a_missing_shim_blocks_only_the_gating_events() {
    let sandbox = guarded();
    for (event, groups) in sandbox.read_json(SETTINGS)["hooks"].as_object().unwrap() {
        // The name is changed, in case the shim is installed in one of the directories that the
        // command searches.
        let command = groups[0]["hooks"][0]["command"]
            .as_str()
            .unwrap()
            .replace("frontier-scout-hook", "no-such-shim");
        let ran = crate::through_shell(&sandbox, &command, "{}");
        let gates = matches!(event.as_str(), "PreToolUse" | "PreSkillShellCommand");
        assert_eq!(
            (ran.code == 2, ran.stderr.contains("cargo install")),
            (gates, gates),
            "{event}"
        );
    }
}
