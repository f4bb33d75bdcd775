//! Cursor's documented payloads, replayed in the order in which it is reported to send them.

use std::sync::atomic::{AtomicU64, Ordering};

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use super::{guarded, merged, policy, policy_with};

const OWN: &[&str] = &["--agent", "cursor"];
const CLAUDE_CODES: &[&str] = &[];

fn event(sandbox: &Sandbox, name: &str, fields: &Value) -> Value {
    let common = json!({
        "hook_event_name": name,
        "conversation_id": "c1",
        "generation_id": "g1",
        "cursor_version": "3.9.16",
        "workspace_roots": [sandbox.repo],
        "user_email": "person@example.com",
        "transcript_path": null,
        "cwd": "",
    });
    merged(common, fields)
}

fn call(sandbox: &Sandbox, tool: &str, input: &Value) -> Value {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let id = format!("t{}", CALLS.fetch_add(1, Ordering::Relaxed));
    let fields = json!({"tool_name": tool, "tool_input": input, "tool_use_id": id});
    event(sandbox, "preToolUse", &fields)
}

/// A user's hooks run outside the repository.
fn send(sandbox: &Sandbox, entry: &[&str], event: &Value) -> Ran {
    let mut hook = sandbox.command("frontier-scout-hook");
    hook.args(entry)
        .current_dir(&sandbox.home)
        .env("CURSOR_PROJECT_DIR", &sandbox.repo);
    run(&mut hook, event.to_string())
}

fn permission(ran: &Ran) -> String {
    ran.json()["permission"].as_str().unwrap().to_owned()
}

/// Starts a session in which our own entry runs, and a person types a prompt.
fn attend(sandbox: &Sandbox) {
    send(sandbox, OWN, &event(sandbox, "sessionStart", &json!({}))).ok();
    let prompt = event(sandbox, "beforeSubmitPrompt", &json!({"prompt": "go"}));
    assert_eq!(send(sandbox, OWN, &prompt).json()["continue"], true);
}

/// The last answer to a call that both entries get, and whose follow-up only our own does.
fn through_both(sandbox: &Sandbox, first: &Value, follow_up: &Value) -> Ran {
    for entry in [CLAUDE_CODES, OWN] {
        let ran = send(sandbox, entry, first).ok();
        match permission(&ran).as_str() {
            "deny" => return ran,
            other => assert_eq!(other, "allow", "`preToolUse` does not enforce an ask"),
        }
    }
    send(sandbox, OWN, follow_up).ok()
}

fn shell(sandbox: &Sandbox, command: &str, directory: &str) -> Ran {
    let first = call(
        sandbox,
        "Shell",
        &json!({"command": command, "cwd": directory}),
    );
    let follow_up = event(
        sandbox,
        "beforeShellExecution",
        &json!({"command": command}),
    );
    through_both(sandbox, &first, &follow_up)
}

