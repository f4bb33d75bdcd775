//! What only OpenCode's calls have: a working directory, patches, `@path` and joined MCP names.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

fn guarded() -> Sandbox {
    let sandbox = Sandbox::guarded(&json!({
        "agents": ["opencode"],
        "allowed_file_globs": ["src/**"],
        "mcp_server_allowlist": ["my.db", "a"],
        "blocked_tools": ["mcp__my_db__drop"],
        "approval_gates": ["credential"],
    }));
    sandbox.write("src/a.txt", "");
    sandbox.write(".env", "KEY=made-up");
    sandbox
}

/// The rule that refuses a call, if one does.
fn refusal(sandbox: &Sandbox, tool: &str, args: Value) -> Option<String> {
    let event = json!({
        "hook_event_name": "tool.execute.before",
        "session_id": "ses_1",
        "call_id": format!("call_{}", sandbox.receipts().len()),
        "cwd": sandbox.repo,
        "worktree": sandbox.repo,
        "mcp_servers": ["my.db", "a", "a_b", "other"],
        "tool": tool,
        "args": args,
    });
    let ran = sandbox.hook_of("opencode", &event).ok();
    // Without git, a notice says that no copies were saved.
    if ran.stdout.is_empty() || ran.json()["refusal"].is_null() {
        return None;
    }
    assert!(ran.json()["refusal"].is_string(), "{ran:?}");
    let receipt = sandbox.receipts().pop().unwrap();
    assert_eq!(receipt["agent"], "opencode");
    Some(
        receipt["reasons"][0]["rule_id"]
            .as_str()
            .unwrap()
            .to_owned(),
    )
}

#[test]
fn each_call_is_judged_by_all_that_it_touches() {
    let patch = |header: &str| json!({"patchText": format!("*** Begin Patch\n*** Update File: src/a.txt\n{header}\n*** End Patch")});
    let cases = [
        (
            "bash",
            json!({"command": "touch b", "workdir": "src"}),
            None,
        ),
        (
            "bash",
            json!({"command": "touch b"}),
            Some("path.out_of_scope"),
        ),
        ("apply_patch", patch("*** Move to: src/b.txt"), None),
        (
            "apply_patch",
            patch("*** Move to: src/.opencode/plugins/a.js"),
            Some("guard.protected"),
        ),
        (
            "write",
            json!({"filePath": "src/opencode.jsonc"}),
            Some("guard.protected"),
        ),
        (
            "grep",
            json!({"pattern": "KEY", "include": ".env"}),
            Some("gate.credential"),
        ),
        (
            "task",
            json!({"prompt": "Read @src/a.txt, and import from @/lib"}),
            None,
        ),
        (
            "task",
            json!({"prompt": "Sum up @.env."}),
            Some("gate.credential"),
        ),
        ("my_db_get", json!({}), None),
        ("my_db_drop", json!({}), Some("tool.blocked")),
        ("other_get", json!({}), Some("mcp.not_allowlisted")),
        ("a_b_c", json!({}), Some("mcp.ambiguous")),
    ];
    let sandbox = guarded();
    let found = cases
        .clone()
        .map(|(tool, args, _)| refusal(&sandbox, tool, args));
    let found = found.each_ref().map(Option::as_deref);
    assert_eq!(found, cases.map(|(_, _, rule)| rule));
}

#[test]
fn an_event_that_may_be_a_call_and_cannot_be_read_is_refused() {
    let sandbox = guarded();
    for event in [
        json!([]),
        json!({"hook_event_name": "tool.execute.before"}),
        json!({"hook_event_name": "execute.before", "tool": "bash"}),
    ] {
        let reply = sandbox.hook_of("opencode", &event).json();
        assert!(reply["refusal"].is_string(), "{event}");
    }
}
