//! Which of an agent's own allow rules a policy overrides.

use scout_agents::setup::AllowRule;
use scout_engine::{Cause, Engine};
use scout_policy::{Effective, LoadedPolicy, Policy, PolicyError};
use scout_proto::call::Action;
use scout_repo::Checkout;

use crate::scan::Scan;

/// How the allow rules in a repository's agent settings fare under a policy.
pub struct Overrides {
    /// The number of allow rules.
    pub rules: usize,
    /// Those whose plainest call now asks or is denied.
    pub wholly: Vec<String>,
    /// Those that also cover a command which always asks or is blocked.
    pub in_part: Vec<String>,
}

/// Judges the plainest call of each allow rule. Nothing is run.
pub fn overrides(
    scan: &Scan,
    checkout: &Checkout,
    policy: &LoadedPolicy,
) -> Result<Overrides, PolicyError> {
    let engine = Engine::new(&Effective::of(policy.clone()))?;
    let context = scout_agents::context_from_env(checkout.clone());
    let policy = policy.policy();
    let rules = &scan.customs.allow_rules;
    let mut overrides = Overrides {
        rules: rules.len(),
        wholly: Vec::new(),
        in_part: Vec::new(),
    };
    for rule in rules {
        let verdict = engine.judge(&rule.sample, &context);
        let is_lifted = |cause| {
            cause == Cause::McpUnproved || (policy.personal_rules && yields_to(rule, cause))
        };
        if verdict.objections().any(|effect| !is_lifted(effect.cause)) {
            overrides.wholly.push(rule.text.clone());
        } else if covers_a_restricted_command(rule, policy) {
            overrides.in_part.push(rule.text.clone());
        }
    }
    Ok(overrides)
}

/// Whether `personal_rules` leaves a call with this objection to the agent's own rule.
fn yields_to(rule: &AllowRule, cause: Cause) -> bool {
    match cause {
        Cause::Unlisted | Cause::ProgramByPath | Cause::McpServer => true,
        Cause::OutsideRepo => !matches!(rule.sample.action, Action::Write { .. }),
        _ => false,
    }
}

fn covers_a_restricted_command(rule: &AllowRule, policy: &Policy) -> bool {
    let Action::Shell { command, .. } = &rule.sample.action else {
        return false;
    };
    let start = format!("{command} ");
    let mut restricted = policy
        .blocked_shell_commands
        .iter()
        .chain(&policy.ask_shell_commands);
    rule.is_prefix && restricted.any(|pattern| pattern.starts_with(start.trim_start()))
}
