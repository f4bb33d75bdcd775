//! Settings files are shared with their user, who must lose nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use scout_testkit::{Sandbox, run};
use serde_json::json;

use crate::{LOCK, SETTINGS, keys, strings};

const THEIRS: &str = r#"{
    "model": "opus",
    "permissions": { "deny": ["Bash(sudo:*)", "Read(~/x)"], "allow": [] },

    "hooks": {
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "./caf\u00e9 é"}]}
        ]
    },
    "cleanupPeriodDays": 30.0, "x": 1.50e2
}
"#;

fn compiled_over(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, settings);
    sandbox.write_policy(
        &json!({"blocked_shell_commands": ["sudo", "mkfs"], "allowed_file_globs": ["src/**"]}),
    );
    assert_eq!(sandbox.scout(&["compile"]).ok().stderr, "");
    sandbox
}

#[test]
fn their_keys_rules_and_hooks_come_first_and_keep_their_order() {
    let settings = compiled_over(THEIRS).read_json(SETTINGS);
    assert_eq!(
        keys(&settings)[..5],
        ["model", "permissions", "hooks", "cleanupPeriodDays", "x"]
    );
    assert_eq!(
        strings(&settings["permissions"]["deny"]),
        ["Bash(sudo:*)", "Read(~/x)", "Bash(mkfs:*)"]
    );
    let groups = settings["hooks"]["PreToolUse"].as_array().unwrap();
    assert_eq!(
        (groups.len(), &groups[0]["matcher"], &groups[1]["matcher"]),
        (2, &json!("Bash"), &json!("*"))
    );
}

#[test]
fn uninstall_restores_every_byte_however_the_file_was_saved() {
    let windows = format!(
        "\u{feff}{}",
        THEIRS.replace("    ", "\t").replace('\n', "\r\n")
    );
    let twice = r#"{"permissions":{"deny":["a"]},"permissions":{"deny":["b"]}}"#;
    for saved in [
        THEIRS,
        &windows,
        twice,
        "{}\n",
        r#"{"hooks":{},"permissions":{"ask":[]}}"#,
    ] {
        let sandbox = compiled_over(saved);
        let compiled = sandbox.read(SETTINGS);
        assert!(compiled.contains("frontier-scout-hook"));
        assert!(
            !saved.contains('\r')
                || compiled.matches('\n').count() == compiled.matches("\r\n").count()
        );
        sandbox.scout(&["compile", "--check"]).ok();
        sandbox.scout(&["uninstall"]).ok();
        assert_eq!(sandbox.read(SETTINGS), saved);
    }
}

