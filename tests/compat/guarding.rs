//! The policy, the lock and the compiled files.

use scout_testkit::{POLICY_FILE, run};
use serde_json::json;

use crate::repository::{LOCK_FILE, PROTECTED_FILE, RELEASES, WORKFLOW_FILE};

#[test]
fn the_stored_hook_commands_guard_with_no_new_compile() {
    for release in RELEASES {
        for settings in ["project-hooks.json", "managed-hooks.json"].map(|it| release.json(it)) {
            let sandbox = release.repository();
            let hook = &settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
            let file = |path: &str| json!({"file_path": sandbox.path(path)});
            let shell = |command: &str| json!({"command": command});
            let calls = [
                ("Edit", file("src/main.rs"), "allow", "path.allowed"),
                ("Edit", file(PROTECTED_FILE), "ask", "path.protected"),
                ("Bash", shell("cargo test"), "allow", "shell.listed"),
                ("Bash", shell("rm -rf src"), "deny", "shell.blocked"),
            ];
            for (tool, input, decision, rule) in calls {
                let event = sandbox.pre_tool_use(tool, &input).to_string();
                let mut command = sandbox.command("sh");
                command.args(["-c", hook.as_str().unwrap()]);
                assert_eq!(run(&mut command, event).decision(), decision, "{input}");

                let receipt = sandbox.receipts().pop().unwrap();
                assert_eq!(receipt["reasons"][0]["rule_id"], rule);
                assert_eq!(receipt["policy_hash"], release.policy_hash());
            }
        }
    }
}

#[test]
fn doctor_accepts_the_files() {
    for release in RELEASES {
        let sandbox = release.repository();
        let checks = sandbox.scout(&["doctor", "--json"]).json();
        for name in ["policy", "lock", "policy-lock-match", "hooks", "probe"] {
            let mut checks = checks.as_array().unwrap().iter();
            let check = checks.find(|check| check["name"] == name).unwrap();
            assert_eq!(check["status"], "pass", "{check}");
        }
        // A new home has not yet told any agent to trust the folder.
        for check in checks.as_array().unwrap() {
            let is_about_trust = check["name"].as_str().unwrap().contains("trust");
            assert!(check["status"] != "fail" || is_about_trust, "{check}");
        }
    }
}

#[test]
fn compiling_again_keeps_the_policy_its_hash_and_the_pinned_action() {
    for release in RELEASES {
        let sandbox = release.repository();
        sandbox.scout(&["compile"]).ok();
        assert_eq!(sandbox.read(POLICY_FILE), release.text("policy.json"));
        let lock = sandbox.read_json(LOCK_FILE);
        assert_eq!(lock["policy_sha256"], release.policy_hash());
        let pin = "example/frontier-scout@0123456789abcdef0123456789abcdef01234567";
        assert!(sandbox.read(WORKFLOW_FILE).contains(pin));

        let settings = sandbox.read_json(".claude/settings.json");
        let entries = settings["hooks"]["PreToolUse"].as_array().unwrap();
        assert_eq!(entries.len(), 1, "the old entry is replaced, not doubled");
    }
}

#[test]
fn uninstall_knows_the_stored_hooks_and_workflow() {
    for release in RELEASES {
        let sandbox = release.repository();
        sandbox.scout(&["uninstall"]).ok();
        for (_, place) in release.places() {
            let left = std::fs::read_to_string(sandbox.path(place)).unwrap_or_default();
            assert!(!left.contains("frontier-scout-hook"), "{place}: {left}");
        }
        assert!(!sandbox.path(WORKFLOW_FILE).exists());
    }
}
