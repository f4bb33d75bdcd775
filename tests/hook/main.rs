//! The shim and the daemon, through the real binaries.
//!
//! These also run under Wine, which has no git. A test that is only for Unix says what it needs.
#![cfg(test)]

mod bad_events;
mod codex;
mod copilot;
mod cursor;
mod events;
#[cfg(unix)] // Needs git.
mod every_agent;
mod gemini;
mod grants;
mod journal_faults;
mod layers;
mod lifecycle;
#[cfg(unix)] // Needs git.
mod lost_state;
mod mcp;
mod opencode;
mod own_rules;
mod passes;
mod places;
mod policy_changes;
mod processes;
#[cfg(unix)] // Needs git.
mod required_checks;
mod secrets;
mod session_files;
#[cfg(unix)] // Needs git.
mod sessions;
#[cfg(unix)] // Needs signals.
mod signals;
#[cfg(unix)] // Needs Unix sockets and modes.
mod sockets;
#[cfg(unix)] // Needs git.
mod tasks;
mod tools;
#[cfg(unix)] // Needs git.
mod turn;
#[cfg(unix)] // Needs git and a POSIX shell.
mod undo;
mod unproved;

use scout_testkit::{Ran, Sandbox};
use serde_json::{Value, json};

fn policy() -> Value {
    json!({
        "allowed_shell_commands": ["make test", "git add", "git commit"],
        "blocked_shell_commands": ["rm -rf"],
        "allowed_file_globs": ["src/**"],
        "protected_file_globs": ["infra/**", "**/.env"],
        "approval_gates": ["credential"],
    })
}

fn policy_with(fields: &Value) -> Value {
    merged(policy(), fields)
}

fn merged(mut object: Value, fields: &Value) -> Value {
    object
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    object
}

fn guarded() -> Sandbox {
    Sandbox::guarded(&policy())
}

/// One call of each decision.
#[track_caller]
fn assert_guards(sandbox: &Sandbox) {
    let decisions = ["touch src/a", "touch infra/a", "rm -rf src"]
        .map(|command| sandbox.bash(command).ok().decision());
    assert_eq!(decisions, ["allow", "ask", "deny"]);
}

/// Runs the shim from a line of shell, which can set limits and descriptors.
#[cfg(unix)]
fn through_shell(sandbox: &Sandbox, line: &str, event: impl AsRef<[u8]>) -> Ran {
    scout_testkit::run(sandbox.command("sh").args(["-c", line]), event)
}

fn bash_event(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.pre_tool_use("Bash", &json!({"command": command}))
}

/// The event that reports this call as having run.
fn finished(call: &Value, response: &Value) -> Value {
    merged(
        call.clone(),
        &json!({"hook_event_name": "PostToolUse", "tool_response": response}),
    )
}

fn user_message(ran: &Ran) -> String {
    if ran.stdout.is_empty() {
        String::new()
    } else {
        ran.json()["systemMessage"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }
}
