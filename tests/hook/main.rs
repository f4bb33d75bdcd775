//! The shim and the daemon, through the real binaries.
#![cfg(test)]

mod bad_events;
mod codex;
mod copilot;
mod cursor;
mod events;
mod every_agent;
mod gemini;
mod grants;
mod journal_faults;
mod layers;
mod lifecycle;
mod lost_state;
mod mcp;
mod opencode;
mod own_rules;
mod passes;
mod places;
mod policy_changes;
mod required_checks;
mod secrets;
mod sessions;
mod tasks;
mod tools;
mod turn;
mod undo;
mod unproved;

use rustix::process::{Pid, Signal, kill_process};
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

fn daemon_pid(sandbox: &Sandbox) -> Option<Pid> {
    let status = sandbox.scout(&["daemon", "status", "--json"]).json();
    Pid::from_raw(status["pid"].as_i64()?.try_into().unwrap())
}

fn signal(pid: Pid, signal: Signal) {
    kill_process(pid, signal).unwrap();
}

/// A process that has ended but is not yet reaped counts as gone.
fn is_gone(sandbox: &Sandbox, pid: Pid) -> bool {
    let mut ps = sandbox.command("ps");
    let state = scout_testkit::run(
        ps.current_dir("/")
            .args(["-o", "stat=", "-p", &pid.to_string()]),
        "",
    )
    .stdout;
    state.trim().is_empty() || state.trim().starts_with('Z')
}

/// Runs the shim from a line of shell, which can set limits and descriptors.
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
