//! Codex's files, merged with what the user has in them.

use scout_testkit::Sandbox;
use serde_json::json;

const HOOKS: &str = ".codex/hooks.json";
const CONFIG: &str = ".codex/config.toml";
const RULES: &str = ".codex/rules/frontier-scout.rules";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({
        "agents": ["codex"],
        "allowed_shell_commands": ["make test"],
        "blocked_shell_commands": ["git push --force"],
    }));
    sandbox
}

#[test]
fn only_blocked_commands_get_rules_and_uninstall_leaves_nothing() {
    let sandbox = project();
    sandbox.scout(&["compile"]).ok().says("/hooks");
    let rules = sandbox.read(RULES);
    assert!(rules.contains(r#"["git","push","--force"], decision="forbidden""#));
    assert!(!rules.contains("make"));
    let hooks = sandbox.read_json(HOOKS);
    assert_eq!(crate::keys(&hooks), ["hooks"]);
    assert_eq!(
        hooks["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"],
        "block"
    );

    // A changed hook would have to be trusted again.
    sandbox.write_policy(&json!({"agents": ["codex"], "mode": "observe"}));
    sandbox.scout(&["compile"]).ok();
    assert_eq!(sandbox.read_json(HOOKS), hooks);
    assert!(!sandbox.path(RULES).exists());

    sandbox.scout(&["uninstall"]).ok();
    assert!(!sandbox.path(".codex").exists());
}

#[test]
fn the_users_config_comes_back_byte_for_byte() {
    for config in [
        "# Ours\nmodel   = 'a'  # why\n\n[mcp_servers.db]\ncommand = \"db\"\n",
        "\u{feff}model = 'a'\r\n\r\n[features]\r\nother = false # no\r\n",
        "[features]\n",
        "features.other = true\n",
        "[features.deep]\nother = true\n",
        "[features]\nhooks = true\n",
        "# Only a comment\n",
        "model = 'a'",
    ] {
        let sandbox = project();
        sandbox.write(CONFIG, config);
        sandbox.scout(&["compile"]).ok();
        let compiled = sandbox.read(CONFIG);
        assert!(compiled.contains("hooks = true"), "{compiled}");
        sandbox.scout(&["compile"]).ok();
        assert_eq!(sandbox.read(CONFIG), compiled);
        sandbox.scout(&["uninstall"]).ok();
        assert_eq!(sandbox.read(CONFIG), config, "from {compiled:?}");
    }
}

#[test]
fn a_config_that_does_not_parse_stops_the_compile() {
    let sandbox = project();
    sandbox.write(CONFIG, "model = 'a'\n[features\n");
    let ran = sandbox
        .scout(&["compile"])
        .says("not valid TOML")
        .says("line 2");
    assert_ne!(ran.code, 0);
    assert!(!sandbox.path(HOOKS).exists());
}

#[test]
fn doctor_names_what_keeps_the_hooks_from_loading() {
    for (file, text, fault) in [
        (CONFIG, "[features]\nhooks = false\n", "switches hooks off"),
        (HOOKS, r#"{"version": 1}"#, "has the key `version`"),
        (CONFIG, "", "Trust this folder?"),
    ] {
        let sandbox = project();
        sandbox.write(file, text);
        sandbox.scout(&["compile"]).ok();
        sandbox.scout(&["doctor"]).exits(1).says(fault);
    }
}
