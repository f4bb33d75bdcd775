//! `replay --apply`: puts accepted rules into the policy.

use std::path::Path;

use anyhow::{Context, Result};
use scout_advisor::replay::{self, Suggestion};
use scout_compiler::compile::Options;
use scout_policy::LoadedPolicy;
use scout_policy::layers::personal::ALLOWING_KEYS;
use scout_proto::layout::POLICY_FILE;
use scout_repo::Checkout;
use scout_repo::plan::{Change, Edit, Plan};
use scout_sys::PathExt;

use crate::args::confirm;
use crate::changes;
use crate::commands::{allow, compile};
use crate::output::{BadPolicy, count, shown, shown_path};

pub(super) fn run(
    checkout: &Checkout,
    file: &Path,
    suggestions: Vec<Suggestion>,
    accepts_all: bool,
) -> Result<()> {
    let accepted = offer(suggestions, accepts_all)?;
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
    let is_in_force = file.canonical().ok() == checkout.root.join(POLICY_FILE).canonical().ok();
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

/// Puts accepted rules among the user's own. Those that only the policy can hold are not offered.
pub(super) fn personally(
    checkout: &Checkout,
    mut suggestions: Vec<Suggestion>,
    accepts_all: bool,
) -> Result<()> {
    let personal_key =
        |rule: &Suggestion| ALLOWING_KEYS.into_iter().find(|it| it.name() == rule.key);
    let suggested = suggestions.len();
    suggestions.retain(|rule| personal_key(rule).is_some());
    let left_out = suggested - suggestions.len();
    let mut rules = Vec::new();
    for rule in offer(suggestions, accepts_all)? {
        rules.extend(personal_key(&rule).map(|key| (key, rule.value)));
    }
    if rules.is_empty() {
        say!("No rule was added.");
    } else {
        allow::add(checkout, &allow::personal_file(checkout, false)?, &rules)?;
    }
    if left_out > 0 {
        say!(
            "Left out {} that only the policy can hold.",
            count(left_out, "rule")
        );
    }
    Ok(())
}

/// The suggestions that the user accepts.
fn offer(suggestions: Vec<Suggestion>, accepts_all: bool) -> Result<Vec<Suggestion>> {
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
    Ok(accepted)
}
