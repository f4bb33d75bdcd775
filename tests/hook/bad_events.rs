//! Events that are broken or past a limit get a closed answer with its cause, within a cap on
//! memory and time.

use scout_testkit::{Ran, Sandbox};
use serde_json::json;

use crate::{assert_guards, bash_event, guarded};

/// The daemon inherits the caps, since the first call starts it. macOS has no cap on address space.
#[cfg(unix)]
fn capped(sandbox: &Sandbox, event: impl AsRef<[u8]>) -> Ran {
    crate::through_shell(
        sandbox,
        "ulimit -t 60; ulimit -v 1000000 2>/dev/null; exec frontier-scout-hook",
        event,
    )
}

/// Windows has no `ulimit`, so there only the answers are tested.
#[cfg(windows)]
fn capped(sandbox: &Sandbox, event: impl AsRef<[u8]>) -> Ran {
    scout_testkit::run(&mut sandbox.command("frontier-scout-hook"), event)
}

#[test]
fn an_unreadable_event_is_denied_and_recorded() {
    let sandbox = guarded();
    let whole = bash_event(&sandbox, "ls").to_string();
    let events: [&[u8]; 7] = [
        b"",
        b"not json",
        b"[]",
        b"\xff\xfe",
        br#"{"cwd": 7}"#,
        &whole.as_bytes()[..whole.len() - 5],
        &[b'['; 200_000],
    ];
    for event in events {
        assert_eq!(
            capped(&sandbox, event).says("cannot be read").decision(),
            "deny"
        );
    }
    assert_eq!(sandbox.receipts().len(), events.len());
    assert_guards(&sandbox);
}

#[test]
fn a_call_without_a_tool_is_denied() {
    let sandbox = guarded();
    assert_eq!(
        sandbox
            .hook(&sandbox.event("PreToolUse", &json!({})))
            .says("names no tool")
            .decision(),
        "deny"
    );
}

#[test]
fn a_broken_event_of_another_kind_blocks_nothing() {
    assert_eq!(
        capped(&guarded(), r#"{"hook_event_name": "Stop", "cwd": 7}"#)
            .ok()
            .stdout,
        ""
    );
}

#[test]
fn a_lone_surrogate_does_not_change_the_decision() {
    let sandbox = guarded();
    for (command, decision) in [("echo HALF", "allow"), ("rm -rf HALF", "deny")] {
        let event = bash_event(&sandbox, command)
            .to_string()
            .replace("HALF", r"\ud83d");
        assert_eq!(capped(&sandbox, event).ok().decision(), decision);
    }
}

#[test]
fn a_large_write_is_judged_and_an_oversized_event_is_denied() {
    let sandbox = guarded();
    let event = sandbox
        .pre_tool_use(
            "Write",
            &json!({"file_path": sandbox.path("src/a"), "content": "FILL"}),
        )
        .to_string();
    assert_eq!(
        capped(&sandbox, event.replace("FILL", &"x".repeat(2 << 20))).decision(),
        "allow"
    );
    assert_eq!(
        capped(&sandbox, event.replace("FILL", &"x".repeat(64 << 20)))
            .says("64 MB")
            .decision(),
        "deny"
    );
    assert_eq!(sandbox.receipts().len(), 2);
}

#[test]
fn a_command_past_a_limit_is_not_allowed_and_the_limit_is_named() {
    let sandbox = guarded();
    let directories: String = (0..20).map(|n| format!("cd d{n}; ")).collect();
    for (command, limit) in [
        (format!("echo {}", "x".repeat(1 << 20)), "MiB"),
        (
            format!("{}ls{}", "echo $(".repeat(5000), ")".repeat(5000)),
            "64",
        ),
        (format!("{directories}touch a"), "16"),
        (format!("touch src/{}", "{a,b}".repeat(40)), "10,000"),
    ] {
        assert_ne!(
            capped(&sandbox, bash_event(&sandbox, &command).to_string())
                .says(limit)
                .decision(),
            "allow"
        );
    }
    assert_eq!(sandbox.receipts().len(), 4);
}
