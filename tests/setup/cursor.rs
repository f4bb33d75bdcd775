//! Setting Cursor up, by its documented hook file.

use scout_testkit::{Sandbox, run};

use crate::{check_named, repo_with};

const HOOK_FILE: &str = ".cursor/hooks.json";

#[test]
fn our_entries_join_the_teams_and_leave_without_a_trace() {
    let own = "{\n\t\"version\": 1,\n\t\"hooks\": {\n\t\t\"stop\": [{\"command\": \"./notify\"}]\n\t}\n}\n";
    let sandbox = repo_with(&[&format!("{HOOK_FILE}={own}")]);
    sandbox.scout(&["init"]).ok().says("untested");
    let hooks = &sandbox.read_json(HOOK_FILE)["hooks"];
    assert_eq!(hooks["stop"][0]["command"], "./notify");
    for gate in ["preToolUse", "beforeShellExecution", "beforeMCPExecution"] {
        assert_eq!(hooks[gate][0]["failClosed"], true, "{gate}");
    }
    for name in ["cursor-hooks", "cursor-probe"] {
        assert_eq!(check_named(&sandbox, name)["status"], "pass", "{name}");
    }
    sandbox.scout(&["uninstall"]).ok();
    assert_eq!(sandbox.read(HOOK_FILE), own);
}

#[test]
fn an_entry_that_makes_cursor_drop_the_file_is_named() {
    let own = r#"{"version": 1, "hooks": {"stop": [{"hooks": [{"command": "./notify"}]}]}}"#;
    let sandbox = repo_with(&[&format!("{HOOK_FILE}={own}")]);
    let init = sandbox.scout(&["init"]);
    init.says("an entry of `stop` has no `command`");
    assert_eq!(check_named(&sandbox, "cursor-hooks")["status"], "fail");
}

#[test]
fn the_users_own_hook_file_needs_no_trust() {
    let sandbox = Sandbox::new();
    sandbox.scout(&["init", "--agent", "cursor"]).ok();
    assert_eq!(check_named(&sandbox, "cursor-trust")["status"], "warn");
    sandbox
        .scout(&["install", "--user", "--agent", "cursor"])
        .ok();
    assert_eq!(check_named(&sandbox, "cursor-trust")["status"], "pass");
    sandbox.scout(&["uninstall", "--user"]).ok();
    assert!(!sandbox.home.join(HOOK_FILE).exists());
}

#[test]
fn a_missing_hook_refuses_with_the_hint() {
    let sandbox = Sandbox::new();
    sandbox.scout(&["init", "--agent", "cursor"]).ok();
    let hooks = sandbox.read_json(HOOK_FILE);
    let line = hooks["hooks"]["preToolUse"][0]["command"].as_str().unwrap();
    let mut shell = sandbox.command("/bin/sh");
    let ran = run(shell.args(["-c", line]).env("PATH", "/usr/bin:/bin"), "{}");
    let reply = ran.exits(2).says("not installed").json();
    assert_eq!(reply["permission"], "deny");
}
