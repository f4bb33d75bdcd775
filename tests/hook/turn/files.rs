//! The files that the check sees, wherever they are and whatever git says of them.

use serde_json::json;

use super::{NOTHING, project, prompt, reported, shell, turn_of};
use crate::{bash_event, merged};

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
fn a_file_that_git_was_told_to_overlook_is_checked() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let sandbox = project(&json!({}));
        let overlook = format!("git update-index {flag}");
        assert_eq!(turn_of(&sandbox, &format!("{overlook} infra/a")), NOTHING);
        let lines =
            format!("{overlook} infra/b notes && echo script | tee infra/a infra/b && rm notes");
        assert_eq!(
            turn_of(&sandbox, &lines),
            ["infra/a", "infra/b", "notes"],
            "{flag}"
        );
        assert_eq!(turn_of(&sandbox, "touch infra/a"), NOTHING);
    }
}

#[test]
fn a_submodule_that_moves_to_another_commit_is_reported() {
    let sandbox = project(&json!({}));
    shell(&sandbox, "git init -q ../lib && git -C ../lib commit -q --allow-empty -m One
         git -c protocol.file.allow=always submodule add -q \"$HOME/lib\" infra/lib && git commit -qm Add");
    let advance = "git -C infra/lib commit -q --allow-empty -m More";
    assert_eq!(turn_of(&sandbox, advance), ["infra/lib"]);
    assert_eq!(turn_of(&sandbox, "git -C infra/lib status"), NOTHING);
    assert_eq!(turn_of(&sandbox, advance), ["infra/lib"]);
    assert_eq!(turn_of(&sandbox, "git submodule update"), NOTHING);
    assert_eq!(turn_of(&sandbox, "echo new > infra/lib/a"), ["infra/lib/a"]);
}

#[test]
fn a_new_nested_repository_is_reported_even_with_all_its_files_committed() {
    let sandbox = project(&json!({}));
    for (directory, finding) in [
        ("infra/new", "infra/new"),
        ("stray", "stray"),
        ("src/lib", "src/lib/.git"),
    ] {
        let lines = format!(
            "git init -q {directory} && cd {directory} && touch a && git add a && git commit -qm One"
        );
        assert_eq!(turn_of(&sandbox, &lines), [finding]);
    }
    assert_eq!(
        turn_of(&sandbox, "git -C src/lib commit -q --allow-empty -m Two"),
        NOTHING
    );
    assert_eq!(turn_of(&sandbox, "git init -q infra"), ["infra/.git"]);
}

#[test]
fn a_protected_file_inside_an_ignored_directory_is_reported_unless_a_tool_made_it() {
    let globs = ["**/.env", "*.tf", "build/signing/**"];
    let sandbox = project(&json!({"protected_file_globs": globs}));
    sandbox.write(".git/info/exclude", "local/\nnode_modules/\nenv/\n");
    sandbox.write("local/kept/main.tf", "the user's");
    let lines = "mkdir -p local/a build/signing build/copy node_modules/x env/lib
        touch local/a/main.tf local/notes build/.env build/signing/key build/copy/main.tf
        touch node_modules/x/.env env/pyvenv.cfg env/lib/main.tf";
    assert_eq!(
        turn_of(&sandbox, lines),
        ["build/.env", "build/signing/key", "local/a/main.tf"]
    );
    assert_eq!(
        turn_of(&sandbox, "rm -r local/kept"),
        ["local/kept/main.tf"]
    );
}
