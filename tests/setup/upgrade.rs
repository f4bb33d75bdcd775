//! Settings that release 3.0.0 compiled.

use scout_testkit::Sandbox;
use serde_json::json;

use crate::doctor::{doctor, stub_claude};
use crate::{SETTINGS, strings};

const LEAVES_SANDBOX: &str = "Bash(dangerouslyDisableSandbox:true)";

fn compiled_by_3_0_0() -> Sandbox {
    let sandbox = Sandbox::guarded(&json!({
        "allowed_file_globs": ["src/**"],
        "allowed_shell_commands": ["acme-lint"],
        "protected_file_globs": ["infra/**"],
        "blocked_shell_commands": ["sudo"],
    }));
    sandbox.write(SETTINGS, include_str!("settings-3.0.0.json"));
    stub_claude(&sandbox);
    sandbox
}

#[test]
fn they_still_guard_until_someone_compiles() {
    let sandbox = compiled_by_3_0_0();
    assert_eq!(sandbox.bash("sudo ls").decision(), "deny");
    doctor(&sandbox, &[]).ok().says("frontier-scout compile");
    sandbox
        .scout(&["compile", "--check"])
        .exits(1)
        .says(SETTINGS);
}

#[test]
fn a_compile_takes_out_our_edit_rules_keeps_the_users_and_asks_about_leaving_the_sandbox() {
    let sandbox = compiled_by_3_0_0();
    let mut settings = sandbox.read_json(SETTINGS);
    let allowed = settings["permissions"]["allow"].as_array_mut().unwrap();
    assert!(allowed.contains(&json!("Edit(/src/**)")));
    allowed.push(json!("Edit(/notes/**)"));
    sandbox.write(SETTINGS, settings.to_string());

    sandbox.scout(&["compile"]).ok();
    let rules = &sandbox.read_json(SETTINGS)["permissions"];
    assert_eq!(
        strings(&rules["allow"]),
        ["Bash(acme-lint:*)", "Edit(/notes/**)"]
    );
    assert!(strings(&rules["ask"]).contains(&LEAVES_SANDBOX));
    doctor(&sandbox, &[]).ok();
}

#[test]
fn removing_the_sandbox_rule_from_todays_settings_is_drift() {
    let sandbox = Sandbox::guarded(&json!({}));
    sandbox.write(
        SETTINGS,
        sandbox
            .read(SETTINGS)
            .replacen(LEAVES_SANDBOX, "Bash(x:*)", 1),
    );
    sandbox
        .scout(&["compile", "--check"])
        .exits(1)
        .says(SETTINGS);
}
