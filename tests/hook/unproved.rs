//! The `unproved` key: what we merely cannot prove is left to an agent that checks it itself.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::{bash_event, merged, policy_with};

const UNPROVED: &[&str] = &[
    "mytool serve",
    "node -e 1",
    "uv run --with hypothesis pytest",
    "git worktree add .claude/worktrees/fix -b fix",
    "awk '{ system($1) }' src/a",
    "python3 -c 'import requests'",
    "rm \"$(mytool path)\"",
    "sort --no-such-flag src/a",
    "./src/run",
    "cat ~/notes",
    "cd ../other && make test",
    "gh pr comment 1 --body x",
];
const AT_STAKE: &[&str] = &[
    r#"node -e "console.log(fs.readFileSync('.env'))""#,
    r#"node -e 'fs.rmSync(".claude/settings.json")'"#,
    r#"node -e 'fs.rmSync("infra/a")'"#,
    "cat \"$(mytool locate '.env')\"",
    "node -e 1 > infra/a",
    "node -e 1 > notes",
    "node -e 1 > ~/notes",
    "node -e 1 > .claude/settings.json",
    "node -e 1; cat .env",
    "mytool infra/a",
    "find src -delete",
    "git config --global alias.x y",
    "perl -i -pe s/a/b/ ~/.zshrc",
    "git worktree add .claude/hooks",
    "mytool ship",
    "grep -r key ~",
    "git push origin HEAD:main",
    "git commit --no-verify -m x",
    "HUSKY=0 git commit -m x",
    "terraform destroy",
    "acmectl --env prod delete api",
    "sudo mytool",
    "node -e 1; echo 'unclosed",
];

fn under(keys: &Value) -> Sandbox {
    let common = json!({
        "unlisted": "auto",
        "unproved": "auto",
        "ask_shell_commands": ["mytool ship"],
        "protected_branches": ["main"],
    });
    let sandbox = Sandbox::guarded(&policy_with(&merged(common, keys)));
    for file in ["src/run", "src/a", "infra/a", "../other/a", "../notes"] {
        sandbox.write(file, "mytool");
    }
    sandbox.write(".env", "key=made-up");
    sandbox.write("../.ssh/id_rsa", "made-up key");
    sandbox
}

fn in_mode(sandbox: &Sandbox, mode: &str, command: &str) -> String {
    let mode = json!({"permission_mode": mode});
    sandbox
        .hook(&merged(bash_event(sandbox, command), &mode))
        .decision()
}

#[test]
fn auto_mode_gets_what_is_merely_unproved_and_nothing_that_is_at_stake() {
    for remembers in [false, true] {
        let sandbox = under(&json!({"remember_approvals": remembers}));
        for command in UNPROVED {
            assert_eq!(in_mode(&sandbox, "auto", command), "none", "{command}");
            assert_eq!(in_mode(&sandbox, "default", command), "ask", "{command}");
        }
        for command in AT_STAKE {
            assert_eq!(in_mode(&sandbox, "auto", command), "ask", "{command}");
        }
        assert_eq!(sandbox.receipts()[0]["deferred"], true);
    }
}

#[test]
fn each_key_has_its_own_say() {
    for (keys, mode, expected) in [
        (json!({"unproved": "ask"}), "auto", ["none", "ask"]),
        (json!({"unlisted": "ask"}), "auto", ["ask", "none"]),
        (json!({"unlisted": "deny"}), "auto", ["deny", "none"]),
        (json!({"unproved": "native"}), "default", ["ask", "none"]),
    ] {
        let sandbox = under(&keys);
        let decisions = ["mytool", "cat ~/notes"].map(|it| in_mode(&sandbox, mode, it));
        assert_eq!(decisions, expected, "{keys}");
    }
    let sandbox = under(&json!({"unproved": "native"}));
    sandbox
        .scout(&["explain", "cat ~/notes"])
        .says("`unproved`");
    sandbox.write(
        ".git/frontier-scout/personal.json",
        r#"{"unproved": "ask"}"#,
    );
    assert_eq!(in_mode(&sandbox, "auto", "cat ~/notes"), "ask");
}

