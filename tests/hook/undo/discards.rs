//! Commands whose purpose is to discard: free for the agent's own work, and grave for a person's.

use super::*;

const SPELLINGS: [&str; 8] = [
    "git restore FILE",
    "git restore --staged --worktree FILE",
    "git restore --source=HEAD -- FILE",
    "git checkout FILE",
    "git checkout -- FILE",
    "git checkout HEAD -- FILE",
    "git -C src checkout -- ../FILE",
    "git rm -f FILE",
];

#[track_caller]
fn assert_grave(sandbox: &Sandbox, command: &str, file: &str) {
    let reason = asks(sandbox, command);
    let says =
        reason.contains("discards uncommitted work") && reason.contains(&format!("`{file}`"));
    assert!(says, "{command}: {reason}");
}

#[test]
fn every_spelling_gets_the_same_decision() {
    let sandbox = project();
    edits(&sandbox, "src/clean", "the agent's edit\n");
    edits(&sandbox, "src/clean", "its second edit\n");
    for spelling in SPELLINGS {
        let own = spelling.replace("FILE", "src/clean");
        assert_eq!(decision(&sandbox, &own), "allow", "{own}");
        assert_grave(
            &sandbox,
            &spelling.replace("FILE", "src/edited"),
            "src/edited",
        );
    }
}

#[test]
fn a_directory_or_a_pattern_is_judged_by_the_changed_files_in_it() {
    let sandbox = project();
    edits(&sandbox, "src/clean", "the agent's edit\n");
    let wide = [
        "git restore .",
        "git checkout src",
        "git checkout -- 'src/*'",
    ];
    for command in wide
        .iter()
        .chain(&["git reset --hard", "git switch -f main", "git restore $X"])
    {
        assert_grave(&sandbox, command, "src/edited");
    }
    assert_grave(&sandbox, "git clean -fd", "src/draft");
    runs(&sandbox, "git commit -qm Theirs src/edited");
    for command in wide {
        assert_eq!(decision(&sandbox, command), "allow", "{command}");
    }
    edits(&sandbox, "infra/a", "an approved edit\n");
    let answer = sandbox.bash("git restore .").stdout;
    assert!(
        answer.contains("`infra/a` was approved earlier"),
        "{answer}"
    );
}

#[test]
fn a_persons_work_stays_theirs_under_the_agents_edits() {
    let sandbox = project();
    edits(
        &sandbox,
        "src/edited",
        &format!("{EDITED}the agent's line\n"),
    );
    assert_grave(&sandbox, "git restore src/edited", "src/edited");
    runs(&sandbox, "git commit -qam Both");
    edits(&sandbox, "src/edited", "only the agent's\n");
    assert_eq!(decision(&sandbox, "git restore src/edited"), "allow");
}

#[test]
fn a_persons_edit_after_the_agents_makes_the_file_theirs() {
    let sandbox = project();
    edits(&sandbox, "src/clean", "the agent's edit\n");
    sandbox.write("src/clean", "the agent's edit\nand the user's\n");
    assert_grave(&sandbox, "git restore src/clean", "src/clean");
    edits(
        &sandbox,
        "src/clean",
        "the agent's edit\nand the user's\nand more\n",
    );
    assert_grave(&sandbox, "git restore src/clean", "src/clean");
}

#[test]
fn another_sessions_work_is_not_the_agents_own() {
    let sandbox = project();
    edits(&sandbox, "src/clean", "the agent's edit\n");
    let event = bash_event(&sandbox, "git restore src/clean");
    let event = merged(event, &json!({"session_id": "session-2"}));
    assert_eq!(sandbox.hook(&event).decision(), "ask");
}

#[test]
fn only_a_formatters_unseen_changes_count_as_the_agents() {
    let sandbox = project();
    let formats = || sandbox.write("src/clean", "formatted\n");
    call(&sandbox, &bash_event(&sandbox, "cargo fmt"), formats);
    runs_unseen(&sandbox, "echo 'saved just then' > src/other");
    assert_eq!(decision(&sandbox, "git restore src/clean"), "allow");
    assert_grave(&sandbox, "git restore src/other", "src/other");
}

#[test]
fn work_keeps_its_owner_through_a_stash() {
    let sandbox = project();
    edits(&sandbox, "src/clean", "the agent's edit\n");
    runs(&sandbox, "git stash -q");
    assert!(asks(&sandbox, "git stash pop && git restore src/edited").contains("uncommitted"));
    runs(&sandbox, "git stash pop -q");
    assert_eq!(decision(&sandbox, "git restore src/clean"), "allow");
    assert_grave(&sandbox, "git restore src/edited", "src/edited");
}

#[test]
fn staged_work_counts_only_where_the_command_takes_it() {
    let sandbox = project();
    sandbox.git(&["add", "src/edited"]);
    edits(&sandbox, "src/edited", "the agent's edit\n");
    assert_eq!(decision(&sandbox, "git restore src/edited"), "allow");
    for command in [
        "git checkout HEAD -- src/edited",
        "git reset -q HEAD src/edited && git restore src/edited",
    ] {
        assert_grave(&sandbox, command, "src/edited");
    }
}

#[test]
fn giving_up_a_merge_is_free_until_a_person_has_worked_on_it() {
    let sandbox = project();
    let diverge = "git switch -qc other && echo theirs > src/clean && git commit -qm A src/clean \
        && git switch -q main && echo ours > src/clean && git commit -qm B src/clean";
    shell(&sandbox, diverge).ok();
    assert_eq!(decision(&sandbox, "git rebase --abort"), "allow");
    runs(&sandbox, "git merge other");
    assert_eq!(decision(&sandbox, "git merge --abort"), "allow");
    stop(&sandbox);
    sandbox.write("src/clean", "resolved with care\n");
    prompt(&sandbox);
    assert_grave(&sandbox, "git merge --abort", "src/clean");
    shell(&sandbox, "git merge --abort").ok();
    undo(&sandbox, &["src/clean"]);
    assert_eq!(sandbox.read("src/clean"), "resolved with care\n");
}

#[test]
fn a_branch_named_like_a_directory_is_a_branch() {
    let sandbox = project();
    sandbox.git(&["branch", "src"]);
    assert_eq!(decision(&sandbox, "git checkout src"), "allow");
}

#[test]
fn explain_judges_a_discard_as_a_new_session_would() {
    let sandbox = project();
    for (file, expected) in [("src/clean", "allow"), ("src/edited", "ask")] {
        let command = format!("git restore {file}");
        assert_eq!(
            sandbox.scout(&["explain", "--json", &command]).json()["decision"],
            expected
        );
    }
}
