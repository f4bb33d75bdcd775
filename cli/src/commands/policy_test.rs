//! `policy test`: checks the policy against its own `examples`.

use std::process::ExitCode;

use scout_engine::{Engine, lint};
use scout_policy::Examples;

use crate::args::PolicyArgs;
use crate::output::{self, count, shown, shown_path};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyArgs,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (checkout, policy) = args.policy.load()?;
    let file = shown_path(&args.policy.path(&checkout));
    for warning in lint(&policy, scout_agents::action_of) {
        let line = policy
            .line_of(warning.key.name(), Some(&warning.item))
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        output::warn(format!("{file}{line}: {}", warning.message));
    }
    let failures = Engine::new(&scout_policy::Effective::of(policy.clone()))?.failed_examples(
        &scout_agents::context_from_env(checkout),
        scout_agents::call_in_policy_terms,
    );
    for failure in &failures {
        let (expected, got) = (failure.expected.as_str(), failure.outcome());
        say!("{} {}", paint(style::BAD, "FAIL"), shown(&failure.command));
        say!(
            "     expected {expected}, got {got}: {}",
            shown(&failure.verdict.reason)
        );
    }
    let Examples { allow, ask, deny } = &policy.policy().examples;
    match (allow.len() + ask.len() + deny.len(), failures.len()) {
        (0, _) => say!(
            "{file} has no `examples`. Add commands under their `allow`, `ask` and `deny` keys \
            to test it."
        ),
        (total, 0) => say!(
            "{} {} passed",
            paint(style::GOOD, "ok"),
            count(total, "example")
        ),
        (total, failed) => say!("{failed} of {} failed", count(total, "example")),
    }
    Ok(if failures.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
