//! What is particular to Windows. Nothing here needs git, so that it also runs under Wine.
#![cfg(test)]
#![cfg(windows)]

mod lifecycle;
mod paths;

use scout_testkit::Sandbox;
use serde_json::{Value, json};

fn guarded() -> Sandbox {
    let sandbox = Sandbox::with_repo_at("café app");
    sandbox.write_policy(&json!({
        "allowed_file_globs": ["src/**"],
        "protected_file_globs": ["infrastructure/**"],
        "blocked_shell_commands": ["rm -rf"],
        "approval_gates": ["credential"],
    }));
    for file in [".env", "src/app.py", "infrastructure/main.tf"] {
        sandbox.write(file, "text\r\n");
    }
    sandbox.scout(&["compile"]).ok();
    sandbox
}

/// The decision on a call, and the rule that its receipt gives for it.
fn ruling(sandbox: &Sandbox, tool: &str, input: &Value) -> String {
    let answer = sandbox.hook(&sandbox.pre_tool_use(tool, input)).ok();
    let receipt = sandbox.receipts().pop().unwrap();
    let rule = receipt["reasons"][0]["rule_id"].as_str().unwrap();
    format!("{} {rule}", answer.decision())
}
