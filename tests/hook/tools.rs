//! Claude Code's own tools, and the inputs that change what one does.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::policy_with;

/// The decision on a call, with the rule that made it.
fn outcome(sandbox: &Sandbox, tool: &str, input: &Value) -> String {
    let decision = sandbox.hook(&sandbox.pre_tool_use(tool, input)).decision();
    let receipt = sandbox.receipts().pop().unwrap();
    format!(
        "{decision}:{}",
        receipt["reasons"][0]["rule_id"].as_str().unwrap()
    )
}

#[test]
fn leaving_the_sandbox_asks_and_is_recorded() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"unlisted": "native"})));
    for (command, flag, expected) in [
        ("make test", json!(false), "allow:shell.listed"),
        ("make test", json!(true), "ask:shell.unsandboxed"),
        ("make test", json!("true"), "ask:shell.unsandboxed"),
        ("mytool", json!(true), "ask:shell.unsandboxed"),
        ("rm -rf src", json!(true), "deny:shell.blocked"),
    ] {
        let input = json!({"command": command, "dangerouslyDisableSandbox": flag});
        assert_eq!(outcome(&sandbox, "Bash", &input), expected);
        let recorded = sandbox.receipts().pop().unwrap()["leaves_sandbox"] == true;
        assert_eq!(recorded, flag != false);
    }
}

#[test]
fn powershell_is_judged_by_its_effects_and_recorded_without_contents() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"allowed_tools": ["PowerShell"]})));
    for (command, expected) in [
        ("make test | Select-Object -Last 5", "allow:shell.listed"),
        ("ri src -r -fo", "deny:shell.blocked"),
        ("Set-Content src/a.py 'the contents'", "allow:path.allowed"),
    ] {
        assert_eq!(
            outcome(&sandbox, "PowerShell", &json!({"command": command})),
            expected
        );
    }
    let receipt = sandbox.receipts().pop().unwrap();
    assert_eq!(receipt["command"], "Set-Content src/a.py '…'");
    assert_eq!(receipt["powershell"], true);

    let no_shell = Sandbox::guarded(&policy_with(&json!({"blocked_tools": ["Bash"]})));
    let input = json!({"command": "Get-Location"});
    assert_eq!(
        outcome(&no_shell, "PowerShell", &input),
        "deny:tool.blocked"
    );
}

#[test]
fn bookkeeping_runs_and_what_leaves_the_machine_meets_the_network_gate() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"approval_gates": ["network"]})));
    let (local, remote) = ("allow:tool.bookkeeping", "ask:gate.network");
    for (tool, input, expected) in [
        ("StructuredOutput", json!({"answer": 1}), local),
        ("SubagentHandback", json!({}), local),
        ("ScheduleWakeup", json!({"delaySeconds": 60}), local),
        ("TeamCreate", json!({"team_name": "a"}), local),
        ("Agent", json!({"isolation": "worktree"}), local),
        ("Agent", json!({"isolation": "remote"}), remote),
        ("Task", json!({"isolation": "remote"}), remote),
        ("SendMessage", json!({"to": "researcher"}), local),
        ("SendMessage", json!({"to": "bridge:session_01"}), remote),
        ("SendMessage", json!({"to": "worker [3fa9c1]"}), remote),
    ] {
        assert_eq!(outcome(&sandbox, tool, &input), expected, "{tool} {input}");
    }
}
