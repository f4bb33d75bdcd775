//! Saved copies and `undo`. Each command that really runs names only paths in its throwaway tree.

mod command;
mod discards;
mod generated;
mod limits;
mod saving;
mod temp;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use scout_sys::files;
use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use crate::{bash_event, finished, merged, user_message};

const COMMITTED: &str = "one\ntwo\n";
const EDITED: &str = "one\ntwo\nthe user's edit\n";

/// A repository in a turn, with an edit, an untracked file and ignored files of the user's.
fn project() -> Sandbox {
    project_with(&json!({}))
}

fn project_with(fields: &Value) -> Sandbox {
    let policy = json!({
        "allowed_tools": ["Bash", "Edit", "Write"],
        "allowed_shell_commands": ["git", "sh tool.sh", "cargo fmt", "npm ci"],
        "blocked_shell_commands": ["rm -rf"],
        "allowed_file_globs": ["src/**", "data/**"],
        "protected_file_globs": ["infra/**", "**/.env"],
        "disposable_globs": ["/dist/**", "$TMPDIR/**"],
        "approval_gates": ["credential"],
        "remember_approvals": true,
        "personal_rules": true,
    });
    let sandbox = Sandbox::guarded(&merged(policy, fields));
    for file in ["src/edited", "src/clean", "src/other", "infra/a"] {
        sandbox.write(file, COMMITTED);
    }
    sandbox.write(".gitignore", ".env\ndata/\ndist/\nnode_modules\n");
    sandbox.write("tool.sh", "eval \"$(cat data/steps)\"\n");
    sandbox.commit("Start");
    sandbox.write("src/edited", EDITED);
    sandbox.write("src/draft", "the user's draft\n");
    sandbox.write("data/dev.db", b"\0rows\xff");
    sandbox.write(".env", "MODE=dev\n");
    prompt(&sandbox);
    sandbox
}

fn prompt(sandbox: &Sandbox) {
    let event = sandbox.event("UserPromptSubmit", &json!({"prompt": "go"}));
    sandbox.hook(&event).ok();
}

/// Ends the turn, and gives what the user is told.
fn stop(sandbox: &Sandbox) -> String {
    user_message(&sandbox.hook(&sandbox.event("Stop", &json!({}))).ok())
}

fn shell(sandbox: &Sandbox, lines: &str) -> Ran {
    let mut sh = sandbox.command("sh");
    run(sh.env("GIT_EDITOR", "true").args(["-c", lines]), "")
}

/// Has the agent make a call, whose `effect` happens unless it is denied. Gives the hook's answer.
fn call(sandbox: &Sandbox, event: &Value, effect: impl FnOnce()) -> Ran {
    let answer = sandbox.hook(event).ok();
    if answer.decision() != "deny" {
        effect();
        sandbox.hook(&finished(event, &json!({}))).ok();
    }
    answer
}

/// Has the agent run a command that must be allowed.
#[track_caller]
fn runs(sandbox: &Sandbox, command: &str) {
    let event = bash_event(sandbox, command);
    let answer = call(sandbox, &event, || _ = shell(sandbox, command));
    assert_eq!(answer.decision(), "allow", "{command}: {}", answer.stdout);
}

/// Has the agent run these lines where the hook cannot see them.
#[track_caller]
fn runs_unseen(sandbox: &Sandbox, lines: &str) {
    sandbox.write("data/steps", lines);
    runs(sandbox, "sh tool.sh");
}

/// Has the agent change a file with its own tool.
fn edits(sandbox: &Sandbox, file: &str, contents: &str) {
    let event = sandbox.pre_tool_use("Edit", &json!({"file_path": sandbox.path(file)}));
    call(sandbox, &event, || sandbox.write(file, contents));
}

fn decision(sandbox: &Sandbox, command: &str) -> String {
    sandbox.bash(command).ok().decision()
}

/// The reason for a command that must ask.
#[track_caller]
fn asks(sandbox: &Sandbox, command: &str) -> String {
    let answer = sandbox.bash(command).ok();
    assert_eq!(answer.decision(), "ask", "{command}: {}", answer.stdout);
    reason(&answer)
}

fn reason(answer: &Ran) -> String {
    answer.json()["hookSpecificOutput"]["permissionDecisionReason"].to_string()
}

#[track_caller]
fn undo(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox
        .scout(&[&["undo", "--yes"], args].concat())
        .ok()
        .stdout
}

/// The id under which the latest call's copies were saved.
fn last_call(sandbox: &Sandbox) -> String {
    let receipts = sandbox.receipts();
    let mut ids = receipts.iter().filter_map(|it| it["undo_call"].as_str());
    ids.next_back().unwrap().to_owned()
}

/// Each file beneath a directory, with its mode and contents, or a symlink's target.
fn tree(directory: &Path) -> BTreeMap<PathBuf, (Option<u32>, Vec<u8>)> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(directory).into_iter().flatten() {
        let path = entry.unwrap().path();
        let metadata = path.symlink_metadata().unwrap();
        if let Ok(target) = fs::read_link(&path) {
            found.insert(path, (None, target.into_os_string().into_encoded_bytes()));
        } else if metadata.is_dir() {
            found.extend(tree(&path));
        } else {
            let contents = fs::read(&path).unwrap();
            found.insert(path, (Some(files::mode(&metadata)), contents));
        }
    }
    found
}

/// The directory of the repository's store, once something has been saved.
fn store(sandbox: &Sandbox) -> PathBuf {
    let stores = sandbox.state().join("undo");
    fs::read_dir(stores)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}
