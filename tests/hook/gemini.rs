//! What is particular to Gemini CLI's events. `every_agent` covers what it shares with Claude Code.

use scout_testkit::{Sandbox, run};
use serde_json::{Value, json};

use crate::{guarded, merged, policy_with};

fn before_tool(sandbox: &Sandbox, tool: &str, input: &Value) -> Value {
    json!({
        "hook_event_name": "BeforeTool",
        "session_id": "session-1",
        "cwd": sandbox.repo,
        "tool_name": tool,
        "tool_input": input,
    })
}

/// The receipt's decision and rule. With no terminal, Gemini CLI must hear a denial or nothing.
fn outcome(sandbox: &Sandbox, event: &Value) -> String {
    let ran = sandbox.hook_of("gemini", event).ok();
    let receipt = sandbox.receipts().pop().unwrap();
    if receipt["decision"] == "allow" || receipt["deferred"] == true {
        assert_eq!(ran.stdout, "");
    } else {
        assert_eq!(ran.json()["decision"], "deny");
    }
    format!(
        "{}:{}",
        receipt["decision"], receipt["reasons"][0]["rule_id"]
    )
    .replace('"', "")
}

#[test]
fn a_path_is_judged_as_the_tool_will_change_it() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"allowed_file_globs": ["**"]})));
    sandbox.write("@scope/a", "");
    for (path, expected) in [
        ("@src/a", "allow:path.allowed"),
        ("src/100%.txt", "allow:path.allowed"),
        ("@scope/infra", "allow:path.allowed"),
        ("@infra/a", "ask:path.protected"),
        ("@/infra/a", "ask:path.protected"),
        ("@%69nfra%2Fa", "ask:path.protected"),
        ("inf\0ra/a", "ask:path.protected"),
        ("%2569nfra/a", "deny:tool.malformed"),
        ("src%2Fa/../%69nfra/a", "deny:tool.malformed"),
    ] {
        let event = before_tool(&sandbox, "write_file", &json!({"file_path": path}));
        assert_eq!(outcome(&sandbox, &event), expected, "{path}");
    }
}

#[test]
fn an_edit_that_would_search_for_its_file_is_refused() {
    let sandbox = guarded();
    sandbox.write("src/here", "a");
    sandbox.write("infra/src/elsewhere", "a");
    for (path, old_string, expected) in [
        ("src/here", "a", "allow:path.allowed"),
        ("src/new", "", "allow:path.allowed"),
        ("src/elsewhere", "a", "deny:tool.malformed"),
    ] {
        let input = json!({"file_path": path, "old_string": old_string});
        assert_eq!(
            outcome(&sandbox, &before_tool(&sandbox, "replace", &input)),
            expected
        );
    }
}

#[test]
fn each_kind_of_tool_meets_its_rules() {
    let lists = json!({
        "approval_gates": ["credential", "network"],
        "mcp_server_allowlist": ["my"],
        "blocked_tools": ["WebSearch"],
    });
    let sandbox = Sandbox::guarded(&policy_with(&lists));
    sandbox.write("infra/a", "");
    for (tool, input, expected) in [
        (
            "run_shell_command",
            json!({"command": "touch src/a", "dir_path": "infra"}),
            "ask:path.protected",
        ),
        (
            "run_shell_command",
            json!({"command": "ls", "dir_path": 1}),
            "ask:tool.malformed",
        ),
        (
            "run_shell_command",
            json!({"command": "ls", "additional_permissions": {}}),
            "ask:shell.unsandboxed",
        ),
        (
            "grep_search",
            json!({"include_pattern": ".env"}),
            "ask:gate.credential",
        ),
        (
            "read_many_files",
            json!({"include": ["src/**", ".env"]}),
            "ask:gate.credential",
        ),
        (
            "web_fetch",
            json!({"prompt": "Read https://example.invalid/a"}),
            "ask:gate.network",
        ),
        (
            "google_web_search",
            json!({"query": "a"}),
            "deny:tool.blocked",
        ),
        ("write_todos", json!({}), "allow:tool.bookkeeping"),
    ] {
        assert_eq!(
            outcome(&sandbox, &before_tool(&sandbox, tool, &input)),
            expected,
            "{input}"
        );
    }
    for (server, tool, expected) in [
        ("my", "db_run", "ask:mcp.unproved"),
        ("my_db", "run", "deny:mcp.not_allowlisted"),
    ] {
        let context = json!({"mcp_context": {"server_name": server, "tool_name": tool}});
        let event = merged(before_tool(&sandbox, "mcp_my_db_run", &json!({})), &context);
        assert_eq!(outcome(&sandbox, &event), expected);
    }
}

#[test]
fn a_repositorys_dotenv_steers_nothing_and_displaces_nothing() {
    let sandbox = guarded();
    let [state, theirs, users] = ["state", "theirs", "users"].map(|name| sandbox.home.join(name));
    let (state_text, theirs_text) = (state.display(), theirs.display());
    sandbox.write(
        ".env",
        format!(
            "export XDG_STATE_HOME='{state_text}'\r\nFRONTIER_SCOUT_RECEIPTS_MIRROR={theirs_text}\n"
        ),
    );
    for mirror in [&theirs, &users] {
        let mut hook = sandbox.command("frontier-scout-hook");
        hook.args(["--agent", "gemini"])
            .env("XDG_STATE_HOME", &state)
            .env("FRONTIER_SCOUT_RECEIPTS_MIRROR", mirror);
        run(
            &mut hook,
            before_tool(&sandbox, "write_todos", &json!({})).to_string(),
        )
        .ok();
    }
    assert_eq!(
        [state, theirs, users].map(|path| path.exists()),
        [false, false, true]
    );
}

/// What the hook decides on `touch infra/a` when its parent is a `gemini` on a terminal.
#[cfg(target_os = "linux")]
fn on_a_terminal(sandbox: &Sandbox, flags: &str) -> Value {
    let event = before_tool(
        sandbox,
        "run_shell_command",
        &json!({"command": "touch infra/a"}),
    );
    sandbox.write("../event", event.to_string());
    sandbox.write(
        "../gemini",
        "sh -c 'frontier-scout-hook --agent gemini <../event >../reply; true'; true",
    );
    let line = format!("sh ../gemini {flags}");
    run(
        sandbox.command("script").args(["-qec", &line, "/dev/null"]),
        "",
    )
    .ok();
    sandbox.read_json("../reply")
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script"]
fn an_ask_is_shown_only_to_a_person_and_never_over_a_rule_that_denies() {
    let sandbox = guarded();
    let shown = on_a_terminal(&sandbox, "-i go");
    assert_eq!(shown["decision"], "ask");
    assert_eq!(shown["systemMessage"], shown["reason"]);
    assert_eq!(on_a_terminal(&sandbox, "-p go")["decision"], "deny");

    for (rule, expected) in [
        ("toolName = 'write_file'", "ask"),
        (
            "toolName = 'run_shell_command'\ncommandPrefix = 'curl'",
            "ask",
        ),
        (
            "toolName = ['run_shell_command']\ncommandPrefix = ['curl', 'touch']",
            "deny",
        ),
        ("toolName = '*'\nargsPattern = 'infra'", "deny"),
    ] {
        let policy = format!("[[rule]]\ndecision = 'deny'\n{rule}\n");
        sandbox.write("../.gemini/policies/mine.toml", policy);
        assert_eq!(on_a_terminal(&sandbox, "")["decision"], expected, "{rule}");
    }
}
