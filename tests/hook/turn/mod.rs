//! The end-of-turn check: what a turn really changed, whichever program did it.

mod approvals;
mod baseline;
mod commits;
mod files;
mod many_files;
mod merges;
mod own_files;
mod reporting;

use scout_testkit::{Ran, Sandbox};
use serde_json::{Value, json};

use crate::{bash_event, finished, merged, policy_with};

/// A committed repository in which a turn has not begun.
pub(crate) fn project(fields: &Value) -> Sandbox {
    let sandbox = Sandbox::guarded(&policy_with(&merged(
        json!({"end_of_turn": "block"}),
        fields,
    )));
    for file in ["src/a", "infra/a", "infra/b", "notes"] {
        sandbox.write(file, file);
    }
    sandbox.write(
        ".gitignore",
        "build/\n__pycache__/\n.env\nsettings.local.json\n.claude/worktrees/\n",
    );
    sandbox.write(".env", "A=1");
    sandbox.commit("Start");
    sandbox
}

pub(crate) fn prompt(sandbox: &Sandbox) {
    assert_eq!(
        sandbox
            .hook(&sandbox.event("UserPromptSubmit", &json!({"prompt": "go"})))
            .ok()
            .stdout,
        ""
    );
}

pub(crate) fn stop_with(sandbox: &Sandbox, fields: &Value) -> Ran {
    sandbox.hook(&sandbox.event("Stop", fields)).ok()
}

/// The paths that the agent is told of when it tries to stop.
fn reported(sandbox: &Sandbox) -> Vec<String> {
    paths_in(&stop_with(sandbox, &json!({})))
}

fn paths_in(ran: &Ran) -> Vec<String> {
    let reason = if ran.stdout.is_empty() {
        Value::Null
    } else {
        ran.json()["reason"].clone()
    };
    let lines = reason.as_str().unwrap_or_default().lines();
    lines
        .filter_map(|line| Some(line.strip_prefix("- ")?.rsplit_once(" (")?.0.to_owned()))
        .collect()
}

/// A call that prompted, and that the user let run.
fn approved(sandbox: &Sandbox, command: &str, effect: impl FnOnce()) {
    let call = sandbox.approve(bash_event(sandbox, command));
    effect();
    sandbox.hook(&finished(&call, &json!({}))).ok();
}

const NOTHING: [&str; 0] = [];

/// Runs lines of shell as a script would, unseen by the hook. The last one must succeed.
#[track_caller]
fn shell(sandbox: &Sandbox, lines: &str) {
    let mut sh = sandbox.command("sh");
    scout_testkit::run(sh.env("GIT_EDITOR", "true").args(["-c", lines]), "").ok();
}

/// What is reported of a turn in which these lines run. The turn is over afterwards, held or not.
#[track_caller]
fn turn_of(sandbox: &Sandbox, lines: &str) -> Vec<String> {
    prompt(sandbox);
    shell(sandbox, lines);
    let paths = reported(sandbox);
    if !paths.is_empty() {
        stop_with(sandbox, &json!({"stop_hook_active": true}));
    }
    paths
}
