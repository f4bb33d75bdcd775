//! The checks that `doctor` prints, and the means to make them.

use std::io;
use std::process::Command;
use std::time::Duration;

use scout_proto::call::PROBE_REASON;
use scout_repo::process::{self, system_tool};
use serde::Serialize;
use serde_json::Value;

/// The fix for a file that is missing or out of date.
pub const COMPILE: &str = "run `frontier-scout compile`";
/// The end of a fix that the user makes by hand.
pub const RUN_AGAIN: &str = "and run `frontier-scout doctor` again";
/// The fix for a missing or broken binary.
pub const REINSTALL: &str = "run `cargo install --locked --path .` in a checkout of frontier-scout";

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// How a check came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// All is well.
    Pass,
    /// The guard works, but something deserves attention.
    Warn,
    /// The guard does not work as the policy says.
    Fail,
}

/// One line of `doctor`'s report.
#[derive(Debug, Serialize)]
pub struct Check {
    /// An agent's checks start with its name, as in `codex-trust`, but for the default agent's.
    pub name: &'static str,
    /// How it went.
    pub status: Status,
    /// Unless the check passed, this ends with the fix.
    pub detail: String,
}

/// What a check found, before it has a name.
#[derive(Debug)]
pub struct Diagnosis {
    /// How it went.
    pub status: Status,
    /// What was found.
    pub detail: String,
}

impl Diagnosis {
    /// The check of this name.
    pub fn named(self, name: &'static str) -> Check {
        Check {
            name,
            status: self.status,
            detail: self.detail,
        }
    }
}

/// All is well.
pub fn pass(detail: impl Into<String>) -> Diagnosis {
    Diagnosis {
        status: Status::Pass,
        detail: detail.into(),
    }
}

/// The guard works, with a gap.
pub fn warn(fault: impl Into<String>, fix: &str) -> Diagnosis {
    Diagnosis {
        status: Status::Warn,
        detail: format!("{}; {fix}", fault.into()),
    }
}

/// The guard does not work.
pub fn fail(fault: impl Into<String>, fix: &str) -> Diagnosis {
    Diagnosis {
        status: Status::Fail,
        detail: format!("{}; {fix}", fault.into()),
    }
}

/// What a program printed, if it succeeded.
pub fn stdout(command: &mut Command, input: &str) -> io::Result<String> {
    let output = process::output(command, input.as_bytes(), TIME_LIMIT)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        return Ok(text(&output.stdout));
    }
    let fault = format!("{} ({})", text(&output.stderr), output.status);
    Err(io::Error::other(fault))
}

/// The command that runs a script of ours. A script from a repository's file must never get here.
pub fn shell(script: &str) -> Command {
    let (program, flags): (_, &[_]) = match cfg!(windows) {
        true if process::on_path("pwsh").is_some() => ("pwsh", &["-NoProfile", "-Command"]),
        true => ("powershell", &["-NoProfile", "-Command"]),
        false => ("/bin/sh", &["-c"]),
    };
    let mut shell = system_tool(program);
    shell.args(flags).arg(script);
    shell
}

/// Proves that the hook answers. `event` is the agent's event for a call of the probe tool, and
/// `refusal_in` finds the reason in a reply that denies a call.
pub fn probe(
    hook: &mut Command,
    event: &Value,
    refusal_in: fn(&Value) -> Option<&str>,
) -> Diagnosis {
    let reply: Value = match stdout(hook, &event.to_string()) {
        Ok(reply) => serde_json::from_str(&reply).unwrap_or_default(),
        Err(error) => {
            let fault = format!("the hook failed, which blocks every call: {error}");
            return fail(fault, REINSTALL);
        }
    };
    match refusal_in(&reply) {
        Some(reason) if reason.contains(PROBE_REASON) => pass("the hook ran and denied the probe"),
        Some(reason) => fail(
            format!("the hook denies every call: {reason}"),
            &format!("fix the other failures, or else {REINSTALL}"),
        ),
        None => fail("the hook let a call through that it must deny", REINSTALL),
    }
}
