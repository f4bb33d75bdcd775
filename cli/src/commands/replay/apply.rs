//! `replay --apply`: puts accepted rules into the policy.

use std::path::Path;

use anyhow::{Context, Result};
use scout_advisor::replay::{self, Suggestion};
use scout_compiler::compile::Options;
use scout_policy::LoadedPolicy;
use scout_proto::layout::POLICY_FILE;
use scout_repo::Checkout;
use scout_repo::plan::{Change, Edit, Plan};

use crate::args::confirm;
use crate::changes;
use crate::commands::compile;
use crate::output::{BadPolicy, count, shown, shown_path};

pub(super) fn run(
    checkout: &Checkout,
    file: &Path,
    suggestions: Vec<Suggestion>,
    accepts_all: bool,
) -> Result<()> {
    say!();
    let mut accepted = Vec::new();
    for rule in suggestions {
        let question = format!(
            "Add `{}` to {}, to save {}?",
            shown(&rule.value),
            rule.key,
            count(rule.saves, "prompt")
        );
        if accepts_all || confirm(&question)? {
            accepted.push(rule);
        }
    }
    if accepted.is_empty() {
        say!("No rule was added.");
        return Ok(());
    }
    let text = replay::amend(file, &accepted)?;
    let policy = LoadedPolicy::parse(text.as_bytes()).map_err(|error| BadPolicy {
        file: shown_path(file),
        error,
    })?;
    // Only the repository's own policy is ever compiled; another file is a draft.
    let is_in_force =
        file.canonicalize().ok() == checkout.root.join(POLICY_FILE).canonicalize().ok();
    let plan = if is_in_force {
        compile::plan(checkout, &policy, &Options::default())
    } else {
        Ok(Plan::default())
    };
    let mut plan = plan.context("no rule was added")?;
    plan.changes.insert(
        0,
        Change {
            path: file.to_owned(),
            edit: Edit::Write(text),
        },
    );
    changes::apply(&plan)?;
    say!("Added {}.", count(accepted.len(), "rule"));
    Ok(())
}
