//! Where our files lie, relative to the root of a checkout.

pub const POLICY_FILE: &str = "frontier-scout.policy.json";
pub const LOCK_FILE: &str = "policy.lock.json";
pub const WORKFLOW_FILE: &str = ".github/workflows/frontier-scout-verify.yml";
/// Local state, which git ignores. It lies in the main checkout and serves its worktrees too.
pub const STATE_DIR: &str = ".frontier-scout";
pub const JOURNAL_DIR: &str = ".frontier-scout/receipts";
pub const EXPORTED_RECEIPTS_DIR: &str = "frontier-scout-receipts";
pub const APPROVALS_DIR: &str = "frontier-scout-approvals";
/// GitHub reads only the first of these that exists.
pub const CODEOWNERS_FILES: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

/// The organisation's baseline for a whole machine.
pub const SYSTEM_BASELINE_FILE: &str = "/etc/frontier-scout/baseline.json";
/// Holds a person's rules for every repository. It is relative to their home.
pub const USER_RULES_DIR: &str = ".config/frontier-scout";
/// Holds a clone's personal rules and task scopes. It is relative to git's common directory.
pub const CLONE_RULES_DIR: &str = "frontier-scout";

pub const HOOK_BINARY: &str = "frontier-scout-hook";
pub const DAEMON_BINARY: &str = "frontier-scout-daemon";
