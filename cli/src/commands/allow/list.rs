//! `allow --list`: the user's rules, for this clone and for all.

use anyhow::Result;
use scout_policy::layers::personal;
use scout_policy::{Effective, Key};
use scout_repo::Checkout;
use serde::Serialize;

use super::{personal_file, why_allowances_are_ignored};
use crate::output::{self, shown, shown_path};
use crate::style::{self, paint};

#[derive(Serialize)]
struct Rule {
    key: Key,
    value: String,
    everywhere: bool,
    file: String,
}

pub(super) fn print(checkout: &Checkout, only_everywhere: bool, as_json: bool) -> Result<()> {
    let mut rules = Vec::new();
    if !only_everywhere && checkout.common_dir.is_dir() {
        rules.extend(saved(checkout, false)?);
    }
    rules.extend(saved(checkout, true)?);
    if as_json {
        return output::json(&rules);
    }
    if rules.is_empty() {
        say!("You have no personal rules. Add one with `frontier-scout allow 'COMMAND'`.");
        return Ok(());
    }
    let mut file = None;
    for rule in &rules {
        if file.replace(&rule.file) != Some(&rule.file) {
            let place = if rule.everywhere {
                "Everywhere"
            } else {
                "This clone"
            };
            let path = paint(style::FAINT, &rule.file);
            say!("{}  {path}", paint(style::HEADING, place));
        }
        say!("  {:22}  {}", rule.key, shown(&rule.value));
    }
    let in_force = Effective::load(checkout, &scout_agents::own_environment());
    if let Some(why) = in_force.ok().as_ref().and_then(why_allowances_are_ignored) {
        output::warn(why);
    }
    Ok(())
}

fn saved(checkout: &Checkout, everywhere: bool) -> Result<Vec<Rule>> {
    let file = personal_file(checkout, everywhere)?;
    let loaded = personal::read(&file)?;
    let mut rules = Vec::new();
    for &key in Key::ALL {
        for value in loaded.policy().list(key).unwrap_or_default() {
            rules.push(Rule {
                key,
                value: value.clone(),
                everywhere,
                file: shown_path(&file),
            });
        }
    }
    Ok(rules)
}
