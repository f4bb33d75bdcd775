//! The allow rules in Claude Code's own settings count, by our saying nothing.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::policy_with;

fn with_local_settings(personal_rules: bool, settings: &Value) -> Sandbox {
    let keys = json!({"personal_rules": personal_rules, "ask_shell_commands": ["mytool ship"]});
    let sandbox = Sandbox::guarded(&policy_with(&keys));
    sandbox.write(".claude/settings.local.json", settings.to_string());
    sandbox
}

fn allowing() -> Value {
    let allow = [
        "Bash(mytool:*)",
        "Bash(exact one)",
        "Bash(git fetch *)",
        "Bash(rm:*)",
        "Read(~/docs/**)",
        "mcp__db",
    ];
    json!({"permissions": {"allow": allow, "additionalDirectories": ["../lib"]}})
}

#[test]
fn what_is_merely_unlisted_is_left_to_the_users_own_rules() {
    let sandbox = with_local_settings(true, &allowing());
    sandbox.write("../lib/b", "");
    for (command, expected) in [
        ("mytool serve | tail", "none"),
        ("exact one", "none"),
        ("exact one | tail", "none"),
        ("exact one 2>&1 | tail -3", "none"),
        ("timeout 5 exact one", "none"),
        ("git fetch origin", "none"),
        ("cat ~/docs/a.md ../lib/b", "none"),
        ("exact two", "ask"),
        ("mytool serve && other", "ask"),
        ("mytool ship", "ask"),
        ("mytool serve > infra/a", "ask"),
        ("git fetch origin +main:main", "ask"),
        ("cat ../lib/.env", "ask"),
        ("touch ../lib/b", "ask"),
        ("rm -rf src", "deny"),
    ] {
        assert_eq!(sandbox.bash(command).decision(), expected, "{command}");
    }
    assert_eq!(sandbox.receipts()[0]["deferred"], true);
    for (tool, expected) in [("mcp__db__query", "none"), ("mcp__other__query", "deny")] {
        assert_eq!(
            sandbox
                .hook(&sandbox.pre_tool_use(tool, &json!({})))
                .decision(),
            expected
        );
    }
}

#[test]
fn they_count_only_where_the_policy_says_so() {
    assert_eq!(
        with_local_settings(false, &allowing())
            .bash("mytool serve")
            .decision(),
        "ask"
    );
}

#[test]
fn the_sandboxs_auto_allow_counts() {
    let settings = json!({"sandbox": {"enabled": true, "autoAllowBashIfSandboxed": true}});
    let sandbox = with_local_settings(true, &settings);
    assert_eq!(sandbox.bash("anything").decision(), "none");
    let leaving = json!({"command": "anything", "dangerouslyDisableSandbox": true});
    assert_eq!(
        sandbox
            .hook(&sandbox.pre_tool_use("Bash", &leaving))
            .decision(),
        "ask"
    );
}

#[test]
fn a_rule_that_we_compiled_is_not_the_users() {
    let listing = |commands: Value| {
        policy_with(&json!({"personal_rules": true, "allowed_shell_commands": commands}))
    };
    let sandbox = Sandbox::guarded(&listing(json!(["mytool"])));
    assert!(
        sandbox
            .read(".claude/settings.json")
            .contains("Bash(mytool:*)")
    );
    sandbox.write_policy(&listing(json!([])));
    assert_eq!(sandbox.bash("mytool").decision(), "ask");
}

#[test]
fn a_wildcard_in_a_servers_name_covers_nothing() {
    let allow = ["mcp__d*", "m*", "mcp__*__query", "mcp__wiki__*"];
    let sandbox = with_local_settings(true, &json!({"permissions": {"allow": allow}}));
    for (tool, expected) in [("mcp__db__query", "deny"), ("mcp__wiki__query", "none")] {
        let call = sandbox.pre_tool_use(tool, &json!({}));
        assert_eq!(sandbox.hook(&call).decision(), expected, "{tool}");
    }
}

#[test]
#[cfg(unix)] // Needs git.
fn the_main_checkouts_local_rules_count_in_a_linked_worktree() {
    let sandbox = with_local_settings(true, &allowing());
    sandbox.write(".git/info/exclude", "settings.local.json");
    sandbox.commit("Guard");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    let linked = sandbox.home.join("linked");
    let mut call = sandbox.pre_tool_use("Bash", &json!({"command": "exact one"}));
    call["cwd"] = json!(linked);
    let mut hook = sandbox.command("frontier-scout-hook");
    scout_testkit::run(hook.env("CLAUDE_PROJECT_DIR", &linked), call.to_string()).ok();
    assert_eq!(
        sandbox.receipts()[0]["reasons"][0]["rule_id"],
        "agent.own_rules"
    );
}