/// What Codex is told of a call, after turns with these sandbox settings.
fn under_codex(sandbox: &Sandbox, turns: &[Value], tool: &str, command: &str) -> String {
    let turn = |policy| json!({"type": "turn_context", "payload": {"sandbox_policy": policy}});
    let mut lines: Vec<_> = turns.iter().map(turn).collect();
    let quoted = turn(&json!({"type": "read-only"})).to_string();
    let output = json!({"output": format!("\n{quoted}\n{}", "x".repeat(100_000))});
    lines.push(json!({"type": "response_item", "payload": output}));
    let transcript = sandbox.home.join(".codex/sessions/rollout.jsonl");
    sandbox.write(
        &transcript,
        lines.iter().map(|it| format!("{it}\n")).collect::<String>(),
    );
    let event = sandbox.pre_tool_use(tool, &json!({"command": command}));
    let event = merged(event, &json!({"transcript_path": transcript}));
    sandbox.hook_of("codex", &event).decision()
}

#[test]
fn codex_gets_it_only_while_its_sandbox_confines_files_and_network() {
    let sandbox = under(&json!({}));
    let on = || json!({"type": "workspace-write", "network_access": false});
    let off = || json!({"type": "danger-full-access"});
    for (turns, expected) in [
        (vec![on()], "none"),
        (vec![off(), json!({"type": "read-only"})], "none"),
        (vec![on(), off()], "deny"),
        (vec![on(), Value::Null], "deny"),
        (
            vec![json!({"type": "workspace-write", "network_access": true})],
            "deny",
        ),
        (vec![json!({"type": "external-sandbox"})], "deny"),
        (vec![], "deny"),
    ] {
        for command in ["mytool serve", "node -e 1"] {
            assert_eq!(
                under_codex(&sandbox, &turns, "Bash", command),
                expected,
                "{turns:?}"
            );
        }
    }
    assert_eq!(under_codex(&sandbox, &[on()], "Bash", "cat .env"), "deny");
    assert_eq!(under_codex(&sandbox, &[on()], "new_tool", ""), "deny");
    let older = under(&json!({"unproved": "ask"}));
    assert_eq!(under_codex(&older, &[on()], "Bash", "mytool serve"), "deny");
}

#[test]
fn a_refusal_offers_the_lasting_rule_where_one_is_safe() {
    let refusal =
        |sandbox: &Sandbox, command| sandbox.hook_of("codex", &bash_event(sandbox, command));
    let sandbox = under(&json!({"personal_rules": true}));
    refusal(&sandbox, "just dev").says("`frontier-scout allow 'just dev'`");
    sandbox.scout(&["allow", "just dev"]).ok();
    assert_eq!(refusal(&sandbox, "just dev").decision(), "none");
    refusal(&sandbox, "touch notes").says("add `/notes` to `allowed_file_globs`");
    for command in [
        "mytool > infra/a",
        "node -e 1",
        "terraform destroy",
        "ssh host",
    ] {
        let ran = refusal(&sandbox, command).says("allow --once");
        assert!(!ran.stdout.contains("from now on"), "{}", ran.stdout);
    }
    refusal(&under(&json!({})), "just dev").says("add `just dev` to `allowed_shell_commands`");
}

#[test]
fn no_native_rule_allows_what_is_left_to_the_agents_own_check() {
    for (unproved, has_rule) in [("ask", true), ("auto", false)] {
        let sandbox =
            under(&json!({"unproved": unproved, "allowed_shell_commands": ["acme-lint"]}));
        let settings = sandbox.read(".claude/settings.json");
        assert_eq!(settings.contains("Bash(acme-lint:*)"), has_rule);
    }
}
