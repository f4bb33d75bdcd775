//! What is particular to Codex's events. `every_agent` covers what it shares with Claude Code.

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use crate::{bash_event, guarded, merged, policy_with};

fn patch(lines: &str) -> String {
    format!("*** Begin Patch\n{lines}\n*** End Patch")
}

fn patch_event(sandbox: &Sandbox, lines: &str) -> Value {
    sandbox.pre_tool_use("apply_patch", &json!({"command": patch(lines)}))
}

fn send(sandbox: &Sandbox, event: &Value) -> Ran {
    sandbox.hook_of("codex", event)
}

/// What Codex is told, then the receipt's decision and rule.
fn outcome(sandbox: &Sandbox, event: &Value) -> String {
    let told = send(sandbox, event).decision();
    let receipt = sandbox.receipts().pop().unwrap();
    let (decision, rule) = (&receipt["decision"], &receipt["reasons"][0]["rule_id"]);
    format!("{told} {decision}:{rule}").replace('"', "")
}

#[test]
fn every_path_of_a_patch_is_judged() {
    let sandbox = guarded();
    for (lines, expected) in [
        ("*** Add File: src/a\n+x", "none allow:path.allowed"),
        (
            "*** Add File: src/a\n+x\n*** Delete File: infra/a",
            "deny ask:path.protected",
        ),
        (
            "*** Update File: src/a\n*** Move to: infra/a",
            "deny ask:path.protected",
        ),
        (
            "  *** Add File: src/../infra/a  \r\n+x",
            "deny ask:path.protected",
        ),
        ("", "deny ask:tool.malformed"),
    ] {
        assert_eq!(
            outcome(&sandbox, &patch_event(&sandbox, lines)),
            expected,
            "{lines}"
        );
    }
}

#[test]
fn the_directory_of_a_call_moves_its_paths_and_never_the_policy() {
    let sandbox = guarded();
    sandbox.write("infra/a", "");
    let run_in = |cwd: Value, command| {
        let event = merged(bash_event(&sandbox, command), &json!({"cwd": cwd}));
        outcome(&sandbox, &event)
    };
    assert_eq!(
        run_in(json!(sandbox.path("infra")), "touch src/a"),
        "deny ask:path.protected"
    );
    assert_eq!(
        run_in(json!("/usr"), "rm -rf src"),
        "deny deny:shell.blocked"
    );
}

#[test]
fn a_patch_in_a_command_takes_one_pass_and_one_receipt() {
    let sandbox = guarded();
    let lines = "*** Add File: a\n+x";
    let command = format!("cd infra && apply_patch <<'EOF'\n{}\nEOF", patch(lines));
    sandbox.allow_once(&send(&sandbox, &bash_event(&sandbox, &command)));

    let outer = bash_event(&sandbox, &command);
    let origin = json!({"cwd": sandbox.path("infra"), "parent_tool_use_id": outer["tool_use_id"]});
    let inner = merged(patch_event(&sandbox, lines), &origin);
    for event in [&outer, &inner] {
        assert_eq!(send(&sandbox, event).ok().stdout, "");
    }
    let receipts = sandbox.receipts().into_iter();
    assert_eq!(
        receipts.filter(|it| it["kind"] == "agent-action").count(),
        2
    );
    assert_eq!(
        outcome(&sandbox, &bash_event(&sandbox, &command)),
        "deny ask:path.protected"
    );
}

#[test]
#[cfg(unix)] // Needs a POSIX shell.
fn a_patch_among_other_commands_is_not_left_to_codex() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"unlisted": "native"})));
    let command = format!(
        "true; apply_patch <<'EOF'\n{}\nEOF",
        patch("*** Add File: infra/a")
    );
    assert_eq!(
        outcome(&sandbox, &bash_event(&sandbox, &command)),
        "deny ask:path.protected"
    );
}

#[test]
fn tools_are_known_by_the_names_that_a_policy_uses() {
    let lists = json!({
        "mcp_server_allowlist": ["my-db"],
        "blocked_tools": ["mcp__my-db__drop-table", "Write"],
    });
    let sandbox = Sandbox::guarded(&policy_with(&lists));
    for (tool, input, expected) in [
        (
            "mcp__my_db__run_query",
            json!({"sql": "select 1"}),
            "none allow:tool.listed",
        ),
        (
            "mcp__my_db__drop_table",
            json!({}),
            "deny deny:tool.blocked",
        ),
        (
            "mcp__other__run",
            json!({}),
            "deny deny:mcp.not_allowlisted",
        ),
        (
            "read_mcp_resource",
            json!({"server": "my-db"}),
            "none allow:tool.listed",
        ),
        (
            "apply_patch",
            json!({"command": "*** Add File: src/a"}),
            "deny deny:tool.blocked",
        ),
        (
            "view_image",
            json!({"path": ".env"}),
            "deny ask:gate.credential",
        ),
        (
            "collaborationspawn_agent",
            json!({}),
            "none allow:tool.bookkeeping",
        ),
    ] {
        assert_eq!(
            outcome(&sandbox, &sandbox.pre_tool_use(tool, &input)),
            expected,
            "{tool}"
        );
    }
}

#[test]
fn what_may_be_a_call_and_is_not_understood_is_refused() {
    let sandbox = guarded();
    let named = |name| {
        merged(
            bash_event(&sandbox, "ls"),
            &json!({"hook_event_name": name}),
        )
    };
    send(&sandbox, &named("PreToolUseV2")).exits(2);
    assert_eq!(send(&sandbox, &named("PermissionRequest")).ok().stdout, "");
    for agent in ["codex", "gemini"] {
        for input in ["", "{", "[]", "{}"] {
            let mut hook = sandbox.command("frontier-scout-hook");
            let ran = run(hook.args(["--agent", agent]), input).exits(2);
            assert!(ran.stderr.contains("cannot be read"), "{ran:?}");
        }
    }
}

#[test]
fn a_worktree_in_codexs_own_directory_is_judged_like_any_checkout() {
    let sandbox = Sandbox::with_repo_at(".codex/worktrees/a1/app");
    sandbox.write_policy(&crate::policy());
    for (path, expected) in [
        ("src/a", "none allow:path.allowed"),
        ("../../../config.toml", "deny ask:path.outside_repo"),
    ] {
        let event = patch_event(&sandbox, &format!("*** Add File: {path}"));
        assert_eq!(outcome(&sandbox, &event), expected);
    }
}

#[test]
fn no_agent_may_change_anothers_settings_whatever_the_scope() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"allowed_file_globs": ["**"]})));
    for path in [
        ".codex/hooks.json",
        "src/.codex/config.toml",
        ".agents/skills/a/SKILL.md",
        "src/.gemini/settings.json",
        "../.codex/config.toml",
        "../.gemini/trustedFolders.json",
    ] {
        assert_eq!(sandbox.file_tool("Write", path).decision(), "ask", "{path}");
        let event = patch_event(&sandbox, &format!("*** Add File: {path}"));
        assert_eq!(
            outcome(&sandbox, &event),
            "deny ask:guard.protected",
            "{path}"
        );
    }
}
