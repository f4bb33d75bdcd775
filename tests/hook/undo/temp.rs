//! What may be deleted whole.

use super::*;

#[test]
fn only_what_the_session_made_in_temp_space_is_disposable() {
    let sandbox = project();
    let temp = sandbox.home.with_file_name("temp");
    fs::create_dir_all(temp.join("made")).unwrap();
    fs::write(temp.join("notes"), "notes").unwrap();
    let temp = temp.display();
    // The file's time may lag behind the clock, and so seem older than the session.
    scout_testkit::eventually("a new directory is disposable", || {
        shell(&sandbox, &format!("rmdir {temp}/made && mkdir {temp}/made")).ok();
        decision(&sandbox, &format!("rm -rf {temp}/made")) == "allow"
    });
    let later = |command: String| {
        let event = merged(
            bash_event(&sandbox, &command),
            &json!({"session_id": "session-2"}),
        );
        sandbox.hook(&event).decision()
    };
    assert_eq!(later(format!("rm -rf {temp}/made")), "deny");
    assert_eq!(later(format!("rm -rf {temp}/*")), "deny");
    assert_eq!(later(format!("rm -r {temp}/made")), "ask");
    assert_eq!(
        later(format!("rm -rf {temp}/none && mkdir {temp}/none")),
        "allow"
    );
    assert_eq!(later(format!("rm {temp}/notes")), "allow");
    fs::remove_file(format!("{temp}/notes")).unwrap();
    undo(&sandbox, &[&format!("{temp}/notes")]);
}

#[test]
fn tool_caches_are_disposable_unless_git_tracks_them() {
    let sandbox = project();
    for file in [
        ".pytest_cache/v",
        "src/__pycache__/a.pyc",
        ".ruff_cache/kept",
        "dist/a",
    ] {
        sandbox.write(file, "");
    }
    sandbox.git(&["add", ".ruff_cache"]);
    for (command, expected) in [
        ("rm -rf .pytest_cache src/__pycache__", "allow"),
        ("rm -rf dist 2>&1 | tail -1", "allow"),
        ("ls dist | rm -rf dist", "deny"),
        ("rm -rf .ruff_cache", "deny"),
    ] {
        assert_eq!(decision(&sandbox, command), expected, "{command}");
    }
}

#[test]
fn npm_ci_asks_where_node_modules_is_another_checkouts() {
    let sandbox = project();
    sandbox.write("package.json", "{}");
    sandbox.write("../other/node_modules/a/index.js", "");
    sandbox.commit("Add a manifest");
    assert_eq!(decision(&sandbox, "npm ci"), "allow");
    files::symlink("../other/node_modules", sandbox.path("node_modules")).unwrap();
    for command in ["npm ci", "cd src && npm clean-install"] {
        assert!(
            asks(&sandbox, command).contains("other/node_modules"),
            "{command}"
        );
    }
}
