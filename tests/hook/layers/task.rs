//! A task's scope.

use scout_testkit::Sandbox;
use serde_json::json;

use super::{ruling_on, write_ruling};
use crate::turn::{project, prompt, stop_with};
use crate::{bash_event, finished};

const OUTSIDE: &str = "ask path.outside_task task";
const ALLOWED: &str = "allow path.allowed repository";

fn scoped() -> Sandbox {
    let sandbox = project(&json!({}));
    sandbox.write("src/billing/a", "");
    sandbox.commit("Billing");
    sandbox
        .scout(&["scope", "src/billing", "notes", "infra/"])
        .ok();
    sandbox
}

#[test]
fn it_only_narrows_until_it_is_cleared() {
    let sandbox = scoped();
    assert_eq!(write_ruling(&sandbox, "src/billing/b"), ALLOWED);
    assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);
    assert_eq!(
        write_ruling(&sandbox, "notes"),
        "ask path.out_of_scope repository"
    );
    assert_eq!(
        write_ruling(&sandbox, "infra/a"),
        "ask path.protected repository"
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    sandbox.scout(&["scope"]).ok().says("src/billing/**");
    sandbox
        .scout(&["policy", "explain"])
        .ok()
        .says("src/billing/**");
    let explained = sandbox.scout(&["explain", "--write", "src/a"]);
    explained.exits(3).says("frontier-scout scope");

    sandbox.scout(&["scope", "../a"]).exits(1).says("bad glob");
    assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);
    sandbox.scout(&["scope", "--clear"]).ok();
    assert_eq!(write_ruling(&sandbox, "src/a"), ALLOWED);
    sandbox.scout(&["scope"]).ok().says("no scope");
}

#[test]
fn the_agent_is_briefed_and_the_turn_is_checked() {
    let sandbox = scoped();
    let briefing = sandbox.hook(&sandbox.event("SessionStart", &json!({})));
    briefing.says("Change only: src/billing/**");
    prompt(&sandbox);
    sandbox.write("src/a", "changed");
    sandbox.write("src/billing/a", "changed");
    let report = stop_with(&sandbox, &json!({})).says("src/a (outside the task's scope)");
    assert!(!report.stdout.contains("billing"));
}

#[test]
fn the_agent_may_look_at_it_but_not_change_it_unprompted() {
    let sandbox = scoped();
    assert_eq!(
        ruling_on(&sandbox, "frontier-scout scope"),
        "allow shell.known"
    );
    for command in [
        "frontier-scout scope --clear",
        "frontier-scout scope '**'",
        "echo src | xargs frontier-scout scope",
        "rm -r .git/frontier-scout",
    ] {
        assert_eq!(
            ruling_on(&sandbox, command),
            "ask guard.protected",
            "{command}"
        );
    }
}

#[test]
fn it_stays_with_the_branch_when_a_person_leaves() {
    let sandbox = scoped();
    assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);
    sandbox.git(&["switch", "-qc", "other"]);
    assert_eq!(write_ruling(&sandbox, "src/a"), ALLOWED);
    sandbox.git(&["switch", "-q", "main"]);
    assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);
    sandbox.git(&["switch", "-q", "--detach"]);
    sandbox.scout(&["scope", "src/"]).exits(1).says("no branch");
}

#[test]
fn it_follows_an_agent_that_leaves_the_branch() {
    let sandbox = scoped();
    let switch = bash_event(&sandbox, "git switch -c other");
    sandbox.hook(&switch).ok();
    sandbox.git(&["switch", "-qc", "other"]);
    sandbox
        .hook(&finished(&switch, &json!({})))
        .says("still applies");
    assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);
    sandbox.scout(&["daemon", "stop"]).ok();
    assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);

    sandbox.scout(&["scope", "--clear"]).ok();
    assert_eq!(write_ruling(&sandbox, "src/a"), ALLOWED);
}

#[test]
fn a_scope_that_is_set_in_another_worktree_releases_nothing_here() {
    let sandbox = scoped();
    crate::sessions::agent_runs_git(&sandbox, &["switch", "-c", "other"]);
    sandbox.git(&["worktree", "add", "-qb", "third", "../third"]);
    for change in ["src/**", "--clear"] {
        sandbox.scout(&["scope", "--repo", "../third", change]).ok();
        assert_eq!(write_ruling(&sandbox, "src/a"), OUTSIDE);
    }
    sandbox.scout(&["scope", "src/**"]).ok();
    assert_eq!(write_ruling(&sandbox, "src/a"), ALLOWED);
}

#[test]
fn a_name_that_is_not_there_yet_covers_the_file_or_directory_that_it_becomes() {
    let sandbox = scoped();
    sandbox.scout(&["scope", "src/Acme.Billing"]).ok();
    assert_eq!(write_ruling(&sandbox, "src/Acme.Billing/a/b"), ALLOWED);
    assert_eq!(write_ruling(&sandbox, "src/Acme.Billing"), ALLOWED);
    assert_eq!(write_ruling(&sandbox, "src/Acme.Billing2"), OUTSIDE);
}

#[test]
fn an_emptied_file_of_another_layer_gets_advice_that_cures_it() {
    let sandbox = scoped();
    let scopes = std::fs::read_dir(sandbox.path(".git/frontier-scout/scopes"));
    sandbox.write(scopes.unwrap().next().unwrap().unwrap().path(), "");
    sandbox.bash("ls").says("scope --clear");
    sandbox.scout(&["scope", "--clear"]).ok();
    sandbox.write(".git/frontier-scout/personal.json", "\n");
    let refusal = sandbox.bash("ls").says("remove the file");
    assert!(!refusal.stdout.contains("init --force"));
}
