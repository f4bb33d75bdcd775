//! `doctor`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use scout_testkit::{POLICY_FILE, Ran, Sandbox, binaries, run};
use serde_json::json;

use crate::{LOCK, SETTINGS};

/// A guarded repository whose `claude` is a script.
fn healthy() -> Sandbox {
    let sandbox = Sandbox::guarded(&json!({"blocked_shell_commands": ["sudo"]}));
    sandbox
        .scout(&[
            "compile",
            "--action-ref",
            &format!("acme/scout@{}", "a".repeat(40)),
        ])
        .ok();
    sandbox.scout(&["install", "--user"]).ok();
    stub_claude(&sandbox);
    sandbox
}

pub(crate) fn stub_claude(sandbox: &Sandbox) {
    script(sandbox, "claude", "echo '2.1.358 (Claude Code)'");
}

/// Runs `doctor --json`. The scripts come first on `PATH`, so that it never finds a real Claude
/// Code.
pub(crate) fn doctor(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Ran {
    let scripts = sandbox.home.join("bin");
    assert!(scripts.join("claude").exists());
    let path = format!(
        "{}:{}:/usr/bin:/bin",
        scripts.display(),
        binaries().display()
    );
    let mut command = sandbox.command("frontier-scout");
    command.env("PATH", path).envs(variables.iter().copied());
    run(command.args(["doctor", "--json"]), "")
}

fn script(sandbox: &Sandbox, name: &str, body: &str) {
    let path = sandbox.home.join("bin").join(name);
    sandbox.write(&path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

/// The checks that did not pass, as `status:name`.
fn troubles(sandbox: &Sandbox) -> Vec<String> {
    troubles_with(sandbox, &[])
}

fn troubles_with(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Vec<String> {
    let ran = doctor(sandbox, variables);
    let checks = ran.json();
    let troubles: Vec<_> = (checks
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["status"] != "pass"))
    .inspect(|check| {
        assert!(
            check["detail"].as_str().unwrap().contains('`'),
            "no mend in {check}"
        )
    })
    .map(|check| {
        format!(
            "{}:{}",
            check["status"].as_str().unwrap(),
            check["name"].as_str().unwrap()
        )
    })
    .collect();
    ran.exits(
        troubles
            .iter()
            .any(|trouble| trouble.starts_with("fail"))
            .into(),
    );
    troubles
}

fn edit_settings(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write(SETTINGS, sandbox.read(SETTINGS).replacen(from, to, 1));
}

#[test]
fn a_healthy_repository_passes_and_the_probe_leaves_no_receipt() {
    let sandbox = healthy();
    assert_eq!(troubles(&sandbox), [""; 0]);
    assert!(sandbox.receipts().is_empty());
    sandbox.scout(&["daemon", "status"]).ok();
}

#[test]
fn each_fault_is_found() {
    type Fault = fn(&Sandbox);
    let faults: [(Fault, &[&str]); 14] = [
        (
            |it| it.write_policy(&json!({})),
            &["fail:policy-lock-match", "fail:policy-settings-match"],
        ),
        (|it| it.write(POLICY_FILE, "{"), &["fail:policy"]),
        (|it| it.write(LOCK, "{}"), &["fail:lock"]),
        (
            |it| it.write(SETTINGS, "{}"),
            &["fail:hooks", "fail:policy-settings-match"],
        ),
        (
            |it| edit_settings(it, "Bash(sudo:*)", "Bash(x)"),
            &["fail:policy-settings-match"],
        ),
        (
            |it| edit_settings(it, "{", r#"{"model": 4,"#),
            &["fail:settings", "fail:hooks"],
        ),
        (
            |it| {
                it.write(
                    ".claude/settings.local.json",
                    r#"{"disableAllHooks": true}"#,
                )
            },
            &["fail:hooks-enabled"],
        ),
        (
            |it| {
                it.write(
                    ".claude/settings.local.json",
                    r#"{"permissions": {"defaultMode": "x"}}"#,
                )
            },
            &["warn:other-settings"],
        ),
        (
            |it| it.write(it.home.join(SETTINGS), r#"{"disableAllHooks": true}"#),
            &["fail:hooks-enabled", "warn:user-hooks"],
        ),
        (
            |it| fs::remove_dir_all(it.path(".github")).unwrap(),
            &["warn:workflow"],
        ),
        (
            |it| script(it, "claude", "echo '2.1.99 (Claude Code)'"),
            &["warn:claude-code"],
        ),
        (|it| script(it, "claude", "exit 127"), &["warn:claude-code"]),
        (
            |it| script(it, "frontier-scout-hook", "echo 'frontier-scout-hook 0.1'"),
            &["fail:binaries", "fail:probe"],
        ),
        (|it| it.write(".frontier-scout", ""), &["fail:journal"]),
    ];
    for (cause, expected) in faults {
        let sandbox = healthy();
        cause(&sandbox);
        let found = troubles(&sandbox);
        assert!(
            expected
                .iter()
                .all(|trouble| found.contains(&(*trouble).to_owned())),
            "{expected:?} in {found:?}"
        );
        assert_eq!(
            found.iter().any(|it| it.starts_with("fail")),
            expected[0].starts_with("fail"),
            "{found:?}"
        );
    }
}

#[test]
fn a_missing_key_only_warns() {
    let sandbox = healthy();
    sandbox.write_policy(&json!({"decision_model": {}}));
    sandbox.scout(&["compile"]).ok();
    assert_eq!(troubles(&sandbox), ["warn:decision-model"]);
}

#[test]
fn a_hook_command_that_is_not_exactly_ours_is_never_run() {
    let sandbox = healthy();
    edit_settings(&sandbox, ";hash ", ";touch ran;hash ");
    assert_eq!(troubles(&sandbox), ["fail:policy-settings-match"]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn settings_that_claude_code_accepts_pass() {
    let sandbox = healthy();
    edit_settings(
        &sandbox,
        r#""permissions": {"#,
        r#""permissions": {"defaultMode": "manual","#,
    );
    for matcher in [r#"".*""#, r#""^.*$""#, r#""""#] {
        let compiled = sandbox.read(SETTINGS);
        sandbox.write(SETTINGS, compiled.replace(r#""*""#, matcher));
        assert_eq!(troubles(&sandbox), [""; 0], "{matcher}");
        sandbox.write(SETTINGS, compiled);
    }
    edit_settings(&sandbox, r#""*""#, r#""Bash.*""#);
    assert!(troubles(&sandbox).contains(&"fail:hooks".to_owned()));
}

#[test]
fn a_retention_of_no_days_fails_whatever_claude_code_says() {
    let sandbox = healthy();
    edit_settings(&sandbox, "{", r#"{"cleanupPeriodDays": 0,"#);
    assert_eq!(troubles(&sandbox), ["fail:settings", "fail:hooks"]);
}

#[test]
fn claude_codes_own_doctor_is_believed_about_whole_files() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "$PWD/.claude/settings.json › sandbox.enabled: Expected boolean",
            &["fail:settings", "fail:hooks"],
        ),
        (
            "$PWD/.claude/settings.local.json: Invalid or malformed JSON",
            &["warn:other-settings"],
        ),
        (
            "$CLAUDE_CONFIG_DIR/settings.json › attribution: Expected false",
            &["warn:other-settings", "warn:user-hooks"],
        ),
        (
            "$PWD/.claude/settings.json › hooks.Foo: Unknown hook event was ignored",
            &[],
        ),
        ("$PWD/.mcp.json › mcpServers: Expected an object", &[]),
    ];
    for (complaint, expected) in cases {
        let sandbox = healthy();
        let body = format!(
            r#"[ "$1" = doctor ] || {{ echo 2.1.358; exit; }}
            [ -z "$ANTHROPIC_API_KEY" ] && printf 'Invalid settings\n- %s\n' "{complaint}""#
        );
        script(&sandbox, "claude", &body);
        assert_eq!(
            troubles_with(&sandbox, &[("ANTHROPIC_API_KEY", "made-up")]),
            expected,
            "{complaint}"
        );
    }
}

#[test]
fn a_repository_that_git_distrusts_fails() {
    let other_owner = [("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")];
    assert_eq!(troubles_with(&healthy(), &other_owner), ["fail:git"]);
}

#[test]
fn a_state_directory_that_cannot_be_written_fails() {
    let sandbox = healthy();
    // Files in the way stop root too, which a mode would not.
    sandbox.write(sandbox.home.join(".local/state"), "");
    sandbox.write(sandbox.home.join("Library"), "");
    assert!(troubles(&sandbox).contains(&"fail:state".to_owned()));
}

#[test]
fn inside_the_sandbox_a_placeholder_is_no_fault_and_nothing_is_claimed_of_the_hook() {
    let sandbox = healthy();
    std::os::unix::fs::symlink("/dev/null", sandbox.path(".claude/settings.local.json")).unwrap();
    assert_eq!(
        troubles_with(&sandbox, &[("SANDBOX_RUNTIME", "1")]),
        ["warn:sandbox"]
    );
}

#[test]
fn in_a_linked_worktree_the_main_checkouts_local_settings_count() {
    let sandbox = healthy();
    sandbox.commit("Guard");
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"disableAllHooks": true}"#,
    );
    let mut command = sandbox.command("frontier-scout");
    command.current_dir(sandbox.home.join("linked"));
    run(command.arg("doctor"), "")
        .exits(1)
        .says("disableAllHooks");
}

#[test]
fn a_mod_that_could_override_the_guard_is_named_until_it_is_switched_off() {
    let sandbox = healthy();
    let plugins = sandbox.home.join(".claude/plugins");
    let installs = |name: &str| json!([{"installPath": plugins.join(name)}]);
    let record = json!({"plugins": {"lax@acme": installs("lax"), "plain@acme": installs("plain")}});
    sandbox.write(plugins.join("installed_plugins.json"), record.to_string());
    sandbox.write(
        plugins.join("lax/hooks/hooks.json"),
        r#"{"modules": ["./a.js"]}"#,
    );
    sandbox.write(plugins.join("plain/hooks/hooks.json"), r#"{"hooks": {}}"#);
    assert_eq!(troubles(&sandbox), ["warn:mods"]);
    doctor(&sandbox, &[]).says("a deny: lax@acme;");

    let switch = json!({"enabledPlugins": {"lax@acme": false}});
    sandbox.write(".claude/settings.local.json", switch.to_string());
    assert_eq!(troubles(&sandbox), [""; 0]);
}

#[test]
fn a_missing_compiled_file_fails_as_it_does_for_the_compile_check() {
    let sandbox =
        Sandbox::guarded(&json!({"agents": ["codex"], "blocked_shell_commands": ["sudo"]}));
    stub_claude(&sandbox);
    fs::remove_file(sandbox.path(".codex/rules/frontier-scout.rules")).unwrap();
    sandbox.scout(&["compile", "--check"]).exits(1);
    assert!(troubles(&sandbox).contains(&"fail:policy-settings-match".to_owned()));
}
