//! What is checked of a policy before anything is compiled from it.

use scout_engine::{Engine, lint};
use scout_policy::{Effective, LoadedPolicy, PolicyError};
use scout_repo::Checkout;

/// A rule that is valid, and probably not what its author meant.
#[derive(Debug)]
pub struct Doubt {
    /// The line of the policy that holds it.
    pub line: usize,
    /// Names the key and says what is wrong.
    pub message: String,
}

/// What is amiss in a policy that loads.
#[derive(Debug)]
pub struct Vetting {
    /// The rules that may not do what their author meant.
    pub doubts: Vec<Doubt>,
    /// Each of its `examples` that gets another decision, as a sentence. One is enough to refuse
    /// it.
    pub failed_examples: Vec<String>,
}

/// Looks for doubtful rules, and judges the policy's examples at the root of `checkout`.
pub fn vet(checkout: &Checkout, policy: &LoadedPolicy) -> Result<Vetting, PolicyError> {
    let mut doubts = Vec::new();
    for warning in lint(policy, scout_agents::action_of) {
        let line = policy.line_of(warning.key.name(), Some(&warning.item));
        doubts.push(Doubt {
            line: line.unwrap_or(1),
            message: format!("in `{}`, {}", warning.key, warning.message),
        });
    }
    let effective = Effective::of(policy.clone());
    let context = scout_agents::context_from_env(checkout.clone());
    let mut failed_examples = Vec::new();
    for example in
        Engine::new(&effective)?.failed_examples(&context, scout_agents::call_in_policy_terms)
    {
        failed_examples.push(format!(
            "`{}` should get {} but gets {}: {}",
            example.command,
            example.expected.as_str(),
            example.outcome(),
            example.verdict.reason
        ));
    }
    Ok(Vetting {
        doubts,
        failed_examples,
    })
}
