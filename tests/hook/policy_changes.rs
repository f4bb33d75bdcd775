//! The call after a save sees the new policy, however it was saved.

use std::fs;

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

use crate::{assert_guards, bash_event, guarded, policy, policy_with, user_message};

/// Policies of the same length, so that only their contents and times tell them apart.
fn allowing(directory: &str) -> String {
    json!({"allowed_file_globs": [format!("{directory}/**")]}).to_string()
}

#[track_caller]
fn assert_follows(sandbox: &Sandbox, save: impl Fn(&str)) {
    for (now, before) in [("aaa", "bbb"), ("bbb", "aaa")].repeat(10) {
        save(&allowing(now));
        assert_eq!(
            sandbox.file_tool("Write", &format!("{now}/x")).decision(),
            "allow"
        );
        assert_eq!(
            sandbox
                .file_tool("Write", &format!("{before}/x"))
                .decision(),
            "ask"
        );
    }
}

#[test]
fn saved_in_place() {
    let sandbox = guarded();
    assert_follows(&sandbox, |text| sandbox.write(POLICY_FILE, text));
}

#[test]
fn saved_by_rename() {
    let sandbox = guarded();
    assert_follows(&sandbox, |text| {
        sandbox.write("draft", text);
        fs::rename(sandbox.path("draft"), sandbox.path(POLICY_FILE)).unwrap();
    });
}

#[test]
#[cfg(unix)] // Needs symlinks.
fn saved_through_a_symlink() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("../shared.json", sandbox.path(POLICY_FILE)).unwrap();
    assert_follows(&sandbox, |text| sandbox.write("../shared.json", text));
}

#[test]
#[cfg(unix)] // Needs git.
fn changed_by_a_branch_switch() {
    let sandbox = guarded();
    sandbox.commit("Guard");
    sandbox.git(&["switch", "-qc", "other"]);
    sandbox.write(POLICY_FILE, allowing("lib"));
    sandbox.commit("Change the scope");
    assert_eq!(sandbox.file_tool("Write", "lib/x").decision(), "allow");
    sandbox.git(&["switch", "-q", "main"]);
    assert_eq!(sandbox.file_tool("Write", "lib/x").decision(), "ask");
}

#[test]
#[cfg(unix)] // Needs a watch, which the daemon never sets on Windows.
fn the_watch_loads_a_saved_policy_without_a_call() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let log = sandbox.scout(&["daemon", "status", "--json"]).json()["log"]
        .as_str()
        .unwrap()
        .to_owned();
    sandbox.write(POLICY_FILE, "{");
    scout_testkit::eventually("the save was seen", || {
        sandbox.read(&log).contains("the policy cannot be applied")
    });
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a user namespace"]
fn a_daemon_that_cannot_watch_still_follows() {
    let sandbox = guarded();
    let isolated = |line: &str| {
        crate::through_shell(
            &sandbox,
            &format!("unshare --user --map-current-user --keep-caps sh -c '{line}'"),
            "",
        )
    };
    isolated("echo 0 > /proc/sys/user/max_inotify_instances").ok();
    isolated("echo 0 > /proc/sys/user/max_inotify_instances && frontier-scout daemon start").ok();
    assert_follows(&sandbox, |text| sandbox.write(POLICY_FILE, text));
    let status = sandbox.scout(&["daemon", "status", "--json"]).json();
    assert!(
        sandbox
            .read(status["log"].as_str().unwrap())
            .contains("cannot watch the policy")
    );
    assert_eq!(status["events"], 40);
}

#[test]
fn a_broken_policy_denies_all_but_its_own_repair() {
    let sandbox = guarded();
    assert_guards(&sandbox);
    sandbox.write(POLICY_FILE, "{\n\"allowed_file_glob\": []}");
    assert_eq!(
        sandbox
            .bash("ls")
            .says("line 2")
            .says("did you mean `allowed_file_globs`")
            .decision(),
        "deny"
    );
    assert_eq!(sandbox.file_tool("Read", "src/a").decision(), "deny");
    assert_eq!(
        sandbox
            .bash(&format!("cat {POLICY_FILE}; mytool"))
            .decision(),
        "deny"
    );
    assert_eq!(
        sandbox.bash(&format!("cat {POLICY_FILE}")).decision(),
        "ask"
    );
    for tool in ["Read", "Edit", "Write"] {
        assert_eq!(sandbox.file_tool(tool, POLICY_FILE).decision(), "ask");
    }
    fs::remove_file(sandbox.path(POLICY_FILE)).unwrap();
    assert_eq!(sandbox.bash("ls").says("missing").decision(), "deny");
    sandbox.write_policy(&policy());
    assert_guards(&sandbox);
    assert_eq!(sandbox.receipts().len(), 14);
}

#[test]
fn a_policy_for_a_later_release_says_to_upgrade() {
    let sandbox = guarded();
    sandbox.write_policy(&json!({"future_key": true, "min_version": "99.0.0"}));
    assert_eq!(sandbox.bash("ls").says("upgrade").decision(), "deny");
}

#[test]
fn a_policy_saved_on_windows_is_the_same_policy() {
    let sandbox = Sandbox::guarded(&policy_with(&json!({"policy_notes": "café"})));
    sandbox.write(
        POLICY_FILE,
        format!(
            "\u{feff}{}",
            sandbox
                .read(POLICY_FILE)
                .replace('\n', "\r\n")
                .replace("  ", "\t")
        ),
    );
    assert_eq!(user_message(&sandbox.bash("ls")), "");
    assert_guards(&sandbox);
}

#[test]
fn drift_is_shown_once_and_receipts_carry_the_hash_that_was_applied() {
    let sandbox = guarded();
    sandbox.write(POLICY_FILE, allowing("lib"));
    assert!(
        user_message(&sandbox.hook(&bash_event(&sandbox, "ls"))).contains("frontier-scout compile")
    );
    assert_eq!(user_message(&sandbox.bash("ls")), "");
    sandbox.scout(&["compile"]).ok();
    assert_eq!(
        sandbox.receipts()[0]["policy_hash"],
        sandbox.read_json("policy.lock.json")["policy_sha256"]
    );
}
