//! Every spelling of a path gets the same decision.

use std::os::windows::process::CommandExt;
use std::process::Command;

use scout_testkit::Sandbox;
use serde_json::json;

use crate::{guarded, ruling};

fn short_name(path: &str) -> String {
    let line = format!(r#"/c for %I in ("{path}") do @echo %~sI"#);
    let output = Command::new("cmd").raw_arg(line).output().unwrap();
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn spellings(sandbox: &Sandbox, relative: &str) -> Vec<String> {
    let whole = sandbox.repo.join(relative).to_str().unwrap().to_owned();
    let (drive, rest) = whole.split_once(':').unwrap();
    let short = short_name(&whole);
    let depth = relative.split('\\').count();
    let short_names: Vec<_> = short.split('\\').collect();
    vec![
        whole.replace('\\', "/"),
        whole.to_lowercase(),
        whole.to_uppercase(),
        format!(r"\\?\{whole}"),
        format!("{whole}."),
        format!("{whole}::$DATA"),
        format!("/{}{}", drive.to_lowercase(), rest.replace('\\', "/")),
        format!("{drive}:{relative}"),
        format!(r"other\..\{relative}"),
        short_names[short_names.len() - depth..].join("\\"),
        rest.to_owned(),
        relative.to_uppercase(),
        whole,
    ]
}

#[test]
fn a_file_is_the_same_however_it_is_spelt() {
    let sandbox = guarded();
    for (tool, file, expected) in [
        ("Write", r"src\app.py", "allow path.allowed"),
        ("Write", r"infrastructure\main.tf", "ask path.protected"),
        ("Write", r".claude\settings.json", "ask guard.protected"),
        ("Read", ".env", "ask gate.credential"),
    ] {
        for spelling in spellings(&sandbox, file) {
            let found = ruling(
                &sandbox,
                tool,
                &json!({"file_path": spelling, "content": ""}),
            );
            assert_eq!(found, expected, "{spelling}");
        }
    }
}

#[test]
fn a_receipt_names_a_file_as_git_does() {
    let sandbox = guarded();
    ruling(
        &sandbox,
        "Write",
        &json!({"file_path": r"SRC\new\a.py", "content": ""}),
    );
    assert_eq!(
        sandbox.receipts()[0]["files_considered"],
        json!(["src/new/a.py"])
    );
}

#[test]
fn the_glob_that_a_refusal_offers_has_slashes() {
    let sandbox = guarded();
    sandbox.write("../notes/a.md", "");
    let explained = sandbox.scout(&["explain", "cat ~/notes/a.md"]);
    explained.says(r#"add "~/notes/a.md" to readable_globs"#);
}

#[test]
fn a_blocked_write_is_found_by_the_start_of_its_path() {
    let sandbox = guarded();
    sandbox.write_policy(&json!({"blocked_shell_commands": ["> ~/notes/draft*"]}));
    let input = json!({"command": "echo a > ~/notes/draft-1"});
    assert_eq!(ruling(&sandbox, "Bash", &input), "deny shell.blocked");
}

#[test]
fn what_may_be_no_plain_file_asks() {
    let sandbox = guarded();
    for path in [
        r"src\NUL",
        r"src\con.txt",
        r"\\.\NoSuchDevice",
        r"src\...\a",
    ] {
        let found = ruling(
            &sandbox,
            "Write",
            &json!({"file_path": path, "content": ""}),
        );
        assert_eq!(found, "ask path.outside_repo", "{path}");
    }
}

#[test]
fn git_bash_finds_the_repository_and_the_systems_places() {
    let sandbox = guarded();
    let repo = sandbox.repo.to_str().unwrap().replace('\\', "/");
    let in_git_bash = format!("/{}", repo.replacen(':', "", 1));
    for (command, expected) in [
        (
            format!("cd '{in_git_bash}/src' && touch a > /dev/null"),
            "allow",
        ),
        (
            format!("cd '{in_git_bash}' && touch infrastructure/a"),
            "ask",
        ),
        (format!("cat '{repo}'/src/*.py"), "allow"),
        (format!("cat '{repo}'/.e*"), "ask"),
        (r"cp '..\src\app.py' infrastructure".into(), "ask"),
        ("echo a > /tmp/notes".into(), "allow"),
        ("cat C:/Windows/win.ini".into(), "allow"),
        ("cat C:/Windows/System32/config/SAM".into(), "ask"),
        ("cat ~/.ssh/id_rsa".into(), "ask"),
        ("rm.exe -rf src".into(), "deny"),
    ] {
        let decision = sandbox.bash(&command).ok().decision();
        assert_eq!(decision, expected, "{command}");
    }
    let vault = sandbox
        .home
        .join(r"AppData\Roaming\Microsoft\Credentials\A1");
    assert_eq!(
        ruling(&sandbox, "Read", &json!({"file_path": vault})),
        "ask gate.credential"
    );
    let state = sandbox.home.join(r"AppData\Local\frontier-scout\a");
    assert_eq!(
        ruling(&sandbox, "Write", &json!({"file_path": state})),
        "ask guard.protected"
    );
}
