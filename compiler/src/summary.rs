//! Picks out what of a policy an agent's own rules can hold.

use scout_agents::setup::PolicySummary;
use scout_engine::{is_plain_prefix, judges_arguments, spares_disposables};
use scout_policy::{Gate, Mode, Policy, Unproved};

use crate::patterns;

/// A wider pattern would catch templates such as `.env.example`, which the engine lets the agent
/// read.
const SECRET_NAMES: [&str; 4] = [".env", ".env.local", ".env.*.local", ".env.production"];

/// The parts of `policy` that an agent's rules can enforce without contradicting the hook.
pub fn summarise(policy: &Policy) -> PolicySummary {
    if policy.mode == Mode::Observe {
        return PolicySummary::default();
    }
    let mut allowed_commands = plain_prefixes(&policy.allowed_shell_commands);
    allowed_commands.retain(|command| !judges_arguments(command) && !may_ask(command, policy));
    if policy.unproved != Unproved::Ask {
        // Such a rule would skip the agent's own check of an unproved use that we leave to it.
        allowed_commands.clear();
    }
    let mut blocked_commands = wide_prefixes(&policy.blocked_shell_commands);
    if !policy.disposable_globs.is_empty() {
        blocked_commands.retain(|command| !spares_disposables(command));
    }
    let protected = policy.protected_file_globs.iter();
    PolicySummary {
        is_enforced: true,
        allowed_commands,
        blocked_commands,
        asked_commands: wide_prefixes(&policy.ask_shell_commands),
        asked_tools: policy.ask_tools.clone(),
        allows_some_hosts: !policy.allowed_hosts.is_empty() || policy.personal_rules,
        allowed_tools: policy.allowed_tools.clone(),
        blocked_tools: policy.blocked_tools.clone(),
        mcp_servers: policy.mcp_server_allowlist.clone(),
        protected_patterns: protected.flat_map(|it| patterns::protected(it)).collect(),
        secret_names: if policy.has_gate(Gate::Credential) {
            SECRET_NAMES.to_vec()
        } else {
            Vec::new()
        },
        has_own_edit_asks: policy.native_edit_asks,
        asks_about_network: policy.has_gate(Gate::Network),
    }
}

/// Whether some use of this command's program always asks.
fn may_ask(command: &str, policy: &Policy) -> bool {
    let program = command.split_whitespace().next();
    let mut patterns = policy.ask_shell_commands.iter();
    patterns.any(|pattern| pattern.split_whitespace().next() == program)
}

fn plain_prefixes(patterns: &[String]) -> Vec<String> {
    let plain = patterns.iter().filter(|pattern| is_plain_prefix(pattern));
    plain.cloned().collect()
}

/// The same for patterns that block or ask, which match however an accent is encoded.
fn wide_prefixes(patterns: &[String]) -> Vec<String> {
    let typed: Vec<_> = patterns
        .iter()
        .map(|it| scout_redact::composed(it))
        .collect();
    plain_prefixes(&typed)
}
