//! A yes at a prompt is remembered for the session, within limits.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::{bash_event, finished, merged, policy_with};

fn remembering() -> Sandbox {
    let keys = json!({
        "remember_approvals": true,
        "protected_branches": ["main"],
        "ask_shell_commands": ["mytool ship"],
        "approval_gates": ["credential", "network"],
    });
    let sandbox = Sandbox::guarded(&policy_with(&keys));
    sandbox.write("infra/main.tf", "");
    sandbox
}

/// Plays a call that prompts and then runs. Gives the prompt's text.
#[track_caller]
fn approve_call(sandbox: &Sandbox, call: &Value) -> String {
    let prompt = sandbox.hook(call);
    assert_eq!(prompt.decision(), "ask", "{}", call["tool_input"]);
    sandbox.hook(&finished(call, &json!({})));
    prompt.stdout
}

#[track_caller]
fn approve(sandbox: &Sandbox, command: &str) -> String {
    approve_call(sandbox, &bash_event(sandbox, command))
}

/// Each line is a decision with its rule id, and a command.
#[track_caller]
fn assert_decides(sandbox: &Sandbox, table: &str) {
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (expected, command) = row.split_once(' ').unwrap();
        let decision = sandbox.bash(command).decision();
        let receipt = sandbox.receipts().pop().unwrap();
        let rule = receipt["reasons"][0]["rule_id"].as_str().unwrap();
        assert_eq!(format!("{decision}:{rule}"), expected, "{command}");
    }
}

#[test]
fn a_yes_covers_the_same_call_with_all_around_it_still_judged() {
    let sandbox = remembering();
    let prompt = approve(&sandbox, "mytool serve --port 1");
    assert!(
        prompt.contains("Frontier Scout") && prompt.contains("a yes also covers the same command"),
        "{prompt}"
    );
    approve(&sandbox, "just dev");
    sandbox.scout(&["daemon", "stop"]).ok();
    assert_decides(
        &sandbox,
        "ask:unlisted mytool other
        ask:unlisted just dev other
        ask:path.protected mytool serve infra/main.tf
        ask:path.protected mytool serve > infra/log
        ask:gate.credential mytool serve .env
        ask:shell.unknown_value mytool serve $X
        deny:shell.blocked mytool serve && rm -rf src
        ask:unlisted mytool serve --port 2
        allow:grant.session mytool serve --port 1 | tail",
    );
    assert_eq!(
        sandbox.receipts().pop().unwrap()["grant"],
        "the same command"
    );
    sandbox
        .scout(&["explain", "--session", "session-1", "just dev"])
        .ok()
        .says("covers the same command");

    let call = bash_event(&sandbox, "mytool serve --port 1");
    assert_eq!(
        sandbox
            .hook(&merged(call.clone(), &json!({"agent_id": "a1"})))
            .decision(),
        "allow"
    );
    assert_eq!(
        sandbox
            .hook(&merged(call, &json!({"session_id": "another"})))
            .decision(),
        "ask"
    );
}

#[test]
fn what_is_grave_or_can_run_anything_asks_every_time() {
    let sandbox = remembering();
    sandbox.write(".env", "");
    for command in [
        "psql",
        "ssh host",
        "gh pr merge 1",
        "npm publish",
        "just deploy",
        "mytool ship",
        "bash",
        "sudo mytool",
        "cat .env",
        "touch .claude/x",
        "touch ~/other/.git/hooks/pre-commit",
    ] {
        let prompt = approve(&sandbox, command);
        assert!(!prompt.contains("also covers"), "{prompt}");
        assert_eq!(sandbox.bash(command).decision(), "ask", "{command}");
    }
    approve(&sandbox, "gh pr comment 1 --body a");
    approve(&sandbox, "git fetch origin");
    assert_decides(
        &sandbox,
        "allow:grant.session gh pr comment 2 --body b
        allow:grant.session git fetch origin main
        ask:shell.acting_flag git fetch origin +main:main",
    );
}

