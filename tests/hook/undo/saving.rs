//! What is copied, and what the user is told.

use super::*;

#[test]
fn what_a_call_is_seen_to_destroy_comes_back() {
    let sandbox = project();
    files::set_mode(sandbox.path("src/draft"), 0o751).unwrap();
    files::symlink("../nowhere", sandbox.path("data/link")).unwrap();
    files::symlink("../src/other", sandbox.path("data/live")).unwrap();
    let before = [tree(&sandbox.path("src")), tree(&sandbox.path("data"))];
    runs(&sandbox, "rm src/draft data/dev.db data/live");
    call(&sandbox, &bash_event(&sandbox, "rm data/link"), || {
        _ = shell(&sandbox, "rm data/link")
    });
    runs(&sandbox, "git show HEAD:src/edited > src/edited");
    assert_eq!(sandbox.read("src/edited"), COMMITTED);
    undo(
        &sandbox,
        &[
            "src/draft",
            "src/edited",
            "data/dev.db",
            "data/link",
            "data/live",
        ],
    );
    assert_eq!(
        [tree(&sandbox.path("src")), tree(&sandbox.path("data"))],
        before
    );
}

#[test]
fn what_powershell_destroys_comes_back() {
    let sandbox = project();
    let before = [tree(&sandbox.path("src")), tree(&sandbox.path("data"))];
    for (command, effect) in [
        (r"Remove-Item data\*.db", "rm data/dev.db"),
        ("Set-Content src/edited x", "echo x > src/edited"),
        ("(Get-Item src/draft).Delete()", "rm src/draft"),
    ] {
        let event = sandbox.pre_tool_use("PowerShell", &json!({"command": command}));
        call(&sandbox, &event, || _ = shell(&sandbox, effect));
    }
    undo(&sandbox, &["src/draft", "src/edited", "data/dev.db"]);
    assert_eq!(
        [tree(&sandbox.path("src")), tree(&sandbox.path("data"))],
        before
    );
}

#[test]
fn for_any_agent_a_loss_comes_back_and_only_its_own_work_is_freely_discarded() {
    let sandbox = project();
    runs(&sandbox, "echo text > src/clean");
    runs(&sandbox, "git restore src/clean");
    assert_ne!(decision(&sandbox, "git restore src/edited"), "allow");
    runs(&sandbox, "rm src/draft");
    undo(&sandbox, &["src/draft"]);
    assert_eq!(sandbox.read("src/draft"), "the user's draft\n");
}

#[test]
fn changed_untracked_and_secret_files_are_copied_before_unseen_code() {
    let sandbox = project();
    runs_unseen(&sandbox, "rm src/draft .env; git checkout -q src/edited");
    let saved = &sandbox.receipts()[0]["files_saved"];
    assert_eq!(*saved, json!([".env", "src/edited", "src/draft"]));
    undo(&sandbox, &["--call", &last_call(&sandbox)]);
    assert_eq!(sandbox.read("src/edited"), EDITED);
    assert_eq!(sandbox.read("src/draft"), "the user's draft\n");
    assert_eq!(sandbox.read(".env"), "MODE=dev\n");
}

#[test]
fn a_loss_is_put_down_to_the_call_that_caused_it_and_not_to_the_one_that_was_copied_for() {
    let sandbox = project();
    runs_unseen(&sandbox, "true");
    runs(&sandbox, "git commit -q --allow-empty -m first");
    runs_unseen(&sandbox, "rm src/draft");
    runs(&sandbox, "git commit -q --allow-empty -m second");
    let listed = sandbox.scout(&["undo", "--json"]).ok().json();
    assert_eq!(listed.as_array().unwrap().len(), 1, "{listed}");
    assert!(
        listed[0]["summary"]
            .as_str()
            .unwrap()
            .contains("sh tool.sh")
    );
    undo(&sandbox, &["--call", listed[0]["call"].as_str().unwrap()]);
    assert!(sandbox.path("src/draft").exists());
}

#[test]
fn calls_that_ask_or_are_left_to_the_agent_are_covered() {
    let sandbox = project_with(&json!({"unlisted": "native"}));
    for (command, decision) in [("rm -r data", "ask"), ("trash src/draft", "none")] {
        let event = bash_event(&sandbox, command);
        let answer = call(&sandbox, &event, || {
            _ = shell(&sandbox, &command.replace("trash", "rm"))
        });
        assert_eq!(answer.decision(), decision);
    }
    undo(&sandbox, &["data", "src/draft"]);
    assert_eq!(
        fs::read(sandbox.path("data/dev.db")).unwrap(),
        b"\0rows\xff"
    );
    assert!(sandbox.path("src/draft").exists());
}

