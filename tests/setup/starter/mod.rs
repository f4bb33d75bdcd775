//! The starter policy, judged by what it then decides.

mod commands;
mod keys;
mod scope;
mod stacks;
mod tasks;

use scout_testkit::{POLICY_FILE, Sandbox};

use crate::{repo_with, strings};

/// The rule id of `ask_shell_commands`.
const ALWAYS_ASKS: &str = "shell.always_ask";

fn initialised(files: &[&str]) -> Sandbox {
    let sandbox = repo_with(files);
    let warnings = sandbox.scout(&["init"]).ok().stderr;
    assert_eq!(warnings, "", "a starter must earn no warning");
    sandbox
}

/// One list of the policy.
fn list(sandbox: &Sandbox, key: &str) -> Vec<String> {
    let policy = sandbox.read_json(POLICY_FILE);
    strings(&policy[key])
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// `expected` is `allow`, or the id of the rule that objects.
#[track_caller]
fn assert_commands(sandbox: &Sandbox, expected: &str, commands: &[&str]) {
    assert_outcomes(sandbox, expected, commands, |command| {
        sandbox.bash(command).decision()
    });
}

#[track_caller]
fn assert_writes(sandbox: &Sandbox, expected: &str, paths: &[&str]) {
    assert_outcomes(sandbox, expected, paths, |path| {
        sandbox.file_tool("Write", path).decision()
    });
}

#[track_caller]
fn assert_outcomes(
    sandbox: &Sandbox,
    expected: &str,
    inputs: &[&str],
    decide: impl Fn(&str) -> String,
) {
    let mut wrong = Vec::new();
    for input in inputs {
        let mut outcome = decide(input);
        if outcome != "allow" {
            outcome = sandbox.receipts().last().unwrap()["reasons"][0]["rule_id"]
                .as_str()
                .unwrap()
                .to_owned();
        }
        if outcome != expected {
            wrong.push((input, outcome));
        }
    }
    assert!(wrong.is_empty(), "not {expected}: {wrong:?}");
}