#[test]
fn a_yes_counts_in_bypass_mode_too() {
    let sandbox = remembering();
    let bypassing = json!({"permission_mode": "bypassPermissions"});
    approve_call(
        &sandbox,
        &merged(bash_event(&sandbox, "mytool"), &bypassing),
    );
    assert_eq!(sandbox.bash("mytool").decision(), "allow");
}

#[test]
fn only_a_prompt_that_was_shown_and_answered_yes_grants_anything() {
    let sandbox = remembering();
    assert_eq!(sandbox.bash("refused").decision(), "ask");
    let call = bash_event(&sandbox, "rewritten");
    sandbox.hook(&call);
    sandbox.hook(&merged(
        finished(&call, &json!({})),
        &json!({"tool_input": {"command": "ls"}}),
    ));
    sandbox.hook(&finished(&bash_event(&sandbox, "unseen"), &json!({})));
    for (command, keys) in [
        ("observed", json!({"mode": "observe"})),
        ("deferred", json!({"unlisted": "native"})),
    ] {
        sandbox.write_policy(&merged(
            policy_with(&keys),
            &json!({"remember_approvals": true}),
        ));
        let call = bash_event(&sandbox, command);
        assert_eq!(sandbox.hook(&call).decision(), "none");
        sandbox.hook(&finished(&call, &json!({})));
    }
    sandbox.write_policy(&policy_with(&json!({})));
    approve(&sandbox, "forgotten");
    sandbox.write_policy(&policy_with(&json!({"remember_approvals": true})));
    for command in [
        "refused",
        "rewritten",
        "unseen",
        "observed",
        "deferred",
        "forgotten",
    ] {
        assert_eq!(sandbox.bash(command).decision(), "ask", "{command}");
    }
}

#[test]
fn a_script_is_covered_while_it_is_unchanged() {
    let sandbox = remembering();
    sandbox.write("src/run.sh", "echo one\n");
    approve(&sandbox, "./src/run.sh");
    assert_decides(
        &sandbox,
        "allow:grant.session ./src/run.sh | tail
        ask:shell.program_path ./src/run.sh --fast
        ask:shell.grave sudo ./src/run.sh
        ask:shell.program_path echo two > src/run.sh && ./src/run.sh",
    );
    sandbox.write("src/run.sh", "echo two\n");
    assert_decides(&sandbox, "ask:shell.program_path ./src/run.sh");
}

#[test]
fn running_a_skills_script_is_no_change_to_it() {
    let sandbox = remembering();
    let (ours, users) = (".claude/skills/a/run.sh", "../.claude/skills/b/run.py");
    sandbox.write(ours, "echo one\n");
    sandbox.write(users, "print(1)\n");
    for command in [format!("bash {ours}"), format!("python3 {users}")] {
        approve(&sandbox, &command);
        assert_decides(
            &sandbox,
            &format!(
                "allow:grant.session {command}
                ask:guard.protected {command} .claude/settings.json"
            ),
        );
    }
}

#[test]
fn a_read_opens_its_checkout_or_directory_and_never_a_home() {
    let sandbox = remembering();
    for file in [
        "lib/src/a",
        "lib/b",
        "lib/.env",
        "notes/x/a",
        "notes/b",
        "a.txt",
        "b.txt",
        ".config/a",
        ".config/b",
    ] {
        sandbox.write(format!("../{file}"), "");
    }
    sandbox.write("../lib/.git/HEAD", "ref: refs/heads/main\n");
    for command in [
        "cat ~/lib/src/a",
        "cat ~/notes/x/a",
        "cat ~/a.txt",
        "cat ~/.config/a",
        "ls ~",
    ] {
        approve(&sandbox, command);
    }
    assert_decides(
        &sandbox,
        "allow:grant.session cat ~/lib/b
        allow:grant.session ls ~/notes/x
        allow:grant.session cat ~/a.txt
        ask:gate.credential cat ~/lib/.env
        ask:path.outside_repo touch ~/lib/b
        ask:path.outside_repo cat ~/notes/b
        ask:path.outside_repo cat ~/b.txt
        ask:path.outside_repo cat ~/.config/b
        ask:path.outside_repo ls ~",
    );
    approve(&sandbox, "cd ~/lib && make test");
    assert_decides(
        &sandbox,
        "allow:grant.session cd ~/lib/src && make test
        ask:path.outside_repo cd ~/lib && mytool; cd ~/notes && make test",
    );
    let prompts = [
        "cd ~/notes && make test",
        "ls ~/gone/away",
        "cat ~/.claude/settings.json",
        "cat ~/.claude/projects/other/a.jsonl",
        "cd ~ && make test",
    ];
    for command in prompts {
        approve(&sandbox, command);
    }
    assert_decides(
        &sandbox,
        "allow:grant.session cd ~/notes && make test
        ask:unlisted cd ~/notes && make test lint
        allow:grant.session cat ~/.claude/projects/other/b.jsonl
        ask:path.outside_repo cat ~/gone/a
        ask:path.outside_repo cat ~/.claude/settings.json
        ask:path.outside_repo cd ~ && make test lint",
    );
}

