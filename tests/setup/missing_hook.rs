//! What a compiled entry does for a teammate who lacks the binaries, or whose agent cannot find
//! them.

use std::path::Path;

use scout_testkit::{Ran, Sandbox, binaries, run};
use serde_json::json;

use crate::SETTINGS;
use crate::doctor::{doctor, stub_claude};

const LINK: &str = ".local/bin/frontier-scout-hook";

/// Runs the gating entry on a blocked command, with none of our binaries on `PATH`.
fn gate(sandbox: &Sandbox, shell: &str, variables: &[(&str, &Path)]) -> Ran {
    let settings = sandbox.read_json(SETTINGS);
    let line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str();
    let mut command = sandbox.command(shell);
    command
        .args(["-c", line.unwrap()])
        .env("PATH", "/nowhere")
        .env("TMPDIR", &sandbox.home)
        .envs(variables.iter().copied());
    let event = sandbox.pre_tool_use("Bash", &json!({"command": "sudo ls"}));
    run(&mut command, event.to_string())
}

#[test]
fn the_block_starts_with_the_hint_which_stays_text() {
    let hints = [
        "npm install -g @acme/scout",
        r#"it's "$(touch ran)" `touch ran` 100%s \n \ — see https://acme.test/?a=1&b"#,
    ];
    for hint in hints {
        let sandbox = Sandbox::guarded(&json!({"install_hint": hint}));
        for shell in ["/bin/sh", "/bin/bash"] {
            let ran = gate(&sandbox, shell, &[]).exits(2);
            assert_eq!(ran.stderr.lines().next(), Some(hint));
            let reply = ran.json();
            let reason = reply["hookSpecificOutput"]["permissionDecisionReason"].as_str();
            assert_eq!(reason.unwrap().lines().next(), Some(hint));
        }
        assert!(!sandbox.path("ran").exists());
    }
}

#[test]
fn without_a_hint_the_block_starts_with_ours() {
    let ran = gate(&Sandbox::guarded(&json!({})), "/bin/sh", &[]).exits(2);
    assert!(ran.stderr.lines().next().unwrap().contains("cargo install"));
}

#[test]
fn a_trial_warns_once_and_lets_calls_through_even_from_a_subdirectory() {
    let sandbox = Sandbox::guarded(&json!({"mode": "observe", "install_hint": "just tools"}));
    sandbox.write("src/a.rs", "");
    let start = sandbox.path("src");
    let in_subdirectory = [("CLAUDE_PROJECT_DIR", start.as_path())];
    let first = gate(&sandbox, "/bin/sh", &in_subdirectory);
    let warning = first.ok().json()["systemMessage"].to_string();
    assert!(warning.contains("just tools"), "{warning}");

    let second = gate(&sandbox, "/bin/sh", &in_subdirectory).ok();
    assert_eq!(format!("{}{}", second.stdout, second.stderr), "");
}

#[test]
fn only_the_policys_own_mode_makes_a_trial() {
    let sandbox = Sandbox::guarded(&json!({"policy_notes": r#"was "mode": "observe""#}));
    gate(&sandbox, "/bin/sh", &[]).exits(2);

    let sandbox = Sandbox::guarded(&json!({"mode": "observe"}));
    let baseline = [("FRONTIER_SCOUT_BASELINE", Path::new("/baseline.json"))];
    gate(&sandbox, "/bin/sh", &baseline).exits(2);
}

#[test]
fn an_entry_is_the_same_whatever_the_policy() {
    let hooks = |policy| Sandbox::guarded(&policy).read_json(SETTINGS)["hooks"].clone();
    let trial = json!({"mode": "observe", "install_hint": "just tools"});
    assert_eq!(hooks(trial), hooks(json!({})));
}

#[test]
fn installing_for_the_user_links_a_hook_that_only_the_shell_would_find() {
    let sandbox = Sandbox::guarded(&json!({"blocked_shell_commands": ["sudo"]}));
    stub_claude(&sandbox);
    doctor(&sandbox, &[]).says("finds no hook and blocks");

    sandbox.scout(&["install", "--user"]).ok().says(LINK);
    assert_eq!(gate(&sandbox, "/bin/sh", &[]).decision(), "deny");
    assert_eq!(sandbox.receipts().len(), 1);
    doctor(&sandbox, &[]).ok().says("whatever its PATH");

    sandbox.scout(&["uninstall", "--user"]).ok();
    assert!(!sandbox.home.join(LINK).is_symlink());
}

#[test]
fn a_stale_link_is_renewed_and_an_installers_own_is_left_alone() {
    let sandbox = Sandbox::new();
    let link = sandbox.home.join(LINK);
    std::fs::create_dir_all(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink("/old/node/bin/frontier-scout-hook", &link).unwrap();
    sandbox.scout(&["install", "--user"]).ok();
    let hook = binaries().join("frontier-scout-hook").canonicalize();
    assert_eq!(link.read_link().unwrap(), hook.unwrap());

    sandbox.write(link.with_file_name("frontier-scout"), "");
    sandbox.scout(&["uninstall", "--user"]).ok();
    assert!(link.is_symlink());
}
