//! Loading a policy: what is accepted, and what its author reads when it is not.
#![cfg(test)]

use scout_policy::LoadedPolicy;

fn load(json: &str) -> LoadedPolicy {
    LoadedPolicy::parse(json.as_bytes()).unwrap()
}

#[test]
fn a_mistake_shows_its_line_underlined_with_a_suggestion() {
    let error = LoadedPolicy::parse(b"{\n  \"protected_file_glob\": []\n}").unwrap_err();
    let expected = r#"error: unknown key `protected_file_glob`
 --> policy.json:2:3
  |
2 |   "protected_file_glob": []
  |   ^^^^^^^^^^^^^^^^^^^^^
  |
  = help: did you mean `protected_file_globs`?"#;
    assert_eq!(error.render("policy.json", false), expected);
}

#[test]
fn each_kind_of_mistake_names_its_cause() {
    for (json, cause) in [
        (
            r#"{"allowed_tools": [], "allowed_tools": []}"#,
            "duplicate key `allowed_tools`",
        ),
        (
            r#"{"approval_gates": ["netwrok"]}"#,
            "did you mean `network`?",
        ),
        (
            r#"{"allowed_tools": null}"#,
            "`allowed_tools` must be a list",
        ),
        (
            r#"{"allowed_tools": [7]}"#,
            "each item of `allowed_tools` must be a string",
        ),
        (
            r#"{"allowed_shell_commands": [" "]}"#,
            "holds an empty item",
        ),
        (r#"{"allowed_file_globs": ["!src"]}"#, "bad glob `!src`"),
        (
            r#"{"protected_file_globs": ["a[b"]}"#,
            "unclosed character class",
        ),
        (r#"{"decision_model": {"deny_at": 0.2}}"#, "at least 0.5"),
        (
            r#"{"decision_model": {"timeout_seconds": 0}}"#,
            "more than 0",
        ),
        (
            r#"{"decision_model": {"modle": "x"}}"#,
            "did you mean `model`?",
        ),
        (
            r#"{"decision_model": {"key_env": "ANTHROPIC_API_KEY"}}"#,
            "an agent's credentials",
        ),
        (r#"{"approvers": [{"name": "a"}]}"#, "`ssh_key` is missing"),
        (
            r#"{"approvers": [{"name": "a", "github": "@acme/../platform"}]}"#,
            "one team",
        ),
        (
            r#"{"approvers": [{"name": "a", "github": "a@example.com"}]}"#,
            "not a GitHub login",
        ),
        (
            r#"{"approvers": [{"name": "a", "ssh_key": "ssh-rsa AA\n* ssh-rsa BB"}]}"#,
            "not an SSH public key",
        ),
        (
            r#"{"future_key": 1, "min_version": "99.1"}"#,
            "upgrade frontier-scout",
        ),
        (r#"{"version": 1,}"#, "trailing commas"),
        ("{\"policy_notes\": \"é\t\"}", "control character"),
        ("{“version”: 1}", "straight double quotes"),
        ("[]", "the policy must be an object"),
        ("", "the policy is empty"),
        ("{\0}\0", "save it as UTF-8"),
        (&"[".repeat(200_000), "not valid JSON"),
        (&" ".repeat(1_000_001), "over the limit"),
    ] {
        let error = LoadedPolicy::parse(json.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(error.render("policy.json", false).contains(cause));
    }
}

#[test]
fn layout_does_not_change_the_hash() {
    let saved_on_windows =
        load("\u{feff}{\r\n\t\"policy_notes\": \"é\",\r\n\t\"decision_model\": null\r\n}\r\n");
    assert_eq!(
        saved_on_windows.hash(),
        load(r#"{"policy_notes":"\u00e9"}"#).hash()
    );
}

#[test]
fn a_respelt_number_is_the_same_policy() {
    let float = load(r#"{"decision_model": {"timeout_seconds": 3.0}}"#);
    let integer = load(r#"{"decision_model": {"timeout_seconds": 3}}"#);
    assert_ne!(float.hash(), integer.hash());
    assert!(float.answers_to(integer.hash()) && integer.answers_to(float.hash()));
    assert!(!float.answers_to(load(r#"{"decision_model": {"timeout_seconds": 4}}"#).hash()));
}

#[test]
fn the_defaults_are_those_that_the_python_release_locks() {
    let defaults = serde_json::to_string(load("{}").policy()).unwrap();
    assert_eq!(
        load(&defaults).hash(),
        "5d3b1abb1a92975659a5089d158f3c2b0e2201e59810b69502d4c62fefcada09"
    );
}
