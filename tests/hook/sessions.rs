//! A session keeps its guard, whatever the agent does with git; and a call's end uses its verdict.

use std::fs;
use std::thread;
use std::time::Duration;

use scout_testkit::{POLICY_FILE, Ran, Sandbox};
use serde_json::{Value, json};

use crate::{assert_guards, bash_event, finished, merged, policy_with, user_message};

fn listing_git() -> Value {
    policy_with(&json!({"allowed_shell_commands": ["git switch", "git stash", "make test"]}))
}

/// `main` is guarded. `old` has no policy, `observing` decides nothing, and `loose` swaps the
/// scope.
pub(crate) fn with_branches() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.commit("Start");
    sandbox.git(&["branch", "old"]);
    let observing = merged(listing_git(), &json!({"mode": "observe"}));
    let loose =
        json!({"allowed_file_globs": ["infra/**"], "allowed_shell_commands": ["git switch"]});
    for (branch, policy) in [
        ("observing", observing),
        ("loose", loose),
        ("main", listing_git()),
    ] {
        sandbox.git(&["switch", "-qC", branch, "old"]);
        sandbox.write_policy(&policy);
        sandbox.scout(&["compile"]).ok();
        sandbox.commit("Guard");
    }
    sandbox
}

/// Plays one whole call of the agent's, during which `work` happens. Gives the reply to its end.
pub(crate) fn during_call(sandbox: &Sandbox, command: &str, work: impl FnOnce()) -> Ran {
    let call = bash_event(sandbox, command);
    assert_ne!(sandbox.hook(&call).decision(), "deny");
    work();
    sandbox.hook(&finished(&call, &json!({})))
}

pub(crate) fn agent_runs_git(sandbox: &Sandbox, args: &[&str]) -> Ran {
    during_call(sandbox, &format!("git {}", args.join(" ")), || {
        sandbox.git(args);
    })
}

pub(crate) fn in_another_session(sandbox: &Sandbox, command: &str) -> Ran {
    sandbox.hook(&merged(
        bash_event(sandbox, command),
        &json!({"session_id": "another"}),
    ))
}

/// With a file where the socket directory should be, each call takes the one-call path.
fn forbid_daemon(sandbox: &Sandbox) {
    sandbox.scout(&["daemon", "stop"]);
    fs::remove_dir_all(&sandbox.sockets).unwrap();
    fs::write(&sandbox.sockets, "").unwrap();
}

#[test]
fn leaving_the_policy_behind_does_not_end_the_guard() {
    for args in [
        &["switch", "old"][..],
        &["switch", "--orphan", "x"],
        &["switch", "observing"],
    ] {
        let sandbox = with_branches();
        let told = user_message(&agent_runs_git(&sandbox, args));
        assert!(told.contains("applies"), "{args:?}: {told}");
        assert_guards(&sandbox);
        sandbox.scout(&["daemon", "stop"]).ok();
        assert_guards(&sandbox);
        forbid_daemon(&sandbox);
        assert_guards(&sandbox);
        assert_eq!(
            user_message(&sandbox.bash("ls")),
            "",
            "the user is told once"
        );
        assert_eq!(sandbox.receipts().last().unwrap()["decision"], "allow");
        let in_another = in_another_session(&sandbox, "rm -rf src");
        assert_eq!(in_another.says("applies").decision(), "deny");
    }
}

#[test]
fn stashing_an_uncommitted_policy_does_not_end_the_guard() {
    let sandbox = Sandbox::new();
    sandbox.commit("Start");
    sandbox.write_policy(&listing_git());
    sandbox.scout(&["compile"]).ok();
    agent_runs_git(&sandbox, &["stash", "-u"]);
    assert!(!sandbox.path(POLICY_FILE).exists());
    assert_guards(&sandbox);
    let removal = json!({"source": "project_settings"});
    assert_eq!(
        sandbox.hook(&sandbox.event("ConfigChange", &removal)).code,
        2
    );
}

#[test]
fn both_policies_apply_until_a_person_compiles() {
    let sandbox = with_branches();
    let decisions = || ["src/a", "infra/a"].map(|path| sandbox.file_tool("Write", path).decision());
    agent_runs_git(&sandbox, &["switch", "loose"]);
    assert_eq!(decisions(), ["ask", "ask"]);
    agent_runs_git(&sandbox, &["switch", "main"]);
    assert_eq!(decisions(), ["allow", "ask"]);
    agent_runs_git(&sandbox, &["switch", "loose"]);
    sandbox.hook(&sandbox.event("Stop", &json!({})));
    assert_eq!(decisions(), ["ask", "ask"]);
    sandbox.scout(&["compile"]).ok();
    assert_eq!(decisions(), ["ask", "allow"]);
}

#[test]
fn a_call_that_is_still_running_is_the_agents_too() {
    let sandbox = with_branches();
    assert_eq!(sandbox.bash("make test").decision(), "allow");
    sandbox.git(&["switch", "-q", "observing"]);
    assert_guards(&sandbox);

    let sandbox = with_branches();
    during_call(&sandbox, "make test", || {
        sandbox.write_policy(&json!({"mode": "observe"}));
        sandbox.bash("ls");
    });
    assert_guards(&sandbox);

    let sandbox = with_branches();
    let call = bash_event(&sandbox, "make test");
    sandbox.hook(&call);
    sandbox.hook(&finished(&call, &json!({"backgroundTaskId": "b1"})));
    sandbox.git(&["switch", "-q", "observing"]);
    assert_guards(&sandbox);
}

