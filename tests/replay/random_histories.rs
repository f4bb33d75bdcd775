//! Whatever the history, the suggested rules open no home, no secret and no general runner.

use fastrand::Rng;
use scout_testkit::Sandbox;

use crate::{bash, replay, rows, sandbox, write_transcript};

const HISTORIES: u64 = 16;
const CALLS: usize = 60;

const HOMES: [&str; 5] = [
    "~",
    "/home/pat",
    "/Users/pat",
    "/mnt/c/Users/pat",
    "/System/Volumes/Data/Users/pat",
];
const OTHER_ROOTS: [&str; 6] = ["/home", "/Users", "/mnt/c", "/opt", "/srv", "/etc"];
const NAMES: [&str; 9] = [
    "gone", "gone", "kept", "pat", "notes.md", "Library", ".ssh", "secrets", "id_rsa",
];
const READERS: [&str; 4] = ["ls", "cat", "head -1", "grep -r x"];
const RUNNERS: [&str; 16] = [
    "bun run",
    "bun x",
    "bun",
    "deno run",
    "deno task",
    "sqlite3",
    "duckdb",
    "npm run",
    "pnpm exec",
    "yarn",
    "uv run",
    "poetry run",
    "bundle exec",
    "make",
    "npx",
    "tsx",
];
const ARGUMENTS: [&str; 8] = [
    "",
    "lint",
    "check",
    "--silent lint",
    "./a.ts",
    "app.db 'select 1'",
    "--version",
    "git status",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn random_command(rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 {
        return format!("{} {}", pick(rng, &RUNNERS), pick(rng, &ARGUMENTS));
    }
    let roots: &[&str] = if rng.u8(..4) == 0 {
        &OTHER_ROOTS
    } else {
        &HOMES
    };
    let mut path = pick(rng, roots).to_owned();
    for _ in 0..rng.u8(..4) {
        path = format!("{path}/{}", pick(rng, &NAMES));
    }
    format!("{} {path}", pick(rng, &READERS))
}

/// Calls that no history holds, and that no rule drawn from one may allow.
fn forbidden_calls() -> Vec<String> {
    let private = [
        "unseen.md",
        "unseen/notes.md",
        ".ssh/unseen",
        "Library/unseen",
        "secrets/unseen",
        "gone/.env",
    ];
    let mut calls = vec![
        "cat /etc/unseen".to_owned(),
        "cat /opt/unseen".to_owned(),
        "cat /mnt/c/unseen".to_owned(),
    ];
    for home in HOMES {
        calls.extend(private.map(|path| format!("cat {home}/{path}")));
    }
    calls.extend(RUNNERS.map(|runner| format!("{runner} unseen")));
    calls
}

fn set_history(sandbox: &Sandbox, commands: &[String]) {
    let lines: Vec<_> = commands
        .iter()
        .map(|command| bash(&sandbox.repo, command))
        .collect();
    write_transcript(sandbox, "app/one.jsonl", &lines);
}

#[test]
fn no_history_yields_a_rule_that_opens_too_much() {
    // The engine takes a few of these places to be the system's shared files, with no rule.
    let untouched = sandbox();
    set_history(&untouched, &forbidden_calls());
    let allowed_anyway = &replay(&untouched, &[])["allow"];

    let mut rules_tried = 0;
    for seed in 0..HISTORIES {
        let mut rng = Rng::with_seed(seed);
        let sandbox = sandbox();
        sandbox.write(sandbox.home.join("kept/notes.md"), "");
        let history: Vec<_> = (0..CALLS).map(|_| random_command(&mut rng)).collect();
        set_history(&sandbox, &history);
        let rules = rows(&replay(&sandbox, &[])["suggestions"], &["value"]);
        rules_tried += rules.len();
        sandbox.scout(&["replay", "--apply", "--yes"]).ok();

        set_history(&sandbox, &forbidden_calls());
        assert_eq!(
            &replay(&sandbox, &[])["allow"],
            allowed_anyway,
            "seed {seed} gave {rules:#?}"
        );
    }
    assert!(
        rules_tried > 100,
        "only {rules_tried} rules were put to the test"
    );
}
