//! Setting Copilot up, with its cloud agent or without.

use scout_testkit::{Sandbox, run};
use serde_json::json;

use crate::{check_named, repo_with};

const HOOK_FILE: &str = ".github/hooks/frontier-scout.json";
const SETTINGS: &str = ".github/copilot/settings.json";
const SETUP_STEPS: &str = ".github/workflows/copilot-setup-steps.yml";

fn pin(digit: &str) -> String {
    format!("acme/scout@{}", digit.repeat(40))
}

fn with_cloud_agent() -> Sandbox {
    let sandbox = Sandbox::new();
    let init = ["init", "--agent", "copilot", "--action-ref", &pin("a")];
    sandbox.scout(&init).ok();
    sandbox
}

#[test]
fn the_hook_file_comes_only_with_a_workflow_that_installs_the_hook() {
    let own_settings = "{\n  // Ours.\n  \"model\": \"x\"\n}\n";
    let sandbox = repo_with(&[&format!("{SETTINGS}={own_settings}")]);
    sandbox.scout(&["init"]).ok().says("cloud agent");
    assert!(!sandbox.path(HOOK_FILE).exists());
    assert!(sandbox.read(SETTINGS).contains("--agent copilot"));
    assert_eq!(check_named(&sandbox, "copilot-cloud")["status"], "warn");

    sandbox.scout(&["compile", "--action-ref", &pin("a")]).ok();
    assert_eq!(sandbox.read_json(HOOK_FILE)["version"], 1);
    assert_eq!(sandbox.read(SETTINGS), own_settings);
    let source = format!("https://github.com/acme/scout --rev {}", "a".repeat(40));
    assert!(sandbox.read(SETUP_STEPS).contains(&source));
    for name in ["copilot-hooks", "copilot-cloud", "copilot-probe"] {
        assert_eq!(check_named(&sandbox, name)["status"], "pass", "{name}");
    }

    sandbox.scout(&["uninstall"]).ok();
    assert!(!sandbox.path(".github/hooks").exists() && !sandbox.path(SETUP_STEPS).exists());
    assert_eq!(sandbox.read(SETTINGS), own_settings);
}

#[test]
fn the_teams_own_setup_steps_are_never_edited() {
    let steps = "jobs:\n  copilot-setup-steps:\n    steps:\n      - run: make # frontier\n";
    let sandbox = repo_with(&[&format!("{SETUP_STEPS}={steps}")]);
    let init = sandbox.scout(&["init", "--action-ref", &pin("a")]);
    init.ok().says("add a step");
    assert_eq!(sandbox.read(SETUP_STEPS), steps);
    assert!(!sandbox.path(HOOK_FILE).exists());

    let with_our_step = format!("{steps}      - run: ./install frontier-scout\n");
    sandbox.write(SETUP_STEPS, &with_our_step);
    sandbox.scout(&["compile"]).ok();
    assert!(sandbox.path(HOOK_FILE).exists());
    sandbox.scout(&["uninstall"]).ok().says("stays");
    assert_eq!(sandbox.read(SETUP_STEPS), with_our_step);
}

#[test]
fn a_new_pin_keeps_the_teams_edits_to_our_workflow() {
    let sandbox = with_cloud_agent();
    let edited = sandbox.read(SETUP_STEPS) + "      - run: make deps\n";
    sandbox.write(SETUP_STEPS, &edited);
    sandbox.scout(&["compile", "--action-ref", &pin("b")]).ok();
    let repinned = edited.replace(&"a".repeat(40), &"b".repeat(40));
    assert_eq!(sandbox.read(SETUP_STEPS), repinned);
}

#[test]
fn doctor_finds_what_keeps_copilot_from_running_the_hook() {
    let sandbox = with_cloud_agent();
    let status = |name| check_named(&sandbox, name)["status"].clone();
    assert_eq!(status("copilot-trust"), "warn");
    let trust = json!({"trustedFolders": [sandbox.repo]});
    let config = sandbox.home.join(".copilot/config.json");
    sandbox.write(config, format!("// Managed automatically.\n{trust}"));
    assert_eq!(status("copilot-trust"), "pass");

    let switch = r#"{"disableAllHooks": true}"#;
    sandbox.write(".github/copilot/settings.local.json", switch);
    assert_eq!(status("copilot-hooks-enabled"), "fail");
    std::fs::remove_file(sandbox.path(SETUP_STEPS)).unwrap();
    assert_eq!(status("copilot-cloud"), "fail");
}

#[test]
fn the_users_own_hook_file_needs_no_trust() {
    let sandbox = with_cloud_agent();
    let file = sandbox.home.join(".copilot/hooks/frontier-scout.json");
    sandbox
        .scout(&["install", "--user", "--agent", "copilot"])
        .ok();
    assert_eq!(sandbox.read(&file), sandbox.read(HOOK_FILE));
    assert_eq!(check_named(&sandbox, "copilot-trust")["status"], "pass");
    sandbox.scout(&["uninstall", "--user"]).ok();
    assert!(!file.exists());
}

#[test]
fn a_missing_hook_refuses_with_the_hint_on_standard_output() {
    let sandbox = with_cloud_agent();
    let hooks = sandbox.read_json(HOOK_FILE);
    let line = hooks["hooks"]["PreToolUse"][0]["command"].as_str().unwrap();
    let mut shell = sandbox.command("/bin/sh");
    let ran = run(shell.args(["-c", line]).env("PATH", "/usr/bin:/bin"), "{}");
    let reply = ran.exits(2).json();
    assert_eq!(reply["permissionDecision"], "deny");
    let reason = reply["permissionDecisionReason"].as_str().unwrap();
    assert!(reason.contains("not installed"), "{reason}");
}
