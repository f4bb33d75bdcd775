//! `frontier-scout undo`, for a person and for the agent.

use super::*;

#[test]
fn it_lists_losses_and_changes_nothing_without_a_yes() {
    let sandbox = project();
    assert!(sandbox.scout(&["undo"]).ok().stdout.starts_with("No call"));
    runs(&sandbox, "rm src/draft src/clean");
    let listed = sandbox.scout(&["undo"]).ok().stdout;
    assert!(listed.starts_with(&last_call(&sandbox)) && listed.contains("deleted src/draft"));
    assert!(
        !listed.contains("deleted src/clean"),
        "git holds it: {listed}"
    );
    for (args, says) in [
        (&["undo", "src/draft"][..], "add `--yes`"),
        (
            &["undo", "--yes", "src/draft", "src/typo"],
            "no copy of `src/typo`",
        ),
        (&["undo", "--yes", "--call", "0"], "no call has the id"),
    ] {
        assert!(sandbox.scout(args).stderr.contains(says), "{args:?}");
    }
    assert!(!sandbox.path("src/draft").exists());
    undo(&sandbox, &["src/draft"]);
    assert!(sandbox.scout(&["undo"]).ok().stdout.starts_with("No call"));
}

#[test]
fn it_keeps_what_it_replaces() {
    let sandbox = project();
    runs(&sandbox, "rm src/draft");
    sandbox.write("src/draft", "written anew\n");
    let said = undo(&sandbox, &["src/draft"]);
    assert_eq!(sandbox.read("src/draft"), "the user's draft\n");
    undo(
        &sandbox,
        &["--call", said.split_whitespace().last().unwrap()],
    );
    assert_eq!(sandbox.read("src/draft"), "written anew\n");
}

#[test]
fn it_prefers_the_copy_that_git_does_not_hold() {
    let sandbox = project();
    runs(&sandbox, "git show HEAD:src/edited > src/edited");
    edits(&sandbox, "src/edited", "the agent's edit\n");
    undo(&sandbox, &["src/edited"]);
    assert_eq!(sandbox.read("src/edited"), EDITED);
}

#[test]
fn it_removes_no_directory_and_follows_no_new_symlink() {
    let sandbox = project();
    runs(&sandbox, "rm src/draft data/dev.db");
    sandbox.write("src/draft/inside", "new work");
    shell(&sandbox, "rmdir data && ln -s infra data").ok();
    let refused = sandbox.scout(&["undo", "--yes", "--call", &last_call(&sandbox)]);
    assert_eq!(
        refused.stderr.matches("cannot put back").count(),
        2,
        "{}",
        refused.stderr
    );
    assert!(sandbox.path("src/draft/inside").exists() && !sandbox.path("infra/dev.db").exists());
}

#[test]
fn copies_outlive_the_checkout() {
    let sandbox = project();
    runs_unseen(&sandbox, "true");
    sandbox.scout(&["daemon", "stop"]).ok();
    fs::remove_dir_all(&sandbox.repo).unwrap();
    fs::create_dir(&sandbox.repo).unwrap();
    undo(&sandbox, &["."]);
    assert_eq!(sandbox.read("src/edited"), EDITED);
}

#[test]
fn for_the_agent_it_is_a_write_of_the_files_that_it_names() {
    let sandbox = project();
    for (args, expected) in [
        ("", "allow"),
        ("--all --json", "allow"),
        ("--yes src/draft", "allow"),
        ("--yes --call 3fa9c1d27b src/draft", "allow"),
        ("--yes infra/a", "ask"),
        ("--yes frontier-scout.policy.json", "ask"),
        ("--yes .", "ask"),
        ("--yes --call 3fa9c1d27b", "ask"),
        ("--yes --cal=3fa9c1d27b", "ask"),
    ] {
        assert_eq!(
            decision(&sandbox, &format!("frontier-scout undo {args}")),
            expected,
            "{args}"
        );
    }
}

#[test]
fn init_keeps_the_policy_that_it_replaces() {
    let sandbox = project();
    let old = sandbox.read(scout_testkit::POLICY_FILE) + "\n";
    sandbox.write(scout_testkit::POLICY_FILE, &old);
    assert!(
        sandbox
            .scout(&["init", "--force"])
            .ok()
            .stdout
            .contains("undo --call")
    );
    undo(&sandbox, &[scout_testkit::POLICY_FILE]);
    assert_eq!(sandbox.read(scout_testkit::POLICY_FILE), old);
}
