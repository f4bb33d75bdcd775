//! The layers beside the repository's policy, through the real binaries.

mod baseline;
#[cfg(unix)] // Needs git.
mod path_classes;
mod personal;
#[cfg(unix)] // Needs git.
mod task;

use scout_testkit::{Ran, Sandbox};
use serde_json::Value;

/// The last receipt's decision, rule id and layer, in one line.
fn last_ruling(sandbox: &Sandbox) -> String {
    ruling_in(&sandbox.receipts().pop().unwrap())
}

fn ruling_in(receipt: &Value) -> String {
    let parts = [
        &receipt["decision"],
        &receipt["reasons"][0]["rule_id"],
        &receipt["layer"],
    ];
    let words: Vec<_> = parts.into_iter().filter_map(Value::as_str).collect();
    words.join(" ")
}

fn ruling_on(sandbox: &Sandbox, command: &str) -> String {
    sandbox.bash(command).ok();
    last_ruling(sandbox)
}

fn write_ruling(sandbox: &Sandbox, path: &str) -> String {
    sandbox.file_tool("Write", path).ok();
    last_ruling(sandbox)
}

/// The line of `doctor`'s report with this name, as its status and detail.
fn diagnosis(report: &Ran, name: &str) -> String {
    let checks = report.json();
    let check = checks
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == name);
    let check = check.unwrap_or_else(|| panic!("no `{name}` in {checks}"));
    let (status, detail) = (check["status"].as_str(), check["detail"].as_str());
    format!("{}: {}", status.unwrap(), detail.unwrap())
}
