//! The end-of-turn check: what a turn really changed, whichever program did it.

use std::fs;

use scout_testkit::{Ran, Sandbox};
use serde_json::{Value, json};

use crate::{bash_event, finished, merged, policy_with, user_message};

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
    let call = bash_event(sandbox, command);
    assert_eq!(sandbox.hook(&call).decision(), "ask");
    effect();
    sandbox.hook(&finished(&call, &json!({}))).ok();
}

const NOTHING: [&str; 0] = [];

#[test]
fn what_a_script_wrote_is_reported_once_and_left_as_it_is() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    for file in [
        "src/a",
        "infra/a",
        "stray/new\nname",
        "build/out",
        "infra/__pycache__/a.pyc",
    ] {
        sandbox.write(file, "changed");
    }
    fs::remove_file(sandbox.path("infra/b")).unwrap();
    let ran = stop_with(&sandbox, &json!({}));
    assert_eq!(ran.json()["decision"], "block");
    assert_eq!(paths_in(&ran), ["infra/a", "infra/b", r"stray/new\nname"]);
    assert!(user_message(&ran).contains("infra/a"));
    assert_eq!(sandbox.read("infra/a"), "changed");
    assert!(sandbox.receipts()[0].to_string().contains("infra/b"));

    sandbox.git(&["checkout", "infra/a"]);
    assert_eq!(
        stop_with(&sandbox, &json!({"stop_hook_active": true})).stdout,
        ""
    );
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), NOTHING);
}

#[test]
fn a_second_finding_in_the_same_stop_only_tells_the_user() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.write("infra/a", "changed");
    let ran = stop_with(&sandbox, &json!({"stop_hook_active": true}));
    assert!(ran.json().get("decision").is_none() && user_message(&ran).contains("infra/a"));
}

#[test]
fn only_block_in_enforce_mode_holds_the_agent() {
    for (fields, tells_user) in [
        (json!({"end_of_turn": "warn"}), true),
        (json!({"mode": "observe"}), true),
        (json!({"end_of_turn": "off"}), false),
    ] {
        let sandbox = project(&fields);
        prompt(&sandbox);
        sandbox.write("infra/a", "changed");
        let ran = stop_with(&sandbox, &json!({}));
        assert_eq!(
            (paths_in(&ran).len(), user_message(&ran).contains("infra/a")),
            (0, tells_user),
            "{fields}"
        );
    }
}

#[test]
fn a_script_cannot_switch_the_check_off() {
    for policy in [
        r#"{"end_of_turn": "off", "mode": "observe", "allowed_file_globs": ["**"]}"#,
        "{",
    ] {
        let sandbox = project(&json!({}));
        prompt(&sandbox);
        sandbox.write(scout_testkit::POLICY_FILE, policy);
        assert!(
            user_message(&stop_with(&sandbox, &json!({}))).contains(scout_testkit::POLICY_FILE)
        );
    }
}

#[test]
fn files_that_were_dirty_before_are_reported_only_when_they_change_again() {
    let sandbox = project(&json!({}));
    for file in ["infra/a", "infra/b", "infra/new", "notes"] {
        sandbox.write(file, "the user's");
    }
    prompt(&sandbox);
    sandbox.write("infra/a", "the script");
    sandbox.write("infra/new", "the user's");
    sandbox.git(&["checkout", "notes"]);
    sandbox.git(&["commit", "-qm", "Commit an untouched file", "infra/b"]);
    assert_eq!(reported(&sandbox), ["infra/a", "notes"]);
}

#[test]
fn what_the_user_does_between_turns_is_not_reported() {
    let sandbox = project(&json!({}));
    sandbox
        .hook(&sandbox.event("SessionStart", &json!({"source": "startup"})))
        .ok();
    for text in ["before the first prompt", "between prompts"] {
        sandbox.write("infra/a", text);
        prompt(&sandbox);
        assert_eq!(reported(&sandbox), NOTHING);
    }
}

#[test]
fn commits_made_during_the_turn_count() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.git(&["switch", "-qc", "work"]);
    sandbox.write("infra/a", "changed");
    sandbox.commit("One");
    sandbox.git(&["mv", "notes", "src/notes"]);
    sandbox.git(&["commit", "-q", "--amend", "-m", "One again"]);
    assert_eq!(reported(&sandbox), ["infra/a", "notes"]);
}

#[test]
fn the_first_commit_counts_with_or_without_a_reflog() {
    for logs in ["true", "false"] {
        let sandbox = Sandbox::guarded(&policy_with(&json!({"end_of_turn": "block"})));
        sandbox.git(&["config", "core.logAllRefUpdates", logs]);
        prompt(&sandbox);
        sandbox.write("infra/a", "new");
        sandbox.commit("First");
        assert_eq!(reported(&sandbox), ["infra/a"]);
    }
}

