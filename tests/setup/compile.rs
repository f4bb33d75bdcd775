//! What `compile` makes of a policy.

use std::fs;

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

use crate::{LOCK, MANAGED, SETTINGS, WORKFLOW, repo_with, strings};

fn action(digit: &str) -> String {
    format!("acme/scout@{}", digit.repeat(40))
}

#[test]
fn only_rules_that_work_and_agree_with_the_engine_are_written() {
    let sandbox = Sandbox::guarded(&json!({
        "allowed_tools": ["Bash", "Edit", "WebFetch", "CronCreate", "lower"],
        "blocked_tools": ["Workflow", "mcp__db__*", "Web?"],
        "allowed_shell_commands": ["cat", "find", "git commit", "acme-lint"],
        "blocked_shell_commands": ["rm -rf", "curl | sh", "> /dev/sda", ":(){", "dd if="],
        "allowed_file_globs": ["{src,lib}/", "*.md", "docs/*"],
        "protected_file_globs": ["infra/", "/db/*.sql", "**/*.{pem,key}", ".claude/**"],
        "mcp_server_allowlist": ["my.db", "a__b"],
        "approval_gates": ["network"],
    }));
    let rules = &sandbox.read_json(SETTINGS)["permissions"];
    assert_eq!(
        strings(&rules["allow"]),
        ["Bash(acme-lint:*)", "CronCreate"]
    );
    assert_eq!(
        strings(&rules["deny"]),
        ["Bash(rm -rf:*)", "Workflow", "mcp__db__*"]
    );
    let ask = strings(&rules["ask"]);
    assert_eq!(
        ask[..4],
        [
            "Edit(**/infra/**)",
            "Edit(/db/**/*.sql)",
            "Edit(**/*.pem)",
            "Edit(**/*.key)"
        ]
    );
    assert!(ask.contains(&"Edit(**/frontier-scout.policy.json)") && ask.contains(&"WebSearch"));
    assert!(
        !ask.iter().any(|rule| rule.contains(".claude")),
        "it would catch every edit in a worktree"
    );
}

#[test]
fn a_trial_compiles_to_hooks_alone() {
    let sandbox = Sandbox::guarded(
        &json!({"mode": "observe", "blocked_shell_commands": ["sudo"], "mcp_server_allowlist": ["a"]}),
    );
    assert_eq!(crate::keys(&sandbox.read_json(SETTINGS)), ["hooks"]);
    assert_eq!(crate::keys(&sandbox.read_json(MANAGED)), ["hooks"]);
}

#[test]
fn the_managed_fragment_lists_every_allowed_server_or_has_no_list() {
    let sandbox = Sandbox::guarded(&json!({"mcp_server_allowlist": ["GitHub"]}));
    let managed = sandbox.read_json(MANAGED);
    assert_eq!(
        managed["allowedMcpServers"],
        json!([{"serverName": "GitHub"}])
    );
    assert_eq!(managed["allowManagedMcpServersOnly"], true);
    assert_eq!(managed["hooks"], sandbox.read_json(SETTINGS)["hooks"]);
    for servers in [json!(["GitHub", "my.db"]), json!([])] {
        sandbox.write_policy(&json!({"mcp_server_allowlist": servers}));
        sandbox.scout(&["compile"]).ok();
        assert_eq!(crate::keys(&sandbox.read_json(MANAGED)), ["hooks"]);
    }
}

