//! The hook, `explain` and `replay` give a call the same ruling.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::{bash, policy, replay, write_transcript};

const PARTS: [&str; 16] = [
    "ls src",
    "cargo test",
    "cargo test --config x=1",
    "mytool serve",
    "mytool infra/a",
    "git fetch origin",
    "git fetch origin +main:main",
    "git push origin topic",
    "touch src/a",
    "touch infra/a",
    "touch notes",
    "cat .env",
    "cat ~/notes",
    "node -e 1",
    "./script.sh",
    "rm -rf src",
];

fn with_keys(keys: &Value) -> Sandbox {
    let (sandbox, mut policy) = (crate::sandbox(), policy());
    let keys = keys.as_object().unwrap().clone();
    policy.as_object_mut().unwrap().extend(keys);
    sandbox.write_policy(&policy);
    sandbox.write("script.sh", "true");
    sandbox
}

fn ruling(decision: &Value, is_left: &Value) -> String {
    match is_left.as_bool() {
        Some(true) => "deferred".to_owned(),
        _ => decision.as_str().unwrap().to_owned(),
    }
}

/// What the hook, `explain` and `replay` say.
fn rulings(sandbox: &Sandbox, command: &str) -> [String; 3] {
    write_transcript(sandbox, "app/one.jsonl", &[bash(&sandbox.repo, command)]);
    let transcript = sandbox.home.join(".claude/projects/app/one.jsonl");
    let report = replay(sandbox, &[transcript.to_str().unwrap()]);
    assert_eq!(report["calls"], 1);
    let mut shares = ["allow", "deferred", "ask", "deny"].into_iter();
    let explained = sandbox.scout(&["explain", "--json", command]).json();
    sandbox.bash(command).ok();
    let receipt = sandbox.receipts().pop().unwrap();
    [
        ruling(&receipt["decision"], &receipt["deferred"]),
        ruling(&explained["decision"], &explained["left_to_agent"]),
        shares.find(|name| report[name] == 1).unwrap().to_owned(),
    ]
}

#[test]
fn a_use_that_would_ask_once_listed_is_left_to_the_agent_by_none() {
    let sandbox = with_keys(&json!({"unlisted": "native", "remember_approvals": true}));
    assert_eq!(rulings(&sandbox, "git fetch origin"), ["deferred"; 3]);
    assert_eq!(rulings(&sandbox, "git fetch origin +main:main"), ["ask"; 3]);
}

#[test]
fn all_three_agree_on_random_commands_under_random_policies() {
    let seed = fastrand::u64(..);
    let mut random = fastrand::Rng::with_seed(seed);
    for unlisted in ["ask", "native", "auto", "deny"] {
        let keys = json!({
            "unlisted": unlisted,
            "unproved": random.choice(["ask", "auto", "native"]),
            "mode": random.choice(["enforce", "observe"]),
            "remember_approvals": random.bool(),
            "personal_rules": random.bool(),
            "shell_allowlist_only": random.u8(..4) == 0,
        });
        let sandbox = with_keys(&keys);
        for _ in 0..20 {
            let count = random.usize(1..=2);
            let parts: Vec<_> = (0..count).filter_map(|_| random.choice(PARTS)).collect();
            let command = parts.join(random.choice([" && ", " | ", "; "]).unwrap());
            let [hook, explain, replay] = rulings(&sandbox, &command);
            assert_eq!(
                [&explain, &replay],
                [&hook; 2],
                "seed {seed}: {command} under {keys}"
            );
        }
    }
}
