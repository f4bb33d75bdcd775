//! `allow --once`: a person approves one call where no prompt could be shown.

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use crate::session_files::tear;
use crate::{bash_event, guarded, merged};

fn headless(sandbox: &Sandbox, event: &Value) -> Ran {
    let mut hook = sandbox.command("frontier-scout-hook");
    run(
        hook.env("CLAUDE_CODE_ENTRYPOINT", "sdk-cli"),
        event.to_string(),
    )
}

fn id_in(refusal: &Ran) -> String {
    let (_, rest) = refusal
        .stdout
        .split_once("frontier-scout allow --once ")
        .unwrap();
    rest.split('`').next().unwrap().to_owned()
}

#[test]
fn a_pass_lets_the_same_call_through_once_in_any_session() {
    let sandbox = guarded();
    let call = |command| headless(&sandbox, &bash_event(&sandbox, command));
    let id = id_in(&call("touch infra/a"));
    assert_eq!(call("touch infra/a").decision(), "ask");
    sandbox
        .scout(&["allow", "--once", &id])
        .ok()
        .says("Bash: touch infra/a");
    assert_eq!(call("touch infra/b").decision(), "ask");

    let input = json!({"command": "touch infra/a", "description": "worded anew"});
    let rerun = merged(
        sandbox.pre_tool_use("Bash", &input),
        &json!({"session_id": "rerun"}),
    );
    assert_eq!(headless(&sandbox, &rerun).decision(), "allow");
    assert_eq!(
        sandbox.receipts().last().unwrap()["grant"],
        format!("once {id}")
    );
    assert_eq!(call("touch infra/a").decision(), "ask");
}

#[test]
fn a_pass_for_a_write_covers_only_the_same_contents() {
    let sandbox = guarded();
    let write = |content| {
        let input = json!({"file_path": sandbox.path("infra/a"), "content": content});
        headless(&sandbox, &sandbox.pre_tool_use("Write", &input))
    };
    sandbox
        .scout(&["allow", "--once", &id_in(&write("one"))])
        .ok();
    assert_eq!(write("two").decision(), "ask");
    assert_eq!(write("one").decision(), "allow");
}

#[test]
fn only_an_ask_can_get_a_pass() {
    let sandbox = guarded();
    let denied = headless(&sandbox, &bash_event(&sandbox, "rm -rf src"));
    assert!(!denied.stdout.contains("--once"));
    for id in ["0123456789", "../../x"] {
        let ran = sandbox.scout(&["allow", "--once", id]);
        assert_eq!(ran.says("no call waits").code, 1);
    }
}

#[test]
fn receipts_name_their_agent() {
    let sandbox = guarded();
    sandbox.bash("ls");
    assert_eq!(sandbox.receipts()[0]["agent"], "claude");
    sandbox
        .scout(&["receipts", "list", "--agent", "claude"])
        .ok()
        .says("Bash: ls");
}

#[test]
#[cfg(unix)] // Needs git.
fn a_pass_covers_only_what_the_person_was_shown() {
    let sandbox = Sandbox::guarded(&crate::policy_with(
        &json!({"protected_branches": ["main"]}),
    ));
    sandbox.write("src/run.sh", "mytool one");
    sandbox.commit("Start");
    sandbox.git(&["remote", "add", "origin", "../elsewhere"]);
    sandbox.git(&["switch", "-qc", "topic"]);
    let call = |command| headless(&sandbox, &bash_event(&sandbox, command));
    let commands = [
        "git push origin HEAD",
        "sh src/run.sh",
        "mytool < src/run.sh",
    ];
    for command in commands {
        sandbox.allow_once(&call(command));
    }
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.write("src/run.sh", "mytool two");
    assert_eq!(commands.map(|it| call(it).decision()), ["ask"; 3]);
    sandbox.git(&["switch", "-qf", "topic"]);
    assert_eq!(commands.map(|it| call(it).decision()), ["allow"; 3]);
}

#[test]
fn a_pass_is_spent_only_once_the_receipt_is_written() {
    let sandbox = guarded();
    let call = || headless(&sandbox, &bash_event(&sandbox, "touch infra/a"));
    sandbox.allow_once(&call());
    std::fs::remove_dir_all(sandbox.path(".frontier-scout")).unwrap();
    sandbox.write(".frontier-scout", "a file in the way");
    assert_eq!(call().says("unrecorded").decision(), "ask");
    std::fs::remove_file(sandbox.path(".frontier-scout")).unwrap();
    assert_eq!([call().decision(), call().decision()], ["allow", "ask"]);
}

#[test]
fn a_torn_record_of_a_waiting_call_is_replaced_at_its_next_refusal() {
    let sandbox = guarded();
    let call = || headless(&sandbox, &bash_event(&sandbox, "touch infra/a"));
    let id = id_in(&call());
    tear(&sandbox, ".waiting");
    sandbox
        .scout(&["allow", "--once", &id])
        .exits(1)
        .says("latest refusal");
    sandbox.allow_once(&call());
    assert_eq!(call().decision(), "allow");
}
