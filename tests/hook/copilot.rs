//! Copilot's payloads, as its CLI sends them and as its cloud agent and VS Code are documented to.

use std::sync::atomic::{AtomicU64, Ordering};

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use super::{guarded, merged, policy_with};

/// The hook entries that Copilot runs, in its order.
#[derive(Clone, Copy)]
enum Entry {
    User,
    Project,
    ClaudeCode,
}

fn event(sandbox: &Sandbox, name: &str, fields: &Value) -> Value {
    static MOMENTS: AtomicU64 = AtomicU64::new(0);
    let moment = MOMENTS.fetch_add(1, Ordering::Relaxed);
    let common = json!({
        "hook_event_name": name,
        "session_id": "s1",
        "timestamp": format!("2026-01-01T00:00:00.{moment:03}Z"),
        "cwd": sandbox.repo,
    });
    merged(common, fields)
}

fn call(sandbox: &Sandbox, tool: &str, input: &Value) -> Value {
    let fields = json!({"tool_name": tool, "tool_input": input});
    event(sandbox, "PreToolUse", &fields)
}

fn send(sandbox: &Sandbox, entry: Entry, event: &Value) -> Ran {
    let mut hook = sandbox.command("frontier-scout-hook");
    hook.env("COPILOT_PROJECT_DIR", &sandbox.repo);
    let directory = match entry {
        Entry::User => Some(sandbox.home.join(".copilot/hooks")),
        Entry::Project => Some(sandbox.path(".github/hooks")),
        Entry::ClaudeCode => None,
    };
    if let Some(directory) = directory {
        hook.args(["--agent", "copilot"])
            .env("COPILOT_HOOK_DIR", directory);
    }
    run(&mut hook, event.to_string())
}

/// Asserts the answer to each call and the rule in its receipt. `none` leaves the call to Copilot.
#[track_caller]
fn assert_answers(sandbox: &Sandbox, cases: &[(&str, Value, &str, &str)]) {
    for entry in [Entry::Project, Entry::ClaudeCode] {
        for (tool, input, answer, rule) in cases {
            let ran = send(sandbox, entry, &call(sandbox, tool, input)).ok();
            let receipt = sandbox.receipts().pop().unwrap();
            assert_eq!(ran.decision(), *answer, "{tool} {input}: {receipt}");
            assert_eq!(receipt["agent"], "copilot");
            match *answer {
                "none" => assert_eq!(receipt["decision"], "allow", "{tool} {input}"),
                _ => {
                    assert_eq!(receipt["reasons"][0]["rule_id"], *rule, "{tool} {input}");
                    assert_eq!(ran.json()["permissionDecision"], *answer);
                }
            }
        }
    }
}

#[test]
#[rustfmt::skip]
fn the_clis_tools_are_judged_by_their_own_fields() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({
        "mcp_server_allowlist": ["my-db"],
        "allowed_tools": ["my-db-list-items"],
        "blocked_tools": ["mcp__my-db__drop"],
    })));
    sandbox.write(".env", "KEY=1");
    let patch = |last: &str| json!(format!("*** Begin Patch\n*** Add File: src/a\n+x\n{last}\n*** End Patch\n"));
    assert_answers(&sandbox, &[
        ("Bash", json!({"command": "make test", "description": "d"}), "none", ""),
        ("Bash", json!({"command": "rm -rf src"}), "deny", "shell.blocked"),
        ("Read", json!({"path": "src/a"}), "none", ""),
        ("Read", json!({"path": ".env", "file_path": "src/a"}), "ask", "gate.credential"),
        ("Write", json!({"path": "src/a", "file_text": "x"}), "none", ""),
        ("Write", json!({"file_path": "src/a"}), "ask", "tool.malformed"),
        ("Edit", json!({"path": "infra/a", "old_str": "x", "new_str": "y"}), "ask", "path.protected"),
        ("Edit", json!({"command": "view", "path": "infra/a"}), "none", ""),
        ("Edit", json!({"command": "view", "path": "infra/a", "new_str": "y"}), "ask", "path.protected"),
        ("Edit", patch("*** Delete File: src/b"), "none", ""),
        ("Edit", patch("*** Delete File: infra/b"), "ask", "path.protected"),
        ("Edit", json!({"path": "src/a", "input": patch("*** Delete File: infra/b")}), "ask", "path.protected"),
        ("Grep", json!({"pattern": "x", "paths": "src"}), "none", ""),
        ("Grep", json!({"pattern": "x", "paths": ".env"}), "ask", "gate.credential"),
        ("Grep", json!({"pattern": "x", "paths": ["src", ".env"]}), "ask", "gate.credential"),
        ("Grep", json!({"pattern": "x", "paths": "src .env"}), "ask", "gate.credential"),
        ("Grep", json!({"pattern": "x", "path": ".env"}), "ask", "gate.credential"),
        ("Grep", json!({"pattern": "x", "paths": [1]}), "ask", "tool.malformed"),
        ("Glob", json!({"pattern": "*.md"}), "none", ""),
        ("WebFetch", json!({"url": "https://example.com"}), "ask", "unlisted"),
        ("sql", json!({"query": "select 1"}), "none", ""),
        ("read_bash", json!({"shellId": "1"}), "none", ""),
        ("write_bash", json!({"shellId": "1", "input": "y"}), "ask", "unlisted"),
        ("my-db-get_item", json!({}), "none", ""),
        ("my-db-drop", json!({}), "deny", "tool.blocked"),
        ("my-db-get-item", json!({}), "ask", "mcp.ambiguous"),
        ("my-db-list-items", json!({}), "none", ""),
        ("other-get_item", json!({}), "deny", "mcp.not_allowlisted"),
    ]);
}

