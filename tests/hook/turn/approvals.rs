//! What a call that the user approved accounts for.

use std::time::Duration;
use std::{fs, thread};

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use super::{NOTHING, approved, paths_in, project, prompt, reported, shell, stop_with};
use crate::{bash_event, finished, merged};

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

/// Sends a call and its end, with these lines run between them. File times are too coarse to order
/// it without a pause.
fn run_call(sandbox: &Sandbox, call: &Value, decision: &str, lines: &str) {
    let pause = || thread::sleep(Duration::from_millis(30));
    pause();
    let call = if decision == "ask" {
        sandbox.approve(call.clone())
    } else {
        assert_eq!(sandbox.hook(call).decision(), decision);
        call.clone()
    };
    shell(sandbox, lines);
    sandbox.hook(&finished(&call, &json!({}))).ok();
    pause();
}

#[test]
fn an_approved_git_command_accounts_for_its_part_of_the_config() {
    for (script, expected) in [
        ("true", &[][..]),
        ("git config core.pager ./x", &[".git/config"]),
    ] {
        let sandbox = project(&json!({}));
        prompt(&sandbox);
        shell(&sandbox, script);
        let command = "git remote add upstream ../elsewhere";
        run_call(&sandbox, &bash_event(&sandbox, command), "ask", command);
        assert_eq!(reported(&sandbox), expected, "{script}");
    }
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    shell(&sandbox, "git remote add upstream ../elsewhere");
    assert_eq!(reported(&sandbox), [".git/config"]);
}

#[test]
fn a_hook_of_the_users_may_format_a_file_after_an_approved_edit() {
    for (next_call, expected) in [
        ("true", &["infra/b"][..]),
        ("echo script > infra/a", &["infra/a", "infra/b"]),
    ] {
        let sandbox = project(&json!({}));
        prompt(&sandbox);
        let edit = sandbox.pre_tool_use("Edit", &json!({"file_path": sandbox.path("infra/a")}));
        run_call(&sandbox, &edit, "ask", "echo approved > infra/a");
        shell(&sandbox, "echo formatted | tee infra/a infra/b");
        run_call(
            &sandbox,
            &bash_event(&sandbox, "make test"),
            "allow",
            next_call,
        );
        assert_eq!(reported(&sandbox), expected, "{next_call}");
    }
}

#[test]
fn a_listed_formatter_may_touch_an_approved_file_and_no_other() {
    for (command, expected) in [
        ("make fmt 2>&1 | tail", &["infra/b"][..]),
        ("make fmt && make test", &["infra/a", "infra/b"]),
    ] {
        let sandbox = project(&json!({"allowed_shell_commands": ["make fmt", "make test"]}));
        prompt(&sandbox);
        approved(&sandbox, "tee infra/a", || {
            sandbox.write("infra/a", "approved")
        });
        run_call(
            &sandbox,
            &bash_event(&sandbox, command),
            "allow",
            "echo formatted | tee infra/a infra/b",
        );
        assert_eq!(reported(&sandbox), expected, "{command}");
    }
}

#[test]
fn what_another_agents_approved_command_writes_is_for_that_agents_check() {
    let sandbox = project(&json!({}));
    let other = json!({"session_id": "session-2"});
    prompt(&sandbox);
    sandbox
        .hook(&sandbox.event("UserPromptSubmit", &other))
        .ok();
    let generate = merged(bash_event(&sandbox, "./generate.sh"), &other);
    run_call(&sandbox, &generate, "ask", "echo generated > infra/a");
    sandbox.write("notes", "afterwards");
    let declined = merged(bash_event(&sandbox, "tee infra/b"), &other);
    assert_eq!(sandbox.hook(&declined).decision(), "ask");
    sandbox.write("infra/b", "by a script");
    assert_eq!(reported(&sandbox), ["infra/b", "notes"]);
    assert_eq!(
        paths_in(&stop_with(&sandbox, &other)),
        ["infra/a", "infra/b", "notes"]
    );
}

