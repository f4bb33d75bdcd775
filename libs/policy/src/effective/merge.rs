//! How the layers' keys combine into one policy.

use std::collections::HashSet;

use crate::{Key, Layer, Layers, LoadedPolicy, Mode, Policy, Unlisted};

/// The repository's policy with all that the other layers tighten.
pub(super) fn tightened(repository: &Policy, layers: &Layers) -> Policy {
    let mut policy = repository.clone();
    for file in layers.files() {
        add_restrictions(&mut policy, file.loaded.policy());
        apply_limits(&mut policy, &file.loaded);
    }
    limit_servers(&mut policy, layers);
    policy
}

/// A tightened policy with what the personal rules allow. None when they allow nothing more.
pub(super) fn with_personal_allowances(tightened: &Policy, layers: &Layers) -> Option<Policy> {
    if !tightened.personal_rules {
        return None;
    }
    let mut policy = tightened.clone();
    for file in layers.of(Layer::Personal) {
        let personal = file.loaded.policy();
        add_new(
            &mut policy.allowed_shell_commands,
            &personal.allowed_shell_commands,
        );
        add_new(&mut policy.allowed_tools, &personal.allowed_tools);
        add_new(&mut policy.readable_globs, &personal.readable_globs);
        add_new(&mut policy.allowed_hosts, &personal.allowed_hosts);
        add_new(
            &mut policy.mcp_server_allowlist,
            &personal.mcp_server_allowlist,
        );
    }
    limit_servers(&mut policy, layers);
    (policy != *tightened).then_some(policy)
}

/// What stands in for a repository's policy where there is none: it restricts nothing.
pub(super) fn unrestricted(layers: &Layers) -> Policy {
    let baselines = || layers.of(Layer::Organisation).map(|it| it.loaded.policy());
    let all_observe =
        layers.has(Layer::Organisation) && baselines().all(|it| it.mode == Mode::Observe);
    let mut policy = Policy {
        allowed_file_globs: vec!["**".to_owned()],
        unlisted: Unlisted::Native,
        mode: if all_observe {
            Mode::Observe
        } else {
            Mode::Enforce
        },
        ..Policy::default()
    };
    for baseline in baselines() {
        add_new(
            &mut policy.mcp_server_allowlist,
            &baseline.mcp_server_allowlist,
        );
    }
    policy
}

fn add_restrictions(policy: &mut Policy, layer: &Policy) {
    add_new(&mut policy.blocked_tools, &layer.blocked_tools);
    add_new(
        &mut policy.blocked_shell_commands,
        &layer.blocked_shell_commands,
    );
    add_new(&mut policy.ask_tools, &layer.ask_tools);
    add_new(&mut policy.ask_shell_commands, &layer.ask_shell_commands);
    add_new(
        &mut policy.protected_file_globs,
        &layer.protected_file_globs,
    );
    add_new(&mut policy.protected_branches, &layer.protected_branches);
    add_new(&mut policy.required_checks, &layer.required_checks);
    for gate in &layer.approval_gates {
        if !policy.has_gate(*gate) {
            policy.approval_gates.push(*gate);
        }
    }
}

/// A key that the file leaves out is no limit, whatever its default.
fn apply_limits(policy: &mut Policy, file: &LoadedPolicy) {
    let limit = file.policy();
    if file.sets(Key::Mode) && limit.mode == Mode::Enforce {
        policy.mode = Mode::Enforce;
    }
    if file.sets(Key::Unlisted) && strictness(limit.unlisted) > strictness(policy.unlisted) {
        policy.unlisted = limit.unlisted;
    }
    if file.sets(Key::Unproved) {
        policy.unproved = policy.unproved.max(limit.unproved);
    }
    if file.sets(Key::EndOfTurn) {
        policy.end_of_turn = policy.end_of_turn.max(limit.end_of_turn);
    }
    if file.sets(Key::PersonalRules) {
        policy.personal_rules &= limit.personal_rules;
    }
    if file.sets(Key::RememberApprovals) {
        policy.remember_approvals &= limit.remember_approvals;
    }
    policy.undo &= limit.undo;
    policy.shell_allowlist_only |= limit.shell_allowlist_only;
}

fn strictness(unlisted: Unlisted) -> u8 {
    match unlisted {
        Unlisted::Native => 0,
        Unlisted::Auto => 1,
        Unlisted::Ask => 2,
        Unlisted::Deny => 3,
    }
}

fn limit_servers(policy: &mut Policy, layers: &Layers) {
    for file in layers.of(Layer::Organisation) {
        if file.loaded.sets(Key::McpServerAllowlist) {
            let permitted = &file.loaded.policy().mcp_server_allowlist;
            let permitted: HashSet<_> = permitted.iter().collect();
            policy
                .mcp_server_allowlist
                .retain(|server| permitted.contains(server));
        }
    }
}

fn add_new(list: &mut Vec<String>, more: &[String]) {
    if more.is_empty() {
        return;
    }
    let mut seen: HashSet<_> = list.iter().cloned().collect();
    for item in more {
        if seen.insert(item.clone()) {
            list.push(item.clone());
        }
    }
}