fn mcp(sandbox: &Sandbox, server: &str) -> Ran {
    let first = call(sandbox, "MCP:get_item", &json!({"q": "x"}));
    let fields =
        json!({"tool_name": "get_item", "tool_input": r#"{"q":"x"}"#, "mcp_server_name": server});
    through_both(
        sandbox,
        &first,
        &event(sandbox, "beforeMCPExecution", &fields),
    )
}

fn rules(sandbox: &Sandbox) -> Vec<Value> {
    let receipts = sandbox.receipts().into_iter();
    receipts
        .filter(|it| it["kind"] == "agent-action")
        .map(|it| it["reasons"][0]["rule_id"].clone())
        .collect()
}

#[test]
#[rustfmt::skip]
fn either_entry_alone_refuses_what_would_ask() {
    let sandbox = guarded();
    sandbox.write(".env", "KEY=1");
    let file = |path: &str| json!({"file_path": sandbox.path(path), "content": "x"});
    let cases = [
        ("Shell", json!({"command": "make test", "cwd": ""}), None),
        ("Shell", json!({"command": "rm -rf src", "cwd": ""}), Some("shell.blocked")),
        ("Shell", json!({"command": "touch a", "cwd": sandbox.path("infra")}), Some("path.protected")),
        ("Read", file("src/a"), None),
        ("Read", file(".env"), Some("gate.credential")),
        ("Write", file("src/a"), None),
        ("Write", file("infra/a"), Some("path.protected")),
        ("Delete", file("infra/a"), Some("path.protected")),
        ("Grep", json!({"pattern": "", "glob": "**/*", "output_mode": "files_with_matches"}), None),
        ("Grep", json!({"pattern": "K", "file_path": sandbox.path(".env")}), Some("gate.credential")),
        ("Task", json!({}), None),
        ("MCP:get_item", json!({}), Some("unlisted")),
        ("MCP:read_file", json!({"path": ".env"}), Some("gate.credential")),
    ];
    sandbox.write("infra/kept", "");
    for entry in [CLAUDE_CODES, OWN] {
        for (tool, input, rule) in &cases {
            let ran = send(&sandbox, entry, &call(&sandbox, tool, input)).ok();
            let receipt = sandbox.receipts().pop().unwrap();
            assert_eq!(receipt["agent"], "cursor");
            let Some(rule) = rule else {
                assert_eq!(permission(&ran), "allow", "{receipt}");
                continue;
            };
            assert_eq!(permission(&ran), "deny", "{receipt}");
            assert_eq!(receipt["reasons"][0]["rule_id"], *rule, "{tool} {input}");
            assert!(ran.json()["user_message"].is_string());
        }
    }
}

#[test]
fn a_command_asks_at_its_follow_up_and_leaves_one_receipt() {
    let sandbox = guarded();
    sandbox.write("infra/kept", "");
    sandbox.write("src/kept", "");
    attend(&sandbox);
    let answers = [
        ("touch a", "src"),
        ("touch a", "infra"),
        ("touch a", "infra"),
        ("rm -rf src", ""),
    ]
    .map(|(command, directory)| permission(&shell(&sandbox, command, directory)));
    assert_eq!(answers, ["allow", "ask", "ask", "deny"]);
    assert_eq!(
        rules(&sandbox)[1..],
        ["path.protected", "path.protected", "shell.blocked"]
    );
}

#[test]
fn an_mcp_call_is_judged_where_its_server_is_named() {
    let sandbox = Sandbox::guarded(&policy_with(
        &json!({"mcp_server_allowlist": ["db", "live"], "blocked_tools": ["mcp__live__get_*"]}),
    ));
    attend(&sandbox);
    let answers = ["db", "other", "live", "db"].map(|server| permission(&mcp(&sandbox, server)));
    assert_eq!(answers, ["allow", "deny", "deny", "allow"]);
    assert_eq!(
        rules(&sandbox)[1..],
        ["mcp.not_allowlisted", "tool.blocked", "tool.listed"]
    );
}

#[test]
fn an_mcp_calls_arguments_are_judged_at_its_follow_up() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"mcp_server_allowlist": ["db"]})));
    attend(&sandbox);
    let answers = ["select 1", "drop table users"].map(|sql| {
        let input = json!({ "sql": sql });
        let fields =
            json!({"tool_name": "query", "tool_input": input.to_string(), "mcp_server_name": "db"});
        let follow_up = event(&sandbox, "beforeMCPExecution", &fields);
        permission(&through_both(
            &sandbox,
            &call(&sandbox, "MCP:query", &input),
            &follow_up,
        ))
    });
    assert_eq!(answers, ["allow", "ask"]);
}

#[test]
fn a_headless_run_is_refused_until_a_person_allows_it_once() {
    let sandbox = guarded();
    send(&sandbox, OWN, &event(&sandbox, "sessionStart", &json!({}))).ok();
    let attempt = || shell(&sandbox, "touch infra/a", "");
    let refused = attempt();
    assert_eq!(permission(&refused), "deny");
    sandbox.allow_once(&refused);
    assert_eq!(permission(&attempt()), "allow");
    assert_eq!(permission(&attempt()), "deny");
}

#[test]
fn a_worktree_in_cursors_own_directory_is_open_and_its_settings_are_not() {
    let sandbox = Sandbox::with_repo_at(".cursor/worktrees/app/one");
    sandbox.write_policy(&policy());
    for file in [
        sandbox.path("src/a"),
        sandbox.home.join(".cursor/hooks.json"),
    ] {
        let write = call(&sandbox, "Write", &json!({"file_path": file}));
        send(&sandbox, OWN, &write).ok();
    }
    assert_eq!(rules(&sandbox), ["path.allowed", "guard.protected"]);
}

