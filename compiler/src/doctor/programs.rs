//! The checks that run a program: the hook, its daemon and Claude Code.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use scout_agents::claude::hooks;
use scout_proto::call::{PROBE_REASON, PROBE_TOOL};
use scout_proto::layout::{DAEMON_BINARY, HOOK_BINARY};
use scout_repo::Checkout;
use scout_repo::process::{self, system_tool};
use serde_json::{Value, json};

use super::{Finding, fail, pass, warn};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const FIRST_WITH_ON_FAILURE: [u32; 3] = [2, 1, 295];
const REINSTALL: &str = "run `cargo install --locked --path .` in a checkout of frontier-scout";

/// The shell command that this release compiles for `PreToolUse`.
pub(super) fn gating_command() -> String {
    let group = hooks::entries()
        .into_iter()
        .find(|(event, _)| *event == "PreToolUse")
        .unwrap_or_default()
        .1;
    group
        .pointer("/hooks/0/command")
        .and_then(Value::as_str)
        .unwrap_or_default()
        .to_owned()
}

/// What a program that succeeded printed.
fn stdout(command: &mut Command, input: &str) -> io::Result<String> {
    let output = process::output(command, input.as_bytes(), TIME_LIMIT)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        return Ok(text(&output.stdout));
    }
    Err(io::Error::other(format!(
        "{} ({})",
        text(&output.stderr),
        output.status
    )))
}

fn shell(script: &str) -> Command {
    let mut shell = system_tool("/bin/sh");
    shell.args(["-c", script]);
    shell
}

pub(super) fn probe(checkout: &Checkout) -> Finding {
    let event = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "doctor",
        "cwd": checkout.root.to_string_lossy(),
        "tool_name": PROBE_TOOL,
        "tool_input": {},
    });
    let mut hook = shell(&gating_command());
    hook.current_dir(&checkout.root)
        .env("CLAUDE_PROJECT_DIR", &checkout.root);
    let reply = match stdout(&mut hook, &event.to_string()) {
        Ok(reply) => serde_json::from_str::<Value>(&reply).unwrap_or_default(),
        Err(error) => {
            return fail(
                format!("the hook failed, which blocks every call: {error}"),
                REINSTALL,
            );
        }
    };
    let field = |name: &str| reply.get("hookSpecificOutput")?.get(name)?.as_str();
    match (
        field("permissionDecision"),
        field("permissionDecisionReason").unwrap_or_default(),
    ) {
        (Some("deny"), reason) if reason.contains(PROBE_REASON) => {
            pass("the hook ran and denied the probe")
        }
        (Some("deny"), reason) => fail(
            format!("the hook denies every call: {reason}"),
            &format!("mend the failures above, or else {REINSTALL}"),
        ),
        _ => fail("the hook let a call through that it must deny", REINSTALL),
    }
}

/// Looks for the binaries as the hook's command and then the hook itself would.
pub(super) fn same_build(build: &str) -> Finding {
    let command = gating_command();
    let sets_path = command.split_once("; ").unwrap_or_default().0;
    let find = |name| {
        stdout(&mut shell(&format!("{sets_path}; command -v {name}")), "")
            .ok()
            .map(Into::into)
    };
    let hook = find(HOOK_BINARY);
    let beside = |hook: &Path| {
        Some(hook.canonicalize().ok()?.with_file_name(DAEMON_BINARY)).filter(|it| it.exists())
    };
    let daemon = hook
        .as_ref()
        .and_then(|hook: &PathBuf| beside(hook))
        .or_else(|| find(DAEMON_BINARY));
    for (name, path) in [(HOOK_BINARY, hook), (DAEMON_BINARY, daemon)] {
        let Some(path) = path else {
            return fail(format!("{name} is not installed on PATH"), REINSTALL);
        };
        let version = stdout(Command::new(&path).arg("--version"), "").unwrap_or_default();
        if version != format!("{name} {build}") {
            return fail(
                format!(
                    "`{}` is not of this program's build, {build}",
                    path.display()
                ),
                REINSTALL,
            );
        }
    }
    pass(format!("the hook and the daemon are of build {build}"))
}

pub(super) fn claude_code() -> Finding {
    let Ok(answer) = stdout(system_tool("claude").arg("--version"), "") else {
        return warn(
            "no working Claude Code is on PATH",
            "run `npm install -g @anthropic-ai/claude-code`",
        );
    };
    let version = answer.split_whitespace().next().unwrap_or_default();
    let numbers: Vec<u32> = version
        .split(['.', '-'])
        .map_while(|number| number.parse().ok())
        .collect();
    if *numbers >= *FIRST_WITH_ON_FAILURE.as_slice() {
        return pass(format!("version {version}"));
    }
    warn(
        format!(
            "Claude Code {version} is too old for `onFailure`: a hook that hangs lets the call run"
        ),
        "run `claude update`",
    )
}