#[test]
fn code_that_nobody_listed_has_small_ignored_files_copied_too() {
    for command in ["find data -name '*.db' -delete", "gzip data/dev.db"] {
        let sandbox = project();
        sandbox.write("data/log", "an old line\n");
        call(&sandbox, &bash_event(&sandbox, command), || {
            sandbox.write("data/log", "rewritten\n");
            fs::remove_file(sandbox.path("data/dev.db")).unwrap();
        });
        let told = stop(&sandbox);
        assert!(told.contains("- `data/dev.db`: "), "{command}: {told}");
        undo(&sandbox, &["data/dev.db"]);
    }
}

#[test]
fn nothing_is_copied_for_a_call_that_can_destroy_nothing() {
    let sandbox = project();
    runs_unseen(&sandbox, "true");
    sandbox.write("src/draft", "changed since its copy");
    let store = store(&sandbox);
    let remove_copies = format!("rm -r '{}'", store.display());
    for command in [
        "cat src/draft",
        "git add src",
        "echo > src/new",
        "rm -f src",
        &remove_copies,
    ] {
        sandbox.bash(command).ok();
        assert_eq!(
            sandbox.receipts().last().unwrap()["files_saved"],
            Value::Null,
            "{command}"
        );
    }
}

#[test]
fn an_ignored_file_that_a_switch_overwrites_comes_back() {
    let sandbox = project();
    let branch = "git switch -qc other && echo theirs > data/rows && git add -f data/rows \
        && git commit -qm Rows && git switch -q main && mkdir -p data && echo mine > data/rows";
    shell(&sandbox, branch).ok();
    runs(&sandbox, "git switch -q other");
    assert_eq!(sandbox.read("data/rows"), "theirs\n");
    assert!(stop(&sandbox).contains("`data/rows`"));
    undo(&sandbox, &["data/rows"]);
    assert_eq!(sandbox.read("data/rows"), "mine\n");
}

#[test]
fn the_user_is_told_once_of_their_own_work_that_has_gone() {
    let sandbox = project();
    edits(&sandbox, "src/scratch", "the agent's own\n");
    runs(&sandbox, "rm src/draft src/scratch src/clean");
    let id = last_call(&sandbox);
    runs(&sandbox, "git show HEAD:src/edited > src/edited");
    let told = stop(&sandbox);
    let line = format!("- `src/draft`: `frontier-scout undo --call {id}`");
    assert!(
        told.contains(&line) && told.contains("`src/edited`"),
        "{told}"
    );
    assert!(told.contains("from 2 files"), "{told}");
    prompt(&sandbox);
    runs_unseen(&sandbox, "true");
    assert_eq!(stop(&sandbox), "");
}

#[test]
fn nothing_is_told_of_work_that_was_edited_moved_stashed_or_committed() {
    for command in [
        "echo more >> src/edited",
        "sed -i.bak s/edit/change/ src/edited && rm src/edited.bak",
        "mv src/draft src/final",
        "git stash -qu",
        "git add src && git commit -qm Work && git switch -q --detach HEAD~1",
    ] {
        let sandbox = project();
        call(&sandbox, &bash_event(&sandbox, command), || {
            _ = shell(&sandbox, command).ok()
        });
        assert_eq!(stop(&sandbox), "", "{command}");
    }
}

#[test]
fn a_database_that_is_changed_in_place_has_gone_only_when_most_of_it_has() {
    for (after, has_gone) in [("\0ann\0bob\0eve", false), ("\0a\0\0\0\0\0\0", true)] {
        let sandbox = project();
        sandbox.write("data/dev.db", "\0ann\0bob\0\0\0\0");
        let event = bash_event(&sandbox, "sqlite3 data/dev.db 'update a set b = 1 where c'");
        call(&sandbox, &event, || sandbox.write("data/dev.db", after));
        assert_eq!(stop(&sandbox).contains("data/dev.db"), has_gone);
    }
}

#[test]
fn what_the_user_deletes_between_turns_is_no_calls_doing() {
    let sandbox = project();
    runs_unseen(&sandbox, "true");
    let id = last_call(&sandbox);
    stop(&sandbox);
    fs::remove_file(sandbox.path("src/draft")).unwrap();
    prompt(&sandbox);
    runs_unseen(&sandbox, "true");
    assert_eq!(stop(&sandbox), "");
    assert!(undo(&sandbox, &["--call", &id]).contains("Nothing to put back"));
    undo(&sandbox, &["src/draft"]);
    assert!(sandbox.path("src/draft").exists());
}

#[test]
fn copies_are_private_and_are_secrets_to_the_agent() {
    let sandbox = project_with(&json!({"readable_globs": ["~/**"]}));
    runs_unseen(&sandbox, "true");
    let store = store(&sandbox);
    assert_eq!(files::mode(&store.metadata().unwrap()), 0o700);
    let copies = tree(&store.join("copies"));
    assert!(copies.len() == 3 && copies.values().all(|(mode, _)| *mode == Some(0o600)));
    let copy = copies.keys().next().unwrap().display();
    let above = store.ancestors().nth(3).unwrap().display();
    for command in [format!("cat '{copy}'"), format!("grep -r MODE '{above}'")] {
        assert!(asks(&sandbox, &command).contains("secret"), "{command}");
    }
}
