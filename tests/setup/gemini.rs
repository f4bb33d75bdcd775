//! Gemini CLI's settings, merged with what the user has in them.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

const SETTINGS: &str = ".gemini/settings.json";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({"agents": ["gemini"]}));
    sandbox
}

fn status_of(sandbox: &Sandbox, name: &str) -> Value {
    let report = sandbox.scout(&["doctor", "--json"]).json();
    let mut checks = report.as_array().unwrap().iter();
    checks.find(|check| check["name"] == name).unwrap()["status"].clone()
}

#[test]
fn settings_with_comments_come_back_byte_for_byte() {
    let sandbox = project();
    let settings = "{\n  // Ours\n  \"ui\": {\"theme\": \"a\"}\n}\n";
    sandbox.write(SETTINGS, settings);
    sandbox.scout(&["compile"]).ok().says("Trust folder");
    let compiled = sandbox.read(SETTINGS);
    assert!(compiled.contains("// Ours") && compiled.contains("\"timeout\": 60000"));
    sandbox.scout(&["uninstall"]).ok();
    assert_eq!(sandbox.read(SETTINGS), settings);
}

#[test]
fn doctor_follows_the_users_trust_and_switches() {
    let sandbox = project();
    sandbox.scout(&["compile"]).ok();
    let (home, repo) = (
        sandbox.home.to_str().unwrap(),
        sandbox.repo.to_str().unwrap(),
    );
    for (rules, status) in [
        (json!({}), "fail"),
        (json!({home: "TRUST_FOLDER"}), "pass"),
        (json!({format!("{home}/other"): "TRUST_PARENT"}), "pass"),
        (json!({home: "TRUST_FOLDER", repo: "DO_NOT_TRUST"}), "fail"),
    ] {
        sandbox.write("../.gemini/trustedFolders.json", rules.to_string());
        assert_eq!(
            status_of(&sandbox, "gemini-folder-trust"),
            status,
            "{rules}"
        );
    }
    for (switches, status) in [
        (json!({}), "pass"),
        (json!({"enabled": false}), "fail"),
        (json!({"disabled": ["frontier-scout"]}), "fail"),
    ] {
        let settings = json!({"hooksConfig": switches}).to_string();
        sandbox.write("../.gemini/settings.json", settings);
        assert_eq!(status_of(&sandbox, "gemini-hooks"), status, "{switches}");
    }
}
