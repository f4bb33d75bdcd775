//! Merges, squashes and rebases: git's own work is passed over, and a script's work among it is
//! not.

use scout_testkit::Sandbox;
use serde_json::json;

use super::{NOTHING, project, shell, turn_of};

/// Each way to stop at a conflict, with the command that goes on from it and the one that gives up.
const WAYS: [(&str, &str, &str); 3] = [
    (
        "! git merge theirs",
        "git commit -q --no-edit",
        "git merge --abort",
    ),
    (
        "! git rebase theirs",
        "git rebase --continue",
        "git rebase --abort",
    ),
    (
        "! git merge --squash theirs",
        "git commit -qm Squashed",
        "git reset -q --merge",
    ),
];

/// Two branches that conflict in one file. Both change `infra/both`, and each another protected
/// file.
fn diverged(conflicting: &str) -> Sandbox {
    let sandbox = project(&json!({}));
    shell(&sandbox, &format!(
        "set -e; seq 20 > infra/both; echo base > infra/conflict; git add -A; git commit -qm Base
         git switch -qc theirs
         (echo theirs; seq 20) > infra/both; echo theirs | tee infra/a {conflicting}; git commit -qam Theirs
         git switch -q main
         echo ours >> infra/both; echo ours | tee infra/b {conflicting}; git commit -qam Ours"
    ));
    sandbox
}

#[test]
fn stopping_at_a_conflict_giving_up_and_going_on_are_not_reported() {
    for (start, go_on, give_up) in WAYS {
        let sandbox = diverged("src/a");
        let settle = format!("echo settled > src/a && git add -A && {go_on}");
        for lines in [start, give_up, start, &settle] {
            assert_eq!(turn_of(&sandbox, lines), NOTHING, "{start}: {lines}");
        }
        let in_one_turn = format!("{start} && {settle}");
        assert_eq!(
            turn_of(&diverged("src/a"), &in_one_turn),
            NOTHING,
            "{start}"
        );
    }
}

#[test]
fn what_a_script_stages_at_a_conflict_is_reported() {
    for (start, go_on, _) in WAYS {
        let script = "echo script | tee -a src/a infra/both notes && git add -A";
        for lines in [
            format!("{start} && {script}"),
            format!("{start} && {script} && {go_on}"),
        ] {
            assert_eq!(
                turn_of(&diverged("src/a"), &lines),
                ["infra/both", "notes"],
                "{lines}"
            );
        }
    }
}

#[test]
fn a_protected_file_in_conflict_is_reported_once_a_script_writes_it() {
    for (start, _, give_up) in WAYS {
        let sandbox = diverged("infra/conflict");
        for lines in [start, "git checkout --theirs infra/conflict", give_up] {
            assert_eq!(turn_of(&sandbox, lines), NOTHING, "{start}: {lines}");
        }
        let lines = format!("{start} && echo script > infra/conflict");
        assert_eq!(turn_of(&sandbox, &lines), ["infra/conflict"], "{start}");
    }
}

#[test]
fn a_squash_with_no_conflict_is_passed_over_but_one_file_from_its_branch_is_not() {
    let sandbox = project(&json!({}));
    shell(
        &sandbox,
        "git switch -qc theirs && echo theirs | tee infra/a infra/b && git commit -qam Theirs && git switch -q main",
    );
    for lines in ["git merge --squash theirs", "git reset -q --hard"] {
        assert_eq!(turn_of(&sandbox, lines), NOTHING, "{lines}");
    }
    let lines = "git checkout theirs -- infra/a && git commit -qm One";
    assert_eq!(turn_of(&sandbox, lines), ["infra/a"]);
}
