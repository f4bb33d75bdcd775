//! `--worktree`, and the pre-commit hook that uses it.

use scout_testkit::run;
use serde_json::json;

use crate::support::{Steps, WORKFLOW, branched, findings, outcome, project_root, usual};

#[test]
fn committed_staged_unstaged_and_untracked_changes_count_but_ignored_ones_do_not() {
    let files = [
        (".gitignore", "target"),
        ("deleted", ""),
        ("touched", ""),
        ("unstaged", "old"),
        ("staged", "old"),
    ];
    let sandbox = branched(&json!({}), &files);
    sandbox.change("committed", "");
    sandbox.sh("
        echo new > staged && git add staged && printf old > staged
        mkdir target deep; touch target/built deep/untracked touched; rm deleted; printf new > unstaged
    ");
    let state = || sandbox.sh("find .git -type f | sort | xargs cksum").stdout;
    let before = state();
    let evidence = sandbox.evidence(&["--worktree"]);
    let expected = [
        "committed",
        "deep/untracked",
        "deleted",
        "staged",
        "unstaged",
    ];
    assert_eq!(
        findings(&evidence, "SCOPE_OUTSIDE_ALLOWED", "path"),
        expected
    );
    assert_eq!(evidence["worktree"], true);
    assert_eq!(state(), before);
}

#[test]
fn an_uncommitted_policy_has_no_say_and_must_match_its_lock() {
    let sandbox = usual();
    sandbox.write_policy(&json!({"allowed_file_globs": ["**"]}));
    sandbox.write("notes", "");
    let expected =
        "fail POLICY_CHANGED_IN_PR POLICY_DRIFT PROTECTED_NO_RECEIPT SCOPE_OUTSIDE_ALLOWED";
    assert_eq!(outcome(&sandbox.evidence(&["--worktree"])), expected);
}

#[test]
fn a_linked_worktree_is_checked_by_itself_and_is_no_change_to_the_checkout_around_it() {
    let sandbox = usual();
    sandbox.git(&["worktree", "add", "-q", ".claude/worktrees/task"]);
    sandbox.write(".claude/worktrees/task/notes", "");
    assert_eq!(outcome(&sandbox.evidence(&["--worktree"])), "pass");
    let evidence = sandbox.evidence(&["--worktree", "--repo=.claude/worktrees/task"]);
    assert_eq!(
        findings(&evidence, "SCOPE_OUTSIDE_ALLOWED", "path"),
        ["notes"]
    );
}

#[test]
fn the_pre_commit_hook_stops_a_protected_change_and_lets_an_allowed_one_through() {
    let sandbox = usual();
    let definition = sandbox.read(project_root().join(".pre-commit-hooks.yaml"));
    let value = |key| {
        definition
            .lines()
            .find_map(|line| line.trim().strip_prefix(key))
            .unwrap()
    };
    let command = format!(
        "#!/bin/sh\n{} {}\n",
        value("entry: "),
        value("args: ").replace(['[', ']', ','], "")
    );
    sandbox.write(".git/hooks/pre-commit", command);
    sandbox.sh("chmod +x .git/hooks/pre-commit; echo new > src/a; git commit -qam allowed");
    sandbox.write(WORKFLOW, "edited");
    run(
        sandbox.command("git").args(["commit", "-qam", "protected"]),
        "",
    )
    .exits(1)
    .says("PROTECTED_NO_RECEIPT");
}

#[test]
fn an_unfinished_merge_answers_only_for_what_it_adds_to_both_sides() {
    let sandbox = usual();
    sandbox.change("src/mine", "");
    sandbox.on_main(|| sandbox.write(WORKFLOW, "changed on main"));
    sandbox.git(&["merge", "-q", "--no-commit", "main"]);
    for base in ["--base=HEAD", "--base=main"] {
        sandbox.verify(&["--worktree", base]).ok();
    }
    sandbox.sh(&format!(
        "echo slipped in > {WORKFLOW}; git add -A; git show main:{WORKFLOW} > {WORKFLOW}"
    ));
    for base in ["--base=HEAD", "--base=main"] {
        let evidence = sandbox.evidence(&["--worktree", base]);
        assert_eq!(
            findings(&evidence, "PROTECTED_NO_RECEIPT", "path"),
            [WORKFLOW],
            "{base}"
        );
    }
}

#[test]
fn a_merge_of_another_branch_still_answers_to_the_base() {
    let sandbox = usual();
    sandbox.change(WORKFLOW, "edited");
    sandbox.sh("git switch -q main; git merge -q --no-ff --no-commit feature");
    let evidence = sandbox.evidence(&["--worktree"]);
    assert_eq!(
        findings(&evidence, "PROTECTED_NO_RECEIPT", "path"),
        [WORKFLOW]
    );
}