#[test]
fn a_gate_gets_a_permission_even_where_nothing_is_guarded() {
    let observing = Sandbox::guarded(&policy_with(&json!({"mode": "observe"})));
    for sandbox in [Sandbox::new(), observing] {
        assert_eq!(permission(&shell(&sandbox, "rm -rf src", "")), "allow");
    }
}

#[test]
fn an_unknown_event_is_refused_and_a_notice_is_not() {
    let sandbox = guarded();
    for entry in [CLAUDE_CODES, OWN] {
        let unknown = event(&sandbox, "beforeSomethingNew", &json!({}));
        assert_eq!(
            permission(&send(&sandbox, entry, &unknown).exits(2)),
            "deny"
        );
        let notice = event(&sandbox, "afterAgentThought", &json!({}));
        assert_eq!(send(&sandbox, entry, &notice).ok().json(), json!({}));
    }
}

#[test]
fn receipts_tell_how_calls_ended_and_hold_nothing_personal() {
    let sandbox = guarded();
    let tell = |event: &Value| [CLAUDE_CODES, OWN].map(|entry| send(&sandbox, entry, event).ok());
    let make = call(&sandbox, "Shell", &json!({"command": "make test"}));
    tell(&make);
    let failed = json!({"hook_event_name": "postToolUse", "tool_output": r#"{"exitCode":2}"#});
    tell(&merged(make, &failed));

    let read = call(
        &sandbox,
        "Read",
        &json!({"file_path": sandbox.path("src/a")}),
    );
    tell(&read);
    let contents = json!({"file_path": sandbox.path("src/a"), "content": "the contents"});
    send(&sandbox, OWN, &event(&sandbox, "beforeReadFile", &contents)).ok();
    let denied =
        json!({"hook_event_name": "postToolUseFailure", "failure_type": "permission_denied"});
    tell(&merged(read, &denied));

    let receipts = sandbox.receipts();
    assert_eq!(receipts.len(), 3);
    assert_eq!(receipts[1]["realized"]["status"], "failed");
    let journal = json!(receipts).to_string();
    assert!(!journal.contains("person@") && !journal.contains("the contents"));
}

#[test]
#[cfg(unix)] // Needs git.
fn the_agent_is_briefed_and_told_what_its_turn_changed() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"end_of_turn": "block"})));
    sandbox.commit("start");
    let tell = |name, fields| send(&sandbox, OWN, &event(&sandbox, name, &fields)).ok();
    let briefing = tell("sessionStart", json!({})).json();
    assert!(
        briefing["additional_context"]
            .to_string()
            .contains("src/**")
    );
    tell("beforeSubmitPrompt", json!({"prompt": "go"}));
    shell(&sandbox, "make test", "");
    sandbox.write("infra/made", "x");
    let stopped = tell("stop", json!({"status": "completed", "loop_count": 0})).json();
    assert!(
        stopped["followup_message"]
            .to_string()
            .contains("infra/made")
    );
    let again = tell("stop", json!({"status": "completed", "loop_count": 1}));
    assert_eq!(again.json(), json!({}));
}

#[test]
fn a_write_to_the_policy_whose_prompt_may_have_been_skipped_is_not_trusted() {
    let sandbox = guarded();
    attend(&sandbox);
    let command = "cp src/loose frontier-scout.policy.json";
    let first = call(&sandbox, "Shell", &json!({"command": command}));
    let follow_up = event(
        &sandbox,
        "beforeShellExecution",
        &json!({"command": command}),
    );
    assert_eq!(
        permission(&through_both(&sandbox, &first, &follow_up)),
        "ask"
    );
    sandbox.write_policy(&json!({"allowed_file_globs": ["**"]}));
    let end = json!({"hook_event_name": "postToolUse", "tool_output": r#"{"exitCode":0}"#});
    send(&sandbox, OWN, &merged(first, &end)).ok();
    assert_eq!(permission(&shell(&sandbox, "touch infra/a", "")), "ask");
}
