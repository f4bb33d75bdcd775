//! What is committed during a turn counts, and what git only moves does not.

use scout_testkit::Sandbox;
use serde_json::json;

use super::{NOTHING, project, prompt, reported, shell, turn_of};
use crate::policy_with;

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
fn a_commit_that_is_taken_back_and_made_again_counts_only_for_what_is_new() {
    let sandbox = project(&json!({}));
    shell(&sandbox, "echo user > infra/a && git commit -qam Old");
    let again = "git reset -q --soft HEAD~1 && git commit -qam Again";
    assert_eq!(turn_of(&sandbox, again), NOTHING);
    assert_eq!(
        turn_of(&sandbox, "git reset -q HEAD~1 && git commit -qam Mixed"),
        NOTHING
    );
    assert_eq!(
        turn_of(&sandbox, &format!("echo script > infra/b && {again}")),
        ["infra/b"]
    );
    let own = format!("echo script > notes && git commit -qam Own && {again}");
    assert_eq!(turn_of(&sandbox, &own), ["notes"]);
}

#[test]
fn the_users_edit_may_be_stashed_and_brought_back() {
    let sandbox = project(&json!({}));
    shell(
        &sandbox,
        "echo user > infra/a && echo user > infra/new && rm notes",
    );
    for lines in [
        "git stash -u && git stash pop",
        "git stash -u",
        "git stash pop",
    ] {
        assert_eq!(turn_of(&sandbox, lines), NOTHING, "{lines}");
    }
}

#[test]
fn a_stash_hides_neither_a_scripts_change_nor_the_loss_of_an_edit() {
    let sandbox = project(&json!({}));
    shell(&sandbox, "echo user > infra/a && echo user > notes");
    let lines = "echo script > infra/a && echo script > infra/b && git checkout notes && git stash";
    assert_eq!(turn_of(&sandbox, lines), ["infra/a", "infra/b", "notes"]);
}
