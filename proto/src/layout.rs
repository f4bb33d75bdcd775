//! Where our files lie, relative to the root of a checkout.

/// The policy, in a checkout's root.
pub const POLICY_FILE: &str = "frontier-scout.policy.json";
/// Records the hash of the policy that was last compiled.
pub const LOCK_FILE: &str = "policy.lock.json";
/// The workflow that runs the verifier.
pub const WORKFLOW_FILE: &str = ".github/workflows/frontier-scout-verify.yml";
/// Local state, which git ignores. It lies in the main checkout and serves its worktrees too.
pub const STATE_DIR: &str = ".frontier-scout";
/// Holds the receipts, in the main checkout.
pub const JOURNAL_DIR: &str = ".frontier-scout/receipts";
/// Holds the receipts that a branch commits for CI.
pub const EXPORTED_RECEIPTS_DIR: &str = "frontier-scout-receipts";
/// Holds the signed approvals that a branch commits.
pub const APPROVALS_DIR: &str = "frontier-scout-approvals";
/// GitHub reads only the first of these that exists.
pub const CODEOWNERS_FILES: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

/// The organisation's baseline for a whole machine.
pub const SYSTEM_BASELINE_FILE: &str = if cfg!(windows) {
    WINDOWS_BASELINE_FILE
} else {
    UNIX_BASELINE_FILE
};
/// That file on Linux and macOS.
pub const UNIX_BASELINE_FILE: &str = "/etc/frontier-scout/baseline.json";
/// That file on Windows.
pub const WINDOWS_BASELINE_FILE: &str = "C:/ProgramData/frontier-scout/baseline.json";
/// Holds a person's rules for every repository. It is relative to their home.
pub const USER_RULES_DIR: &str = ".config/frontier-scout";
/// Holds a clone's personal rules and task scopes. It is relative to git's common directory.
pub const CLONE_RULES_DIR: &str = "frontier-scout";

/// The program that an agent runs for each event.
pub const HOOK_BINARY: &str = "frontier-scout-hook";
/// The program that judges the events.
pub const DAEMON_BINARY: &str = "frontier-scout-daemon";
