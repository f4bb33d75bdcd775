//! The `receipts` commands, on journals that the tests write.
#![cfg(test)]

mod fleet;
mod headless;
mod list;
mod old_files;
mod other_users;
mod prune;
mod reftable;
mod report;
mod secrets;
mod shared_mirror;
mod stats;
mod survival;
mod tail;

use std::fs::{self, File};
use std::io::Write;

use scout_testkit::{JOURNAL_FILE, Sandbox};
use serde_json::{Value, json};

/// A repository whose policy allows `make test` and writes under `src`, with one commit.
fn guarded() -> Sandbox {
    let sandbox = Sandbox::guarded(&policy());
    sandbox.commit("Guard");
    sandbox
}

fn policy() -> Value {
    json!({
        "allowed_shell_commands": ["make test"],
        "allowed_file_globs": ["src/**"],
        "approval_gates": ["credential"],
    })
}

/// The decision on a call, made on this day of January 2026. `fields` add to it or override it.
fn gate(id: &str, day: u8, decision: &str, fields: Value) -> Value {
    let mut receipt = json!({
        "receipt_id": id,
        "timestamp": format!("2026-01-{day:02}T12:00:00.000000+00:00"),
        "kind": "agent-action",
        "decision": decision,
        "tool_name": "Bash",
        "task_summary": format!("Bash: run {id}"),
        "tool_use_id": format!("toolu_{id}"),
        "reasons": [{"severity": "info", "rule_id": "rule", "message": format!("because of {id}")}],
    });
    receipt
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    receipt
}

fn end_of(id: &str, day: u8, status: &str) -> Value {
    let fields = json!({"tool_use_id": format!("toolu_{id}"), "realized": {"completed": true, "status": status}});
    gate(&format!("{id}-end"), day, "allow", fields)
}

fn append_text(sandbox: &Sandbox, text: &str) {
    let path = sandbox.path(JOURNAL_FILE);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
}

fn append(sandbox: &Sandbox, receipts: &[Value]) {
    append_text(
        sandbox,
        &receipts
            .iter()
            .map(|receipt| format!("{receipt}\n"))
            .collect::<String>(),
    );
}

fn rotate(sandbox: &Sandbox, stamp: &str) {
    let rotated = sandbox.path(format!(".frontier-scout/receipts/receipts-{stamp}.jsonl"));
    fs::rename(sandbox.path(JOURNAL_FILE), rotated).unwrap();
}

/// Writes a receipt as frontier-scout 2.2.0's hook does, and gives its id.
fn old_style(sandbox: &Sandbox, day: u8, suffix: &str, summary: &str) -> String {
    let second = u8::from(suffix == "post");
    let id = format!("2026-01-{day:02}T00-00-0{second}-000000Z-bash");
    let receipt = json!({
        "receipt_id": id,
        "timestamp": format!("2026-01-{day:02}T00:00:0{second}.000000+00:00"),
        "task_summary": summary,
        "verdict": if suffix == "post" { "allow" } else { "needs_approval" },
        "decision": if suffix == "post" { "allow" } else { "ask" },
        "kind": "agent-action",
        "tool_name": "Bash",
        "tool_input_hash": "4cf29611a6693486",
        "frontier_scout_version": "2.2.0",
        "realized": (suffix == "post").then(|| json!({"completed": true, "status": "success"})),
    });
    sandbox.write(
        format!(".frontier-scout/receipts/{id}-{suffix}.json"),
        format!("{receipt:#}"),
    );
    id
}

fn listed(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    sandbox
        .scout(&[&["receipts", "list", "--json"], flags].concat())
        .ok()
        .json()
        .as_array()
        .unwrap()
        .clone()
}

fn ids(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    listed(sandbox, flags)
        .iter()
        .map(|receipt| receipt["receipt_id"].as_str().unwrap().to_owned())
        .collect()
}