#[test]
fn in_observe_mode_nobody_approves_a_write_that_would_have_asked() {
    let sandbox = project(&json!({"mode": "observe"}));
    prompt(&sandbox);
    let write = sandbox.pre_tool_use("Write", &json!({"file_path": sandbox.path("infra/a")}));
    sandbox.hook(&write).ok();
    sandbox.write("infra/a", "unprompted");
    sandbox.hook(&finished(&write, &json!({}))).ok();
    stop_with(&sandbox, &json!({}));
    let receipt = sandbox.receipts().pop().unwrap();
    assert_eq!(receipt["files_flagged"], json!(["infra/a"]));
}

#[test]
fn an_approval_outlasts_a_long_turn_and_the_loss_of_the_journal() {
    let sandbox = project(&json!({}));
    prompt(&sandbox);
    approved(&sandbox, "tee infra/a", || sandbox.write("infra/a", "yes"));
    let many: Vec<_> = (0..400).map(|n| format!("src/{n:0>200}")).collect();
    for _ in 0..12 {
        sandbox.bash(&format!("touch {}", many.join(" "))).ok();
    }
    fs::remove_dir_all(sandbox.path(".frontier-scout")).unwrap();
    assert_eq!(reported(&sandbox), NOTHING);
}

/// What is reported after an approved edit of `infra/a`, and then these listed commands, each with
/// the lines that it really runs.
fn after_an_approved_edit(calls: &[(&str, &str)]) -> Vec<String> {
    let listed = [
        "make test",
        "npm test",
        "git add",
        "git commit",
        "git stash",
    ];
    let sandbox = project(&json!({"allowed_shell_commands": listed}));
    prompt(&sandbox);
    let edit = sandbox.pre_tool_use("Edit", &json!({"file_path": sandbox.path("infra/a")}));
    run_call(&sandbox, &edit, "ask", "echo approved > infra/a");
    for (command, lines) in calls {
        run_call(&sandbox, &bash_event(&sandbox, command), "allow", lines);
    }
    reported(&sandbox)
}

#[test]
fn a_commit_hook_may_format_an_approved_file_whatever_the_message() {
    let formats = "echo formatted > infra/a && git commit -qam x";
    for (command, expected) in [
        (r#"git commit -am "feat(api): x; y""#, &[][..]),
        (
            "git commit -a -F - <<'EOF'\nfeat(api): x\n\nMore.\nEOF",
            &[],
        ),
        ("npm test -- format", &["infra/a"]),
    ] {
        let calls = [("make test", "true"), (command, formats)];
        assert_eq!(after_an_approved_edit(&calls), expected, "{command}");
    }
}

#[test]
fn what_a_script_does_to_an_approved_file_is_reported_whatever_git_does_next() {
    let and_back = ("git stash && git stash pop", "git stash && git stash pop");
    let (away, back) = (
        ("git stash", "git stash"),
        ("git stash pop", "git stash pop"),
    );
    let nothing = ("make test", "true");
    let (rewrites, deletes) = (
        ("make test", "echo script > infra/a"),
        ("make test", "rm infra/a"),
    );
    for (calls, expected) in [
        (&[nothing, and_back][..], &[][..]),
        (&[away, nothing, back], &[]),
        (&[rewrites, and_back], &["infra/a"]),
        (&[rewrites, away, back], &["infra/a"]),
        (&[deletes], &["infra/a"]),
        (&[deletes, and_back], &["infra/a"]),
        (&[and_back, deletes], &["infra/a"]),
    ] {
        assert_eq!(after_an_approved_edit(calls), expected, "{calls:?}");
    }
}

#[test]
fn an_approved_file_may_be_removed_with_approval_or_stashed() {
    let sandbox = project(&json!({"allowed_shell_commands": ["git stash"]}));
    prompt(&sandbox);
    for command in ["touch infra/new", "rm infra/a"] {
        run_call(&sandbox, &bash_event(&sandbox, command), "ask", command);
    }
    run_call(
        &sandbox,
        &bash_event(&sandbox, "git stash"),
        "allow",
        "git stash -u",
    );
    assert_eq!(reported(&sandbox), NOTHING);
}
