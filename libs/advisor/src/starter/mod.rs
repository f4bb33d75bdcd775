//! The first policy for a repository, fitted to what a scan found.

mod commands;
mod protected;
mod scope;

use scout_policy::{EndOfTurn, Gate, LoadedPolicy, PathClass, Policy, PolicyError};

use crate::scan::Scan;

const GATES: [Gate; 7] = [
    Gate::Network,
    Gate::Shell,
    Gate::Credential,
    Gate::Write,
    Gate::ProtectedPath,
    Gate::Ci,
    Gate::Deploy,
];

/// The starter for a scanned repository.
pub fn policy(scan: &Scan, mcp_servers: Vec<String>) -> Result<LoadedPolicy, PolicyError> {
    let mut policy = Policy {
        allowed_shell_commands: commands::listed(scan),
        blocked_shell_commands: owned(commands::BLOCKED),
        protected_file_globs: protected::in_any_repository(scan),
        mcp_server_allowlist: mcp_servers,
        required_checks: commands::required_checks(scan),
        approval_gates: GATES.to_vec(),
        policy_notes: "After an edit, run `frontier-scout compile` and commit the result."
            .to_owned(),
        end_of_turn: EndOfTurn::Block,
        ..Policy::default()
    };
    let found = protected::found(scan, &load(&policy)?);
    policy.protected_file_globs.extend(found);
    policy.allowed_file_globs = scope::allowed(scan, &load(&policy)?);
    load(&policy)
}

fn load(policy: &Policy) -> Result<LoadedPolicy, PolicyError> {
    LoadedPolicy::parse(format!("{:#}\n", serde_json::json!(policy)).as_bytes())
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

fn is_protected(policy: &LoadedPolicy, path: &str) -> bool {
    matches!(policy.scope().classify(path), PathClass::Protected(_))
}

/// A glob for just this path, or as near as globs can come.
fn literal(path: &str) -> String {
    let escaped = |(at, character): (usize, char)| match character {
        '*' | '?' | '[' | ']' | '{' | '}' => format!("[{character}]"),
        '!' | ' ' if at == 0 => "?".to_owned(),
        _ if character == '\\' || character.is_control() => "?".to_owned(),
        _ => character.to_string(),
    };
    path.char_indices().map(escaped).collect()
}
