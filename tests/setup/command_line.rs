//! What holds for every command, and the pages that describe them.

use std::io;
use std::process::Stdio;

use scout_testkit::{POLICY_FILE, Sandbox, run};
use serde_json::{Value, json};

use crate::keys;

/// Each command's words, with its help.
fn all_help(sandbox: &Sandbox, command: &str) -> Vec<(String, String)> {
    let words: Vec<_> = command.split_whitespace().chain(["--help"]).collect();
    let help = sandbox.scout(&words).ok().stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help");
    let beneath: Vec<_> = names
        .flat_map(|name| all_help(sandbox, &format!("{command} {name}")))
        .collect();
    [(command.to_owned(), help.clone())]
        .into_iter()
        .chain(beneath)
        .collect()
}

#[test]
fn every_command_has_an_example_and_is_in_the_manual() {
    let manual = include_str!("../../docs/reference/cli.md");
    let pages = all_help(&Sandbox::new(), "");
    assert!(pages.len() > 20);
    for (command, help) in pages {
        let examples = help
            .split_once("Examples:\n")
            .map_or("", |(_, examples)| examples);
        assert!(
            examples.contains(&format!("  frontier-scout{command}")),
            "no example for{command}"
        );
        assert!(
            manual.contains(&format!("`{}", command.trim())),
            "{command} is not in docs/reference/cli.md"
        );
    }
}

#[test]
fn every_policy_key_and_value_is_in_the_manual() {
    fn assert_documented(schema: &Value) {
        let members = schema["properties"].as_object().into_iter().flatten();
        let values = schema["enum"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        for name in members.clone().map(|(key, _)| key.as_str()).chain(values) {
            assert!(
                include_str!("../../docs/reference/policy.md").contains(&format!("`{name}`")),
                "{name} is undocumented"
            );
        }
        members
            .map(|(_, member)| member)
            .chain(schema.get("items"))
            .for_each(assert_documented);
    }
    let schema = Sandbox::new().scout(&["policy", "schema"]).ok().json();
    assert!(schema["properties"]["decision_model"]["properties"]["key_env"].is_object());
    assert_documented(&schema);
}

#[test]
fn policy_explain_fills_in_every_default() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&json!({"$schema": "a.json", "blocked_tools": ["Workflow"]}));
    let policy = sandbox
        .scout(&["agent", "policy", "explain", "--js"])
        .ok()
        .json();
    assert_eq!(
        keys(&policy),
        keys(&sandbox.scout(&["policy", "schema"]).json()["properties"])
    );
    assert_eq!(
        (&policy["decision_model"], &policy["unlisted"]),
        (&Value::Null, &json!("ask"))
    );
    sandbox
        .scout(&["policy", "explain"])
        .ok()
        .says("\n  Workflow\n");
}

#[test]
fn exit_codes_for_usage_are_those_of_2_2_0() {
    let sandbox = Sandbox::new();
    sandbox.scout(&[]).ok().says("Usage:");
    assert_eq!(
        sandbox.scout(&["--version"]).ok().stdout,
        format!("frontier-scout {}\n", scout_proto::VERSION)
    );
    sandbox
        .scout(&["scan", "--rep", "nowhere", "--repo=."])
        .ok();
    for wrong in [
        &["agent"][..],
        &["agent", "policy"],
        &["scan", "--nonsense"],
        &["compile", "--target", "x"],
    ] {
        sandbox.scout(wrong).exits(2);
    }
}

#[test]
fn colour_is_used_only_when_it_is_wanted() {
    let sandbox = Sandbox::new();
    let has_colour = |variables: &[(&str, &str)]| {
        let mut scout = sandbox.command("frontier-scout");
        run(
            scout
                .envs(variables.iter().copied())
                .args(["policy", "explain"]),
            "",
        )
        .ok()
        .stdout
        .contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let sandbox = Sandbox::guarded(&json!({"blocked_shell_commands": ["sudo"]}));
    for (args, code) in [
        (&["policy", "schema"][..], 0),
        (&["completions", "zsh"], 0),
        (&[], 0),
        (&["check", "sudo x"], 4),
    ] {
        let (_, closed) = io::pipe().unwrap();
        let ran = sandbox
            .command("frontier-scout")
            .args(args)
            .stdout(closed)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (ran.status.code(), ran.stderr),
            (Some(code), Vec::new()),
            "{args:?}"
        );
    }
}

#[test]
fn completions_are_valid_and_know_the_commands() {
    let sandbox = Sandbox::new();
    let script = sandbox
        .scout(&["completions", "bash"])
        .ok()
        .says("verify-pr")
        .stdout;
    run(sandbox.command("bash").arg("-n"), script).ok();
}

#[test]
fn a_quoted_policy_line_is_redacted() {
    let sandbox = Sandbox::new();
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    sandbox.write(
        POLICY_FILE,
        format!(r#"{{"policy_notes": "{secret}", "mod": 1}}"#),
    );
    assert!(
        !sandbox
            .scout(&["policy", "explain"])
            .exits(1)
            .says("`mode`")
            .stderr
            .contains(&secret)
    );
}