#[test]
fn a_second_run_changes_no_byte_and_the_policy_is_never_rewritten() {
    let source = "\u{feff}{\r\n\t\"allowed_file_globs\": [\"src/**\"], \"version\": 1\r\n}";
    let sandbox = repo_with(&[&format!("{POLICY_FILE}={source}")]);
    sandbox.scout(&["compile"]).ok();
    assert_eq!(sandbox.read(POLICY_FILE), source);
    let hash = "3fef04f01d03927406eb1698c987548327d7fde7b8d6407bbf80b1333fe46a6a";
    assert_eq!(sandbox.read_json(LOCK)["policy_sha256"], hash);
    sandbox.commit("Compile");
    sandbox.scout(&["compile"]).ok();
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn check_names_what_is_out_of_date_and_writes_nothing() {
    let sandbox = Sandbox::guarded(&json!({}));
    sandbox.scout(&["compile", "--check"]).ok();
    sandbox.write_policy(&json!({"blocked_shell_commands": ["sudo"]}));
    sandbox.commit("Edit the policy");
    sandbox
        .scout(&["compile", "--check"])
        .exits(1)
        .says(SETTINGS)
        .says(LOCK);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_faulty_policy_stops_it_before_anything_is_written() {
    for (policy, message) in [
        (r#"{"protected_file_glob": []}"#, "protected_file_globs"),
        (r#"{"allowed_tools": [],}"#, "not valid JSON"),
        (
            r#"{"examples": {"allow": ["terraform apply"]}}"#,
            "terraform apply",
        ),
    ] {
        let sandbox = repo_with(&[&format!("{POLICY_FILE}={policy}")]);
        sandbox.commit("Add a policy");
        sandbox.scout(&["compile"]).exits(1).says(message);
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn no_native_rule_overrides_an_exception_and_what_always_asks_has_one() {
    let sandbox = Sandbox::guarded(&json!({
        "blocked_shell_commands": ["rm -rf", "rm -rf /", "sudo"],
        "disposable_globs": ["/dist/**"],
        "approval_gates": ["network"],
        "allowed_hosts": ["localhost"],
        "ask_shell_commands": ["gh pr merge"],
        "ask_tools": ["mcp__db__drop*"],
    }));
    let rules = &sandbox.read_json(SETTINGS)["permissions"];
    assert_eq!(
        strings(&rules["deny"]),
        ["Bash(rm -rf /:*)", "Bash(sudo:*)"]
    );
    let ask = strings(&rules["ask"]);
    for rule in ["WebSearch", "Bash(gh pr merge:*)", "mcp__db__drop*"] {
        assert!(ask.contains(&rule), "{ask:?}");
    }
    assert!(!ask.contains(&"WebFetch"), "{ask:?}");
}

#[test]
fn a_doubtful_rule_is_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({"allowed_shell_commands": ["python"]}));
    let stderr = sandbox.scout(&["compile"]).ok().stderr;
    assert!(
        stderr.starts_with("warning: ") && stderr.contains("`python`"),
        "{stderr}"
    );
}

#[test]
fn a_starter_stands_in_only_for_a_policy_that_never_was() {
    let sandbox = Sandbox::new();
    sandbox.scout(&["compile", "--check"]).exits(1);
    sandbox
        .scout(&["agent", "compile", "--target", "claude"])
        .ok();
    fs::remove_file(sandbox.path(POLICY_FILE)).unwrap();
    sandbox.scout(&["compile"]).exits(1).says("missing");
}

#[test]
fn another_policy_file_is_adopted_but_never_replaces_the_one_in_force() {
    let sandbox = repo_with(&["a.json={}", r#"b.json={"blocked_tools": ["Workflow"]}"#]);
    sandbox.scout(&["compile", "--policy", "a.json"]).ok();
    sandbox
        .scout(&["compile", "--policy", "b.json"])
        .exits(1)
        .says("copy it there");
    assert_eq!(sandbox.read(POLICY_FILE), "{}");
}

#[test]
fn out_takes_everything_but_the_lock() {
    let sandbox = repo_with(&[&format!("{POLICY_FILE}={{}}")]);
    sandbox
        .scout(&["compile", "--out", "../out", "--action-ref", &action("a")])
        .ok();
    for file in [SETTINGS, MANAGED, WORKFLOW] {
        assert!(
            sandbox.home.join("out").join(file).exists() && !sandbox.path(file).exists(),
            "{file}"
        );
    }
    assert!(sandbox.path(LOCK).exists());
}

#[test]
fn the_workflow_needs_a_ref_once_and_keeps_the_teams_edits() {
    let sandbox = Sandbox::guarded(&json!({}));
    sandbox.scout(&["compile"]).ok().says("--action-ref");
    assert!(!sandbox.path(WORKFLOW).exists());
    sandbox
        .scout(&["compile", "--action-ref", "acme/scout@main"])
        .exits(2);
    sandbox
        .scout(&["compile", "--action-ref", &action("a")])
        .ok()
        .says("POLICY_LOCK_MISSING");
    let edited = sandbox
        .read(WORKFLOW)
        .replace(r#"advisory: "true""#, r#"advisory: "false""#);
    sandbox.write(WORKFLOW, &edited);
    sandbox.scout(&["compile", "--check"]).ok();
    sandbox
        .scout(&["compile", "--action-ref", &action("b")])
        .ok();
    assert_eq!(
        sandbox.read(WORKFLOW),
        edited.replace(&action("a"), &action("b"))
    );
}

#[test]
fn uninstall_leaves_the_policy_and_receipts_and_no_daemon() {
    let sandbox = repo_with(&[&format!(
        r#"{POLICY_FILE}={{"mcp_server_allowlist": ["a"]}}"#
    )]);
    sandbox.commit("Add a policy");
    sandbox
        .scout(&["compile", "--action-ref", &action("a")])
        .ok();
    sandbox.bash("pwd");
    sandbox.scout(&["uninstall"]).ok();
    sandbox.scout(&["daemon", "status"]).exits(1);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    assert!(!sandbox.path(".claude").exists() && !sandbox.path(".github").exists());
    assert_eq!(sandbox.receipts().len(), 1);
}

#[test]
fn without_native_edit_asks_only_the_hook_asks_about_an_edit() {
    let sandbox = Sandbox::guarded(&json!({
        "native_edit_asks": false,
        "protected_file_globs": ["infra/**"],
        "approval_gates": ["credential"],
    }));
    let settings = sandbox.read_json(SETTINGS);
    let asks = strings(&settings["permissions"]["ask"]);
    assert!(asks.contains(&"Read(**/.env)"));
    assert!(
        asks.iter().all(|rule| !rule.starts_with("Edit")),
        "{asks:?}"
    );
    assert_eq!(sandbox.file_tool("Write", "infra/a.tf").decision(), "ask");
}

#[test]
fn a_program_that_sometimes_must_ask_gets_no_native_allow() {
    let sandbox = Sandbox::guarded(&json!({
        "allowed_shell_commands": ["acme", "other"],
        "ask_shell_commands": ["acme deploy"],
    }));
    let settings = sandbox.read_json(SETTINGS);
    assert_eq!(
        strings(&settings["permissions"]["allow"]),
        ["Bash(other:*)"]
    );
}
