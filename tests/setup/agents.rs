//! Choosing the agents that a repository is set up for.

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

use crate::doctor::{doctor, stub_claude};
use crate::{LOCK, SETTINGS, repo_with, strings};

const PLUGIN: &str = ".opencode/plugins/frontier-scout.js";
const USER_PLUGIN: &str = ".config/opencode/plugins/frontier-scout.js";
const ALL: [&str; 6] = ["claude", "codex", "copilot", "cursor", "gemini", "opencode"];

#[test]
fn init_adds_the_agents_that_the_repository_shows_signs_of() {
    let sandbox = repo_with(&[r#"opencode.jsonc={"mcp": {"db": {}}} // ours"#, "GEMINI.md"]);
    sandbox
        .scout(&["init"])
        .ok()
        .says("Claude Code, Gemini CLI and OpenCode")
        .says("db");
    let expected = ["claude", "gemini", "opencode"];
    assert_eq!(strings(&sandbox.read_json(POLICY_FILE)["agents"]), expected);
    assert_eq!(strings(&sandbox.read_json(LOCK)["targets"]), expected);
    assert!(sandbox.path(PLUGIN).exists());
}

#[test]
fn a_named_agent_replaces_the_default_in_a_new_policy_and_joins_an_old_one() {
    let sandbox = Sandbox::new();
    sandbox.scout(&["init", "--agent", "opencode"]).ok();
    assert!(sandbox.path(PLUGIN).exists() && !sandbox.path(SETTINGS).exists());

    let sandbox = Sandbox::guarded(&json!({"policy_notes": "kept"}));
    sandbox.scout(&["init", "--agent", "opencode"]).ok();
    let policy = json!({"policy_notes": "kept", "agents": ["claude", "opencode"]});
    assert_eq!(sandbox.read_json(POLICY_FILE), policy);
    sandbox.scout(&["compile", "--check"]).ok();
    sandbox
        .scout(&["init", "--agent", "emacs"])
        .exits(2)
        .says("opencode");
}

#[test]
fn an_agent_that_is_dropped_loses_our_entries_and_nothing_else() {
    let own_settings = "{\n  \"model\": \"opus\"\n}\n";
    let sandbox = repo_with(&[&format!("{SETTINGS}={own_settings}")]);
    sandbox.write_policy(&json!({"agents": ALL, "blocked_shell_commands": ["sudo"]}));
    sandbox.scout(&["compile"]).ok();
    sandbox.scout(&["compile", "--check"]).ok();

    sandbox.write_policy(&json!({"agents": ["opencode"]}));
    sandbox
        .scout(&["compile", "--check"])
        .exits(1)
        .says(SETTINGS);
    sandbox.scout(&["compile"]).ok();
    assert_eq!(sandbox.read(SETTINGS), own_settings);
    let left = sandbox.git(&["ls-files", "--others"]);
    assert_eq!(
        Vec::from_iter(left.lines()),
        [SETTINGS, PLUGIN, POLICY_FILE, LOCK]
    );
}

#[test]
fn a_target_is_compiled_alone_and_a_later_compile_keeps_it() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({}));
    sandbox
        .scout(&["compile", "--target", "opencode"])
        .ok()
        .says("init --agent opencode");
    assert!(!sandbox.path(SETTINGS).exists());
    sandbox.scout(&["compile"]).ok();
    assert!(sandbox.path(PLUGIN).exists() && sandbox.path(SETTINGS).exists());
}

#[test]
fn uninstalling_leaves_nothing_of_any_agents() {
    let sandbox = Sandbox::guarded(&json!({"agents": ALL}));
    sandbox.scout(&["install", "--user"]).ok();
    assert!(sandbox.home.join(USER_PLUGIN).exists());
    sandbox
        .scout(&["uninstall", "--user", "--agent", "opencode"])
        .ok();
    assert!(!sandbox.home.join(USER_PLUGIN).exists() && sandbox.home.join(SETTINGS).exists());

    sandbox.scout(&["uninstall", "--user"]).ok();
    sandbox.scout(&["uninstall"]).ok();
    let mut find = sandbox.command("find");
    find.arg(&sandbox.home)
        .args(["-name", ".git", "-prune", "-o", "!", "-type", "d", "-print"]);
    let left = scout_testkit::run(&mut find, "").ok().stdout;
    assert_eq!(left.trim_end(), sandbox.path(POLICY_FILE).to_str().unwrap());
}

#[test]
fn a_broken_file_of_an_agent_that_was_never_set_up_is_no_obstacle() {
    let sandbox = repo_with(&[".gemini/settings.json={", "../.gemini/settings.json={"]);
    sandbox.write_policy(&json!({}));
    for command in [&["compile"][..], &["uninstall"], &["uninstall", "--user"]] {
        sandbox.scout(command).ok();
    }
}

#[test]
fn someone_elses_plugin_of_our_name_is_never_replaced() {
    let sandbox = repo_with(&[&format!("{PLUGIN}=export const Mine = 1")]);
    sandbox.scout(&["init"]).exits(1).says("another name");
    assert_eq!(sandbox.read(PLUGIN), "export const Mine = 1");
}

#[test]
fn doctor_finds_an_edited_plugin_and_a_variable_that_skips_it() {
    let sandbox = Sandbox::guarded(&json!({"agents": ["opencode"]}));
    stub_claude(&sandbox);
    sandbox.write(PLUGIN, sandbox.read(PLUGIN).replace('\n', "\r\n"));
    doctor(&sandbox, &[]).ok().says("denied the probe");
    doctor(&sandbox, &[("OPENCODE_DISABLE_PROJECT_CONFIG", "1")]).exits(1);

    sandbox.write(PLUGIN, sandbox.read(PLUGIN) + "export const extra = 1\n");
    doctor(&sandbox, &[]).exits(1).says("drift");
}
