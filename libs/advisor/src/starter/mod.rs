//! The first policy for a repository, fitted to what a scan found.
//!
//! Each module fills some of the policy's keys: `commands` the lists of commands, `protected` and
//! then `scope` the paths, `ignored` what follows from `.gitignore`, and `branches` the protected
//! branches. `overrides` tells what the result does to an agent's own allow rules.

mod branches;
mod commands;
mod ignored;
mod overrides;
mod protected;
mod scope;

use scout_agents::setup::agents_for;
use scout_policy::{
    EndOfTurn, Gate, LoadedPolicy, Mode, PathClass, Policy, PolicyError, Unlisted, Unproved,
};
use scout_proto::Agent;

pub use self::overrides::{Overrides, overrides};
use crate::scan::Scan;

/// The release that brought the newest key of those that a starter sets.
const MIN_VERSION: &str = "3.2.0";
const LOOPBACK: &[&str] = &["localhost", "127.0.0.1", "::1"];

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
        required_checks: scan.commands.required_checks.iter().cloned().collect(),
        approval_gates: GATES.to_vec(),
        policy_notes: "After an edit, run `frontier-scout compile` and commit the result."
            .to_owned(),
        end_of_turn: EndOfTurn::Block,
        min_version: Some(MIN_VERSION.to_owned()),
        unlisted: Unlisted::Auto,
        unproved: Unproved::Auto,
        command_wrappers: scan.commands.wrappers.iter().cloned().collect(),
        remember_approvals: true,
        personal_rules: true,
        ask_shell_commands: commands::always_asking(scan),
        ask_tools: owned(commands::GRAVE_TOOLS),
        protected_branches: branches::protected(scan.tree.root()),
        disposable_globs: ignored::disposable_globs(scan),
        allowed_hosts: owned(LOOPBACK),
        agents: agents_for(scan.tree.root(), &[Agent::default()]),
        native_edit_asks: false,
        ..Policy::default()
    };
    let so_far = LoadedPolicy::of(&policy)?;
    // A project's script may be named like a subcommand that runs anything.
    for warning in scout_engine::lint(&so_far, |tool| {
        scout_agents::adapter(Agent::default()).action_of(tool)
    }) {
        policy
            .allowed_shell_commands
            .retain(|command| *command != warning.item);
    }
    let found = protected::found(scan, &so_far);
    policy.protected_file_globs.extend(found);
    policy.allowed_file_globs = scope::allowed(scan, &LoadedPolicy::of(&policy)?);
    LoadedPolicy::of(&policy)
}

/// A starter without the keys by which a person or their agent can allow more than the policy
/// lists.
pub fn strict(starter: &LoadedPolicy) -> Result<LoadedPolicy, PolicyError> {
    let defaults = Policy::default();
    LoadedPolicy::of(&Policy {
        unlisted: defaults.unlisted,
        unproved: defaults.unproved,
        remember_approvals: defaults.remember_approvals,
        personal_rules: defaults.personal_rules,
        allowed_hosts: defaults.allowed_hosts,
        native_edit_asks: defaults.native_edit_asks,
        ..starter.policy().clone()
    })
}

/// A starter that only records what it would decide.
pub fn observing(starter: &LoadedPolicy) -> Result<LoadedPolicy, PolicyError> {
    LoadedPolicy::of(&Policy {
        mode: Mode::Observe,
        ..starter.policy().clone()
    })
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
