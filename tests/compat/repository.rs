//! The repository in which the fixtures were recorded, made again.

use scout_testkit::{POLICY_FILE, Sandbox, run};
use serde_json::Value;

pub(crate) const POLICY: &str = include_str!("3.0.0/policy.json");
pub(crate) const LOCK: &str = include_str!("3.0.0/lock.json");
pub(crate) const SETTINGS: &str = include_str!("3.0.0/project-hooks.json");
pub(crate) const MANAGED_SETTINGS: &str = include_str!("3.0.0/managed-hooks.json");
pub(crate) const WORKFLOW: &str = include_str!("3.0.0/workflow.yml");
pub(crate) const JOURNAL: &str = include_str!("3.0.0/journal.jsonl");
pub(crate) const APPROVAL: &str = include_str!("3.0.0/approval.json");
pub(crate) const APPROVER_KEY: &str = include_str!("3.0.0/approver.pub");

pub(crate) const LOCK_FILE: &str = "policy.lock.json";
pub(crate) const WORKFLOW_FILE: &str = ".github/workflows/frontier-scout-verify.yml";
/// The protected file that the journal and the approval speak of.
pub(crate) const PROTECTED_FILE: &str = ".github/workflows/ci.yml";

pub(crate) fn parse(fixture: &str) -> Value {
    serde_json::from_str(fixture).unwrap()
}

/// The hash that 3.0.0 gave the policy.
pub(crate) fn recorded_hash() -> Value {
    parse(LOCK)["policy_sha256"].clone()
}

/// A repository that 3.0.0 set up, on a new branch named `change`.
pub(crate) fn set_up_by_3_0_0() -> Sandbox {
    let sandbox = Sandbox::new();
    // The approval names the root commit, whose id depends on its date.
    let mut root_commit = sandbox.command("git");
    root_commit
        .args(["commit", "-q", "--allow-empty", "-m", "Root"])
        .env("GIT_AUTHOR_DATE", "2026-01-01T00:00:00Z")
        .env("GIT_COMMITTER_DATE", "2026-01-01T00:00:00Z");
    run(&mut root_commit, "").ok();

    sandbox.write("src/main.rs", "fn main() {}\n");
    sandbox.write(PROTECTED_FILE, "on: push\n");
    sandbox.write(POLICY_FILE, POLICY);
    sandbox.write(LOCK_FILE, LOCK);
    sandbox.write(".claude/settings.json", SETTINGS);
    sandbox.write("managed-settings.json", MANAGED_SETTINGS);
    sandbox.write(WORKFLOW_FILE, WORKFLOW);
    sandbox.commit("Guard");
    sandbox.write(".git/info/exclude", ".frontier-scout/\n");
    sandbox.git(&["switch", "-qc", "change"]);
    sandbox
}
