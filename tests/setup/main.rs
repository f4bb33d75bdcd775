//! Setting a repository up, and the commands that 2.2.0's users rely on.
#![cfg(test)]

mod agents;
mod approvers;
mod broken_manifests;
mod check;
mod codex;
mod command_line;
mod compile;
mod copilot;
mod cursor;
mod doctor;
mod every_system;
mod export;
mod gemini;
mod init;
mod merging;
mod migration;
mod missing_hook;
mod scan;
mod starter;
mod upgrade;

use scout_testkit::Sandbox;
use serde_json::Value;

const SETTINGS: &str = ".claude/settings.json";
const LOCK: &str = "policy.lock.json";
const MANAGED: &str = "managed-settings.json";
const WORKFLOW: &str = ".github/workflows/frontier-scout-verify.yml";

fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .map(|item| item.as_str().unwrap())
        .collect()
}

fn keys(object: &Value) -> Vec<&str> {
    object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

/// Each entry is a path, or `path=contents`.
fn repo_with(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files {
        let (path, contents) = file.split_once('=').unwrap_or((file, ""));
        sandbox.write(path, contents);
    }
    sandbox
}

/// One check of `doctor`'s report.
#[track_caller]
fn check_named(sandbox: &Sandbox, name: &str) -> Value {
    doctor::stub_claude(sandbox);
    let report = doctor::doctor(sandbox, &[]).json();
    let mut checks = report.as_array().unwrap().iter();
    checks.find(|check| check["name"] == name).unwrap().clone()
}