#[test]
fn our_rules_get_a_line_each_in_a_file_of_one_line() {
    let settings = compiled_over(r#"{"model":"opus"}"#).read(SETTINGS);
    assert!(
        settings
            .lines()
            .any(|line| line.trim() == r#""Bash(sudo:*)","#),
        "{settings}"
    );
}

#[test]
fn a_fresh_clone_drops_our_rules_and_keeps_the_same_rule_of_theirs() {
    let sandbox = compiled_over(THEIRS);
    let mut settings = sandbox.read_json(SETTINGS);
    settings["permissions"]["deny"]
        .as_array_mut()
        .unwrap()
        .push("Bash(reboot:*)".into());
    sandbox.write(SETTINGS, settings.to_string());
    sandbox.scout(&["compile", "--check"]).ok();
    sandbox.commit("Set up");

    sandbox.git(&["clone", "-q", ".", "../clone"]);
    sandbox.write("../clone/frontier-scout.policy.json", "{}");
    sandbox.scout(&["compile", "--repo", "../clone"]).ok();
    let rules = &sandbox.read_json(format!("../clone/{SETTINGS}"))["permissions"];
    assert_eq!(
        strings(&rules["deny"]),
        ["Bash(sudo:*)", "Read(~/x)", "Bash(reboot:*)"]
    );
    assert_eq!(rules["allow"], json!([]));
}

#[test]
fn an_older_hook_of_ours_is_replaced_and_its_neighbour_stays() {
    let hooks = json!([{"type": "command", "command": "frontier-scout-hook"}, {"type": "command", "command": "lint"}]);
    let sandbox = compiled_over(&json!({"hooks": {"PreToolUse": [{"hooks": hooks}]}}).to_string());
    let groups = &sandbox.read_json(SETTINGS)["hooks"]["PreToolUse"];
    assert_eq!(groups[0], json!({"hooks": [hooks[1]]}));
    assert_eq!(groups[1]["hooks"][0]["onFailure"], "block");
}

#[test]
fn a_symlink_and_its_targets_mode_survive() {
    let sandbox = Sandbox::guarded(&json!({}));
    let target = sandbox.path("shared.json");
    fs::write(&target, "{}").unwrap();
    fs::set_permissions(&target, Permissions::from_mode(0o600)).unwrap();
    fs::remove_file(sandbox.path(SETTINGS)).unwrap();
    symlink("../shared.json", sandbox.path(SETTINGS)).unwrap();
    sandbox.scout(&["compile"]).ok();
    assert!(
        sandbox.path(SETTINGS).is_symlink()
            && sandbox.read("shared.json").contains("frontier-scout-hook")
    );
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn a_file_that_cannot_be_merged_stops_everything() {
    for (saved, cause) in [
        (&b"{\"a\": 1,\n}"[..], "line 2"),
        (b"[]", "not a JSON object"),
        (
            br#"{"permissions": {"ask": "all"}}"#,
            "`permissions.ask` that is not a list",
        ),
        (br#"{"hooks": []}"#, "`hooks` that is not an object"),
        (b"\xff\xfe{\0}\0", "UTF-8"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, saved);
        sandbox.scout(&["init"]).exits(1).says(SETTINGS).says(cause);
        assert_eq!(fs::read(sandbox.path(SETTINGS)).unwrap(), saved);
        assert!(!sandbox.path(LOCK).exists());
    }
}

#[test]
fn the_user_level_gets_the_same_hooks_and_no_rule() {
    let sandbox = Sandbox::guarded(&json!({"blocked_shell_commands": ["sudo"]}));
    let user = sandbox.home.join(SETTINGS);
    sandbox.scout(&["install"]).exits(2);
    sandbox.scout(&["install", "--user"]).ok();
    assert_eq!(
        sandbox.read_json(&user),
        json!({"hooks": sandbox.read_json(SETTINGS)["hooks"]})
    );
    sandbox.scout(&["uninstall", "--user"]).ok();
    assert!(!user.exists() && sandbox.path(SETTINGS).exists());

    sandbox.write("../config/settings.json", THEIRS);
    for (command, has_hook) in [("install", true), ("install", true), ("uninstall", false)] {
        let mut scout = sandbox.command("frontier-scout");
        run(
            scout
                .env("CLAUDE_CONFIG_DIR", sandbox.home.join("config"))
                .args([command, "--user"]),
            "",
        )
        .ok();
        assert_eq!(
            sandbox
                .read("../config/settings.json")
                .matches("onFailure")
                .count(),
            2 * usize::from(has_hook)
        );
    }
    assert_eq!(sandbox.read("../config/settings.json"), THEIRS);
}

#[test]
fn what_they_added_in_between_outlasts_uninstall() {
    let sandbox = compiled_over("{}");
    let mut settings = sandbox.read_json(SETTINGS);
    settings["permissions"]["deny"]
        .as_array_mut()
        .unwrap()
        .push("Bash(sudo:*)".into());
    sandbox.write(SETTINGS, settings.to_string());
    sandbox.scout(&["uninstall"]).ok();
    assert_eq!(
        sandbox.read_json(SETTINGS),
        json!({"permissions": {"deny": ["Bash(sudo:*)"]}})
    );
}

#[test]
fn the_lock_is_never_written_through_a_symlink_to_another_file() {
    let sandbox = crate::repo_with(&["../notes=mine"]);
    symlink("../notes", sandbox.path(LOCK)).unwrap();
    sandbox.scout(&["init"]).exits(1).says("symlink");
    assert_eq!(sandbox.read("../notes"), "mine");
}
