//! The keys that only a starter turns on, and what `init` says of the agent's own settings.

use scout_testkit::POLICY_FILE;
use serde_json::json;

use super::{initialised, list};
use crate::repo_with;

#[test]
fn strict_leaves_out_what_lets_a_person_or_an_agent_allow_more() {
    let sandbox = initialised(&["Cargo.toml"]);
    let mut starter = sandbox.read_json(POLICY_FILE);
    assert_eq!(starter["min_version"], "3.2.0");
    for (key, value) in [
        ("unlisted", json!("auto")),
        ("unproved", json!("auto")),
        ("remember_approvals", json!(true)),
        ("personal_rules", json!(true)),
        ("allowed_hosts", json!(["localhost", "127.0.0.1", "::1"])),
        ("native_edit_asks", json!(false)),
    ] {
        assert_eq!(starter.as_object_mut().unwrap().remove(key), Some(value));
    }
    sandbox
        .scout(&["init", "--strict"])
        .exits(1)
        .says("--force");
    sandbox.scout(&["init", "--force", "--strict"]).ok();
    assert_eq!(sandbox.read_json(POLICY_FILE), starter);
}

#[test]
fn the_remotes_default_branch_is_protected_from_any_branch() {
    let sandbox = repo_with(&["a"]);
    sandbox.commit("First");
    sandbox.git(&["branch", "-m", "feature"]);
    sandbox.git(&["update-ref", "refs/remotes/origin/stable", "HEAD"]);
    sandbox.git(&[
        "symbolic-ref",
        "refs/remotes/origin/HEAD",
        "refs/remotes/origin/stable",
    ]);
    sandbox.scout(&["init"]).ok();
    assert_eq!(
        list(&sandbox, "protected_branches"),
        ["stable", "release/*"]
    );
}

#[test]
fn only_ignored_build_directories_are_disposable() {
    let sandbox = initialised(&[
        ".gitignore=node_modules/\n/web/dist\ndata/\n",
        "web/package.json={}",
        "build/a.sh",
    ]);
    assert_eq!(
        list(&sandbox, "disposable_globs"),
        ["/web/dist/**", "**/node_modules/**", "$TMPDIR/**"]
    );
}

#[test]
fn it_says_which_of_the_teams_allow_rules_are_overridden() {
    let rules = [
        "Bash(gh pr merge:*)",
        "Bash(git:*)",
        "Bash(just dev)",
        "Bash(cargo test:*)",
        "Bash(sudo ls)",
    ];
    let settings = format!(
        ".claude/settings.json={}",
        json!({"permissions": {"allow": rules}})
    );
    let sandbox = repo_with(&[&settings, "Cargo.toml"]);
    let ran = sandbox
        .scout(&["init"])
        .ok()
        .says("overrides 3 of the 5 allow rules");
    for rule in ["gh pr merge", "Bash(git:*), in part", "sudo ls"] {
        assert!(ran.stdout.contains(rule), "{}", ran.stdout);
    }
    assert!(!ran.stdout.contains("just dev"));
    sandbox
        .scout(&["init", "--force", "--strict"])
        .ok()
        .says("overrides 4 of the 5")
        .says("just dev");
}

#[test]
fn servers_in_the_users_settings_and_history_are_offered_but_not_allowed() {
    let sandbox = repo_with(&[]);
    let projects = json!({
        sandbox.repo.to_str().unwrap(): {"mcpServers": {"local": {}}},
        "/elsewhere": {"mcpServers": {"unrelated": {}}},
    });
    let state =
        json!({"mcpServers": {"everywhere": {"env": {"A": "hunter2"}}}, "projects": projects});
    sandbox.write("../.claude.json", state.to_string());
    let call = json!({"type": "tool_use", "id": "1", "name": "mcp__used__search", "input": {}});
    let line = json!({"type": "assistant", "cwd": sandbox.repo, "message": {"content": [call]}});
    sandbox.write("../.claude/projects/app/1.jsonl", format!("{line}\n"));

    let ran = sandbox
        .scout(&["init"])
        .ok()
        .says("Denied MCP servers: everywhere, local, used.");
    assert!(!ran.stdout.contains("hunter2"));
    assert_eq!(list(&sandbox, "mcp_server_allowlist"), [""; 0]);
}
