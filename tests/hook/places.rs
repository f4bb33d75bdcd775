//! Repositories in awkward places, and agents started in awkward parts of them.

use std::fs;
use std::path::Path;

use scout_testkit::{Sandbox, eventually, run};
use serde_json::json;

use crate::processes::{daemon_pid, is_gone};
use crate::{assert_guards, bash_event, guarded, merged, policy};

fn decide_from(sandbox: &Sandbox, project: &Path, cwd: &Path, command: &str) -> String {
    let event = merged(bash_event(sandbox, command), &json!({"cwd": cwd}));
    let mut hook = sandbox.command("frontier-scout-hook");
    run(
        hook.current_dir(cwd).env("CLAUDE_PROJECT_DIR", project),
        event.to_string(),
    )
    .ok()
    .decision()
}

#[test]
fn a_long_path_with_spaces_and_accents_and_no_commit() {
    // Windows starts no program in a directory whose path has over 260 characters.
    let depth = if cfg!(windows) { 14 } else { 18 };
    let sandbox = Sandbox::with_repo_at(&"dépôt à moi/".repeat(depth));
    sandbox.write_policy(&policy());
    assert_guards(&sandbox);
    assert!(daemon_pid(&sandbox).is_some());
}

#[test]
fn temporary_and_runtime_directories_do_not_split_the_daemon() {
    let sandbox = guarded();
    for directory in ["/nonexistent/a", "/nonexistent/b"] {
        let mut hook = sandbox.command("frontier-scout-hook");
        hook.env("TMPDIR", directory)
            .env("XDG_RUNTIME_DIR", directory);
        assert_eq!(
            run(&mut hook, bash_event(&sandbox, "ls").to_string()).decision(),
            "allow"
        );
    }
    assert_eq!(
        sandbox.scout(&["daemon", "status", "--json"]).json()["events"],
        2
    );
}

#[test]
#[cfg(unix)] // Needs symlinks.
fn a_start_in_a_subdirectory_or_through_a_symlink_is_judged_from_the_root() {
    let sandbox = guarded();
    sandbox.write("infra/src/keep", "");
    std::os::unix::fs::symlink(&sandbox.repo, sandbox.home.join("link")).unwrap();
    let (infra, link) = (sandbox.path("infra"), sandbox.home.join("link"));
    assert_eq!(decide_from(&sandbox, &infra, &infra, "touch src/a"), "ask");
    assert_eq!(decide_from(&sandbox, &link, &link, "touch src/a"), "allow");
    assert_eq!(sandbox.receipts().len(), 2);
}

#[test]
#[cfg(unix)] // Needs git.
fn a_worktree_has_its_own_policy_and_the_main_checkouts_journal() {
    let sandbox = guarded();
    sandbox.commit("Guard");
    sandbox.git(&["worktree", "add", "-q", "-b", "side", ".claude/worktrees/w"]);
    let worktree = sandbox.path(".claude/worktrees/w");
    let wider = crate::policy_with(&json!({"allowed_file_globs": ["src/**", "lib/**"]}));
    sandbox.write(worktree.join(scout_testkit::POLICY_FILE), wider.to_string());
    assert_eq!(
        decide_from(&sandbox, &worktree, &worktree, "touch lib/a"),
        "allow"
    );
    assert_eq!(
        decide_from(&sandbox, &sandbox.repo, &worktree, "touch lib/a"),
        "ask"
    );
    assert_eq!(
        decide_from(&sandbox, &sandbox.repo, &worktree, "touch src/a"),
        "allow"
    );
    sandbox.git(&["worktree", "remove", "--force", ".claude/worktrees/w"]);
    assert_eq!(
        sandbox
            .receipts()
            .iter()
            .map(|it| it["git_branch"].clone())
            .collect::<Vec<_>>(),
        ["side"; 3]
    );
}

#[test]
#[cfg(unix)] // Needs git.
fn a_start_in_a_submodule_is_governed_by_the_superproject() {
    let (sandbox, library) = (guarded(), Sandbox::new());
    library.commit("Start");
    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        library.repo.to_str().unwrap(),
        "lib",
    ]);
    let submodule = sandbox.path("lib");
    assert_eq!(
        decide_from(&sandbox, &submodule, &submodule, "touch src/a"),
        "ask"
    );
}

#[test]
#[cfg(unix)] // Needs git.
fn so_is_one_in_a_submodule_that_kept_its_own_git_directory_but_not_in_any_nested_clone() {
    let sandbox = guarded();
    sandbox.git(&["init", "-q", "lib"]);
    sandbox.git(&["-C", "lib", "commit", "-q", "--allow-empty", "-m", "Start"]);
    let inner = sandbox.path("lib");
    assert_eq!(decide_from(&sandbox, &inner, &inner, "rm -rf src"), "none");
    sandbox.git(&["submodule", "-q", "add", "./lib", "lib"]);
    assert_eq!(decide_from(&sandbox, &inner, &inner, "rm -rf src"), "deny");
}

#[test]
fn a_moved_repository_gets_a_new_daemon_and_a_deleted_one_ends_it() {
    let mut sandbox = guarded();
    assert_guards(&sandbox);
    let (first, old_place) = (daemon_pid(&sandbox).unwrap(), sandbox.repo.clone());
    sandbox.repo = sandbox.home.join("moved");
    fs::rename(&old_place, &sandbox.repo).unwrap();
    assert_eq!(
        decide_from(&sandbox, &old_place, &sandbox.repo, "rm -rf src"),
        "deny"
    );
    assert_guards(&sandbox);
    assert_eq!(sandbox.receipts().len(), 7);
    eventually("the first daemon ended", || is_gone(first));

    let second = daemon_pid(&sandbox).unwrap();
    fs::remove_dir_all(&sandbox.repo).unwrap();
    assert_eq!(
        decide_from(&sandbox, &sandbox.repo, &sandbox.home, "ls"),
        "deny"
    );
    eventually("the second daemon ended", || is_gone(second));
    assert!(!old_place.exists() && !sandbox.repo.exists());
}

#[test]
#[cfg(unix)] // Needs git.
fn a_session_in_a_worktree_asks_before_it_changes_the_main_checkout() {
    let sandbox = guarded();
    sandbox.commit("Guard");
    sandbox.git(&["worktree", "add", "-q", "-b", "side", ".claude/worktrees/w"]);
    let worktree = sandbox.path(".claude/worktrees/w");
    for start in [&worktree, &sandbox.repo] {
        for (command, decision) in [
            ("echo x > ../../../src/a", "ask"),
            ("cd ../../.. && git commit -am x", "ask"),
            ("git -C ../../.. commit -am x", "ask"),
            ("git -C ../../.. log; ls ../../..", "allow"),
            ("echo x > src/a && git commit -am x", "allow"),
        ] {
            assert_eq!(
                decide_from(&sandbox, start, &worktree, command),
                decision,
                "{command}"
            );
        }
    }
    let receipts = sandbox.receipts();
    let outside = receipts
        .iter()
        .filter(|receipt| receipt.to_string().contains("path.outside_repo"));
    assert_eq!(outside.count(), 6);
}
