//! Decisions as users meet them: through the hook, `explain` and `policy test`.
#![cfg(test)]

mod explain;
mod policy_test;

use scout_testkit::Sandbox;
use serde_json::json;

fn sandbox() -> Sandbox {
    Sandbox::guarded(&json!({
        "allowed_shell_commands": ["pytest"],
        "blocked_shell_commands": ["sudo", "rm -rf"],
        "allowed_file_globs": ["src/**"],
        "protected_file_globs": ["infra/**"],
        "blocked_tools": ["CronCreate"],
        "approval_gates": ["credential"],
    }))
}