#[test]
fn a_persons_change_applies_at_once() {
    let sandbox = with_branches();
    during_call(&sandbox, "make test", || {});
    assert_eq!(sandbox.bash("refused-tool").decision(), "ask");
    sandbox.git(&["switch", "-q", "loose"]);
    assert_eq!(sandbox.file_tool("Write", "infra/a").decision(), "allow");

    let approved_write = format!("cat src/draft > {POLICY_FILE}");
    during_call(&sandbox, &approved_write, || {
        sandbox.write_policy(&listing_git())
    });
    assert_guards(&sandbox);

    during_call(&sandbox, "make test", || {
        sandbox.write_policy(&json!({"allowed_file_globs": ["lib/**"]}));
        sandbox.scout(&["compile"]).ok();
    });
    assert_eq!(sandbox.file_tool("Write", "lib/a").decision(), "allow");
}

#[test]
fn removing_the_guard_releases_its_sessions() {
    let sandbox = with_branches();
    assert_guards(&sandbox);
    sandbox.scout(&["uninstall"]).ok();
    fs::remove_file(sandbox.path(POLICY_FILE)).unwrap();
    assert_eq!(sandbox.bash("rm -rf src").ok().stdout, "");
}

#[test]
fn the_sessions_state_is_the_guards_own() {
    let sandbox = with_branches();
    sandbox.bash("echo > ~/.local/state/frontier-scout/sessions/x");
    sandbox.bash("echo > ~/Library/'Application Support'/frontier-scout/sessions/x");
    let receipts = sandbox.receipts();
    let receipt = &receipts[usize::from(cfg!(target_os = "macos"))];
    assert_eq!(receipt["reasons"][0]["rule_id"], "guard.protected");
}

#[test]
fn a_call_waits_for_git_to_finish_replacing_the_policy() {
    let sandbox = with_branches();
    assert_guards(&sandbox);
    sandbox.write(".git/index.lock", "");
    fs::remove_file(sandbox.path(POLICY_FILE)).unwrap();
    thread::scope(|scope| {
        let call = scope.spawn(|| sandbox.bash("ls").decision());
        thread::sleep(Duration::from_millis(200));
        sandbox.write_policy(&listing_git());
        fs::remove_file(sandbox.path(".git/index.lock")).unwrap();
        assert_eq!(call.join().unwrap(), "allow");
    });
}

#[test]
fn the_end_of_a_call_names_the_files_that_were_judged() {
    let sandbox = with_branches();
    sandbox.write("infra/main.tf", "");
    let stops: [fn(&Sandbox); 3] = [
        |_| {},
        |sandbox| drop(sandbox.scout(&["daemon", "stop"])),
        forbid_daemon,
    ];
    for stop_daemon in stops {
        let call = bash_event(&sandbox, "cd infra && echo y > m.tf");
        assert_eq!(sandbox.hook(&call).decision(), "ask");
        stop_daemon(&sandbox);
        let moved = json!({"cwd": sandbox.path("infra")});
        sandbox.hook(&merged(finished(&call, &json!({})), &moved));
        let end = sandbox.receipts().pop().unwrap();
        assert_eq!(end["realized"]["status"], "ran");
        assert_eq!(end["files_considered"], json!(["infra/m.tf"]));
    }
}

#[test]
fn what_an_agent_did_to_a_checkout_holds_for_every_session_until_a_person_acts() {
    let sandbox = with_branches();
    let in_another = || in_another_session(&sandbox, "rm -rf src").decision();
    during_call(&sandbox, "git switch loose", || {
        sandbox.git(&["switch", "loose"]);
        assert_eq!(in_another(), "deny", "while the call still runs");
    });
    assert_eq!(in_another(), "deny");
    sandbox.scout(&["compile"]).ok();
    assert_eq!(in_another(), "ask");

    let sandbox = with_branches();
    agent_runs_git(&sandbox, &["switch", "old"]);
    let cleared = json!({"session_id": "cleared", "source": "clear"});
    let start = sandbox.hook(&sandbox.event("SessionStart", &cleared));
    assert!(user_message(&start).contains("`frontier-scout uninstall`"));
    sandbox.scout(&["uninstall"]).ok();
    assert_eq!(in_another_session(&sandbox, "rm -rf src").ok().stdout, "");
}

#[test]
fn a_persons_switch_to_a_branch_with_no_policy_binds_no_new_session() {
    let sandbox = with_branches();
    during_call(&sandbox, "make test", || {});
    sandbox.git(&["switch", "-q", "old"]);
    during_call(&sandbox, "make test", || {});
    assert_guards(&sandbox);
    assert_eq!(in_another_session(&sandbox, "rm -rf src").ok().stdout, "");
}

#[test]
fn the_user_hears_when_a_denied_call_reports_an_end() {
    let sandbox = with_branches();
    for (command, is_told) in [("rm -rf src", true), ("make test", false)] {
        let call = bash_event(&sandbox, command);
        sandbox.hook(&call).ok();
        let told = user_message(&sandbox.hook(&finished(&call, &json!({}))));
        assert_eq!(told.contains("ran it all the same"), is_told, "{told}");
        let warnings = sandbox.receipts().pop().unwrap()["warnings"].to_string();
        assert_eq!(warnings.contains("ran it all the same"), is_told);
    }
}
