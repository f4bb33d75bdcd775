//! The rule that would allow a refused call for good. Where each ask is a refusal, a pass for every
//! repeat would wear a person out.

use std::collections::BTreeSet;

use scout_engine::{JudgedEffect, Lift, PolicyEntry, Stake, Verdict, stake_of_listing};
use scout_policy::{Key, Layer, Policy};

/// A refusal must stay readable.
const MAX_RULES: usize = 3;

/// A sentence that tells how to add the rules. None unless they would lift every objection.
pub(crate) fn advice(verdict: &Verdict, policy: &Policy) -> Option<String> {
    let rules: BTreeSet<_> = verdict.objections().map(rule_for).collect::<Option<_>>()?;
    if rules.is_empty() || rules.len() > MAX_RULES {
        return None;
    }
    let may_be_personal = policy.personal_rules && verdict.yields_to(Lift::PersonalRule);
    let commands: Option<Vec<_>> = rules.iter().copied().map(personal_command).collect();
    let how = match commands.filter(|_| may_be_personal) {
        Some(commands) => format!("run {}", commands.join(" and ")),
        None => {
            let line = |rule: &&PolicyEntry| format!("`{}` to `{}`", rule.value, rule.key);
            let lines: Vec<_> = rules.iter().map(line).collect();
            format!("add {} in the policy", lines.join(" and "))
        }
    };
    Some(format!("To allow it from now on, the user can {how}."))
}

/// A person may paste the rule into a shell, and must not be advised one that covers a grave use.
fn rule_for(objection: &JudgedEffect) -> Option<&PolicyEntry> {
    let rule = objection.remedy.as_ref()?;
    let is_plain = |it: char| it.is_ascii_alphanumeric() || " _-.:@/*~".contains(it);
    let is_too_wide = rule.key == Key::AllowedShellCommands
        && !matches!(
            stake_of_listing(&rule.value),
            Stake::Reads | Stake::Works | Stake::Unknown | Stake::Changes
        );
    let is_fit = rule.value.chars().all(is_plain) && !rule.value.starts_with('-') && !is_too_wide;
    (is_fit && objection.layer != Some(Layer::Organisation)).then_some(rule)
}

fn personal_command(rule: &PolicyEntry) -> Option<String> {
    let flag = match rule.key {
        Key::AllowedShellCommands => "",
        Key::AllowedTools => "--tool ",
        Key::AllowedHosts => "--host ",
        Key::ReadableGlobs => "--read ",
        _ => return None,
    };
    Some(format!("`frontier-scout allow {flag}'{}'`", rule.value))
}
