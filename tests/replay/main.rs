//! `replay`, on transcripts that the tests write under a throwaway home.
#![cfg(test)]

mod agreement;
mod apply;
mod codex_and_gemini;
mod copilot;
mod random_histories;
mod report;
mod sources;
mod suggestions;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use scout_testkit::Sandbox;
use serde_json::{Value, json};

fn policy() -> Value {
    json!({
        "allowed_shell_commands": ["cargo test"],
        "blocked_shell_commands": ["rm -rf"],
        "allowed_file_globs": ["src/**"],
        "protected_file_globs": ["infra/**"],
        "approval_gates": ["credential"],
    })
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_policy(&policy());
    sandbox.write("src/lib.rs", "");
    sandbox
}

/// A transcript's line with one call.
fn call(cwd: &Path, tool: &str, input: &Value) -> Value {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let id = format!("toolu_past_{}", CALLS.fetch_add(1, Ordering::Relaxed));
    let content = json!([{"type": "text", "text": "next"}, {"type": "tool_use", "id": id, "name": tool, "input": input}]);
    json!({"type": "assistant", "cwd": cwd, "message": {"content": content}})
}

fn bash(cwd: &Path, command: &str) -> Value {
    call(cwd, "Bash", &json!({"command": command}))
}

fn on_file(cwd: &Path, tool: &str, path: &str) -> Value {
    call(cwd, tool, &json!({"file_path": path}))
}

fn write_transcript(sandbox: &Sandbox, name: &str, lines: &[impl std::fmt::Display]) {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    sandbox.write(sandbox.home.join(".claude/projects").join(name), text);
}

/// A sandbox whose history is these calls: shell commands, or `Read PATH` and `Write PATH`.
fn with_history(calls: &[&str]) -> Sandbox {
    let sandbox = sandbox();
    let line = |text: &&str| match text.split_once(' ') {
        Some((tool @ ("Read" | "Write"), path)) => on_file(&sandbox.repo, tool, path),
        _ => bash(&sandbox.repo, text),
    };
    write_transcript(
        &sandbox,
        "app/one.jsonl",
        &calls.iter().map(line).collect::<Vec<_>>(),
    );
    sandbox
}

fn replay(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox
        .scout(&[&["replay", "--json"], arguments].concat())
        .ok()
        .json()
}

/// Allowed, asked and denied.
fn shares(report: &Value) -> [u64; 3] {
    ["allow", "ask", "deny"].map(|name| report[name].as_u64().unwrap())
}

/// These fields of each item, joined by spaces.
fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let row = |item: &Value| {
        fields
            .iter()
            .map(|field| text(&item[field]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}
