//! Where our files lie, relative to the root of a checkout.

pub const POLICY_FILE: &str = "frontier-scout.policy.json";
pub const LOCK_FILE: &str = "policy.lock.json";
pub const WORKFLOW_FILE: &str = ".github/workflows/frontier-scout-verify.yml";
/// Local state, which git ignores. It lies in the main checkout and serves its worktrees too.
pub const STATE_DIR: &str = ".frontier-scout";
pub const JOURNAL_DIR: &str = ".frontier-scout/receipts";
pub const EXPORTED_RECEIPTS_DIR: &str = "frontier-scout-receipts";
pub const APPROVALS_DIR: &str = "frontier-scout-approvals";

pub const HOOK_BINARY: &str = "frontier-scout-hook";
pub const DAEMON_BINARY: &str = "frontier-scout-daemon";