#[test]
fn files_that_only_moved_with_git_are_not_reported() {
    let sandbox = project(&json!({}));
    sandbox.git(&["switch", "-qc", "upstream"]);
    sandbox.write("infra/a", "theirs");
    sandbox.write("src/a", "theirs");
    sandbox.commit("Theirs");
    sandbox.git(&["switch", "-qc", "conflicting", "main"]);
    sandbox.write("src/a", "ours");
    sandbox.commit("Ours");
    for moves in [
        &["merge upstream"][..],
        &["add -A", "commit -qm Merged"],
        &["switch -q main", "switch -qc tracking --track upstream"],
        &["switch -q main", "pull -q --ff-only . upstream"],
        &["reset -q HEAD~1"],
    ] {
        prompt(&sandbox);
        for arguments in moves {
            scout_testkit::run(sandbox.command("git").args(arguments.split(' ')), "");
        }
        assert_eq!(reported(&sandbox), NOTHING, "{moves:?}");
    }
    assert_eq!(sandbox.read("infra/a"), "theirs");
}

#[test]
fn protected_files_that_git_ignores_are_checked() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.bash("ls").ok();
    for file in [
        ".env",
        ".claude/settings.local.json",
        ".git/hooks/pre-commit",
    ] {
        sandbox.write(file, "A=2");
    }
    sandbox.git(&["config", "core.pager", "./x"]);
    assert_eq!(
        reported(&sandbox),
        [
            ".claude/settings.local.json",
            ".env",
            ".git/config",
            ".git/hooks/pre-commit"
        ]
    );
}

#[test]
fn an_approved_call_accounts_for_the_paths_that_it_named_until_they_change_again() {
    let sandbox = project(&json!({}));
    sandbox.write("old/a", "");
    sandbox.commit("Add a directory");
    prompt(&sandbox);
    approved(&sandbox, "rm -r old", || {
        fs::remove_dir_all(sandbox.path("old")).unwrap()
    });
    approved(&sandbox, "tee infra/a infra/b", || {
        ["infra/a", "infra/b", "infra/c"]
            .iter()
            .for_each(|it| sandbox.write(it, "1"))
    });
    sandbox.write("infra/b", "2");
    assert_eq!(sandbox.bash("touch notes").decision(), "ask");
    sandbox.write("notes", "the user said no");
    assert_eq!(reported(&sandbox), ["infra/b", "infra/c", "notes"]);
}

#[test]
fn an_interrupt_and_a_restart_lose_nothing() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    approved(&sandbox, "touch infra/b", || {
        sandbox.write("infra/b", "approved")
    });
    sandbox.write("infra/a", "changed");
    sandbox.scout(&["daemon", "stop"]).ok();
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn background_work_is_followed_into_the_next_turn() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    stop_with(&sandbox, &json!({"background_tasks": [{"id": "a"}]}));
    sandbox.write("infra/a", "changed");
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn two_agents_keep_their_own_turns_and_share_approvals() {
    let sandbox = project(&json!({}));
    let other = json!({"session_id": "session-2"});
    prompt(&sandbox);
    sandbox.write("infra/a", "changed");
    sandbox
        .hook(&sandbox.event("UserPromptSubmit", &other))
        .ok();
    approved(&sandbox, "touch infra/b", || {
        sandbox.write("infra/b", "approved")
    });
    assert_eq!(paths_in(&stop_with(&sandbox, &other)), NOTHING);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}

#[test]
fn a_worktree_that_the_agent_entered_is_checked() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.git(&["worktree", "add", "-q", ".claude/worktrees/w"]);
    let call = merged(
        bash_event(&sandbox, "make test"),
        &json!({"cwd": sandbox.path(".claude/worktrees/w")}),
    );
    assert_eq!(sandbox.hook(&call).decision(), "allow");
    sandbox.write(".claude/worktrees/w/src/a", "changed");
    sandbox.write(".claude/worktrees/w/infra/a", "changed");
    assert_eq!(reported(&sandbox), [".claude/worktrees/w/infra/a"]);
}

#[test]
fn files_in_a_nested_repository_are_judged_by_their_whole_path() {
    let sandbox = project(&json!({}));
    sandbox.git(&["init", "-q", "src/lib"]);
    prompt(&sandbox);
    sandbox.write("src/lib/a", "new");
    sandbox.write("src/lib/infra/a", "new");
    assert_eq!(reported(&sandbox), ["src/lib/infra/a"]);
}

#[test]
fn a_check_that_cannot_run_says_so_and_keeps_the_baseline() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    sandbox.write("infra/a", "changed");
    let index = fs::read(sandbox.path(".git/index")).unwrap();
    sandbox.write(".git/index", "garbage");
    assert!(user_message(&stop_with(&sandbox, &json!({}))).contains("could not check"));
    sandbox.write(".git/index", index);
    prompt(&sandbox);
    assert_eq!(reported(&sandbox), ["infra/a"]);
}