#[test]
#[cfg(unix)] // Needs git.
fn a_write_out_of_scope_covers_that_file_and_the_turn_check_knows() {
    let sandbox = remembering();
    sandbox.commit("Start");
    let prompt = approve(&sandbox, "touch notes.txt");
    assert!(prompt.contains("CI will fail"), "{prompt}");
    assert!(prompt.contains("covers writing `notes.txt`"), "{prompt}");
    let grave = approve(&sandbox, "sqlite3 other.txt 'drop table a'");
    assert!(!grave.contains("covers"), "{grave}");
    assert_decides(&sandbox, "ask:path.out_of_scope touch other.txt");

    sandbox.hook(&sandbox.event("UserPromptSubmit", &json!({})));
    let call = bash_event(&sandbox, "echo more > notes.txt");
    assert_eq!(sandbox.hook(&call).decision(), "allow");
    sandbox.write("notes.txt", "more");
    sandbox.hook(&finished(&call, &json!({})));
    assert_eq!(sandbox.hook(&sandbox.event("Stop", &json!({}))).stdout, "");
}

#[test]
fn an_unlisted_tool_is_covered_unless_it_can_run_anything() {
    let sandbox = remembering();
    for (tool, later) in [("EnterWorktree", "allow"), ("Workflow", "ask")] {
        approve_call(&sandbox, &sandbox.pre_tool_use(tool, &json!({})));
        assert_eq!(
            sandbox
                .hook(&sandbox.pre_tool_use(tool, &json!({})))
                .decision(),
            later
        );
    }
}

#[test]
fn a_push_covers_plain_pushes_of_that_branch_to_that_remote() {
    let sandbox = remembering();
    sandbox.write(".git/HEAD", "ref: refs/heads/fix\n");
    approve(&sandbox, "git push -u origin fix");
    approve(&sandbox, "git push origin main");
    for (command, expected) in [
        ("git push origin fix", "allow"),
        ("git push origin HEAD", "allow"),
        ("git push origin other", "ask"),
        ("git push fork fix", "ask"),
        ("git push origin fix other", "ask"),
        ("git push --force-with-lease origin fix", "ask"),
        ("git push origin :fix", "ask"),
        ("git push origin main", "ask"),
    ] {
        assert_eq!(sandbox.bash(command).decision(), expected, "{command}");
    }
}

#[test]
fn a_get_covers_gets_to_that_host() {
    let sandbox = remembering();
    approve(&sandbox, "curl -s https://docs.example/a");
    let fetch = sandbox.pre_tool_use("WebFetch", &json!({"url": "https://docs.example/c"}));
    assert_eq!(sandbox.hook(&fetch).decision(), "allow");
    for (command, expected) in [
        ("curl https://docs.example/b", "allow"),
        ("curl https://other.example/b", "ask"),
        ("curl -d x https://docs.example/b", "ask"),
        ("curl -X DELETE https://docs.example/b", "ask"),
    ] {
        assert_eq!(sandbox.bash(command).decision(), expected, "{command}");
    }
}