#[test]
#[rustfmt::skip]
fn vs_codes_tools_are_judged_by_their_own_fields() {
    let sandbox = guarded();
    let (inside, protected) = (sandbox.path("src/a"), sandbox.path("infra/a"));
    let edits = |last| json!({"replacements": [{"filePath": inside}, {"filePath": last}]});
    assert_answers(&sandbox, &[
        ("run_in_terminal", json!({"command": "rm -rf src"}), "deny", "shell.blocked"),
        ("create_file", json!({"filePath": inside, "content": "x"}), "none", ""),
        ("create_file", json!({"filePath": "file:///etc/motd"}), "ask", "tool.malformed"),
        ("create_directory", json!({"dirPath": protected}), "ask", "path.protected"),
        ("multi_replace_string_in_file", edits(&inside), "none", ""),
        ("multi_replace_string_in_file", edits(&protected), "ask", "path.protected"),
        ("read_file", json!({"filePath": sandbox.path(".env")}), "ask", "gate.credential"),
        ("grep_search", json!({"query": "x", "includePattern": "**/.env"}), "ask", "gate.credential"),
        ("fetch_webpage", json!({"urls": ["file:///etc/motd"]}), "ask", "tool.malformed"),
        ("run_vscode_command", json!({"commandId": "x"}), "ask", "unlisted"),
    ]);
}

#[test]
fn a_policy_may_name_a_tool_as_claude_code_does() {
    let tools = json!({"allowed_tools": ["WebFetch"], "blocked_tools": ["Bash"]});
    let sandbox = Sandbox::guarded(&policy_with(&tools));
    let (fetch, command) = (
        json!({"urls": ["https://example.com"]}),
        json!({"command": "ls"}),
    );
    let cases = [
        ("fetch_webpage", fetch, "none", ""),
        ("run_in_terminal", command, "deny", "tool.blocked"),
    ];
    assert_answers(&sandbox, &cases);
}

#[test]
fn a_call_in_camel_case_with_quoted_arguments_is_judged() {
    let sandbox = guarded();
    let arguments = json!({"command": "rm -rf src"}).to_string();
    let event =
        json!({"timestamp": 1, "cwd": sandbox.repo, "toolName": "bash", "toolArgs": arguments});
    let ran = send(&sandbox, Entry::Project, &event).ok();
    assert_eq!(ran.json()["permissionDecision"], "deny");
}

#[test]
fn three_entries_give_one_prompt_and_one_receipt() {
    let sandbox = guarded();
    let through_all = |command: &str| {
        let event = call(&sandbox, "Bash", &json!({"command": command}));
        [Entry::User, Entry::Project, Entry::ClaudeCode]
            .map(|entry| send(&sandbox, entry, &event).decision())
    };
    assert_eq!(through_all("touch infra/a"), ["ask", "none", "none"]);
    assert_eq!(through_all("rm -rf src"), ["deny"; 3]);
    assert_eq!(through_all("make test"), ["none"; 3]);
    assert_eq!(through_all("make test"), ["none"; 3]);
    assert_eq!(sandbox.receipts().len(), 4);
}

#[test]
fn vs_codes_call_is_known_by_its_id_whichever_entry_delivers_it() {
    let sandbox = guarded();
    let command = call(
        &sandbox,
        "run_in_terminal",
        &json!({"command": "touch infra/a"}),
    );
    let event = merged(command, &json!({"tool_use_id": "t1"}));
    let answers = [(); 2].map(|()| sandbox.hook_of("copilot", &event).decision());
    assert_eq!(answers, ["ask", "none"]);
    assert_eq!(sandbox.receipts().len(), 1);
}

#[test]
fn twin_calls_with_one_timestamp_each_ask() {
    let sandbox = guarded();
    let twin = call(&sandbox, "Bash", &json!({"command": "touch infra/a"}));
    for _ in 0..2 {
        assert_eq!(send(&sandbox, Entry::Project, &twin).decision(), "ask");
    }
    assert_eq!(sandbox.receipts().len(), 2);
}

#[test]
fn an_ask_that_nobody_answers_can_be_allowed_once() {
    let sandbox = guarded();
    let attempt = || {
        let event = call(&sandbox, "Bash", &json!({"command": "touch infra/a"}));
        send(&sandbox, Entry::Project, &event)
    };
    sandbox.allow_once(&attempt());
    assert_eq!(
        [attempt().decision(), attempt().decision()],
        ["none", "ask"]
    );
}

#[test]
fn a_commands_ending_is_read_from_the_last_line_of_its_text() {
    let sandbox = guarded();
    for (text, status) in [
        ("hi\n<shellId: 0 completed with exit code 0>", "ran"),
        (
            "<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 2>",
            "failed",
        ),
        (
            "<command started in background with shellId: 1>",
            "backgrounded",
        ),
    ] {
        let fields = json!({
            "tool_name": "Bash",
            "tool_input": {"command": "make test"},
            "tool_result": {"result_type": "success", "text_result_for_llm": text},
        });
        send(
            &sandbox,
            Entry::Project,
            &event(&sandbox, "PostToolUse", &fields),
        )
        .ok();
        let receipt = sandbox.receipts().pop().unwrap();
        assert_eq!(receipt["realized"]["status"], status, "{receipt}");
    }
}

#[test]
fn the_briefing_comes_once_and_at_the_top_level() {
    let sandbox = guarded();
    let start = event(&sandbox, "SessionStart", &json!({"source": "new"}));
    let briefing = send(&sandbox, Entry::Project, &start).json();
    assert!(briefing["additionalContext"].to_string().contains("src/**"));
    assert_eq!(send(&sandbox, Entry::ClaudeCode, &start).ok().stdout, "");
}

#[test]
#[cfg(unix)] // Needs git.
fn the_turn_is_checked_when_the_main_agent_stops() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"end_of_turn": "block"})));
    sandbox.commit("start");
    let tell = |name, fields| send(&sandbox, Entry::Project, &event(&sandbox, name, &fields)).ok();
    tell("UserPromptSubmit", json!({"prompt": "go"}));
    let make = json!({"tool_name": "Bash", "tool_input": {"command": "make test"}});
    tell("PreToolUse", make.clone());
    sandbox.write("infra/made", "x");
    tell("PostToolUse", make);

    let subagent = json!({"session_id": "a1", "agent_id": "a1", "parent_agent_id": "s1"});
    assert_eq!(tell("Stop", subagent).stdout, "");
    let held = tell("Stop", json!({})).says("infra/made").json();
    assert_eq!(held["decision"], "block");
    assert_eq!(held["hookSpecificOutput"]["decision"], "block");
}

#[test]
fn an_event_that_is_unknown_or_unreadable_is_refused() {
    let sandbox = guarded();
    for event in [
        event(&sandbox, "PreSomethingNew", &json!({})),
        event(&sandbox, "PreToolUse", &json!({"tool_name": 5})),
    ] {
        let ran = send(&sandbox, Entry::Project, &event).exits(2);
        assert_eq!(ran.json()["permissionDecision"], "deny");
    }
    let notice = event(&sandbox, "SessionEnd", &json!({}));
    assert_eq!(send(&sandbox, Entry::Project, &notice).ok().stdout, "");
}

#[test]
fn claude_codes_call_is_not_mistaken_for_another_agents() {
    let sandbox = guarded();
    let input = json!({"command": "make test", "timestamp": 1, "cursor_version": "1"});
    let ran = sandbox.hook_of("claude", &sandbox.pre_tool_use("Bash", &input));
    assert_eq!(ran.decision(), "allow");
    assert_eq!(sandbox.receipts()[0]["agent"], "claude");
}
