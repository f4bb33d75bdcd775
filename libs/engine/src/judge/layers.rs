//! What the layers of policy add to a verdict: personal rules, a baseline that stands alone, and
//! the name of the layer that decided.

use crate::judge::paths::{Access, OnDisk};
use crate::judge::{Judge, limits, wording};
use crate::{Cause, Effect, JudgedEffect, PolicyEntry, Target};
use scout_policy::{Effective, Gate, Key, Layer};
use scout_proto::Decision;
use scout_proto::layout::CLONE_RULES_DIR;
use scout_redact::is_secret_name;
use std::path::Path;

/// The layer whose rule gave an effect its decision.
pub(super) fn layer_of(effective: &Effective, judged: &JudgedEffect) -> Option<Layer> {
    if let Some(rule) = &judged.rule {
        if effective.layers().is_empty() {
            return Some(Layer::Repository);
        }
        return Some(effective.source_of(rule.key, &rule.value)?.layer);
    }
    match (judged.cause, &judged.remedy) {
        (Cause::OutsideTask, _) => Some(Layer::Task),
        (Cause::McpServer, Some(server)) if effective.baseline_bars_server(&server.value) => {
            Some(Layer::Organisation)
        }
        (Cause::McpServer | Cause::OutOfScope, _) => Some(Layer::Repository),
        // The push could reach any branch, and so each protected one.
        (Cause::ProtectedBranch, _) => {
            let first = effective.policy().protected_branches.first()?;
            Some(effective.source_of(Key::ProtectedBranches, first)?.layer)
        }
        (Cause::Unlisted, _) if judged.decision == Decision::Deny => {
            Some(effective.source_of_setting(Key::Unlisted)?.layer)
        }
        _ => None,
    }
}

/// In a repository with no policy, turns each effect that no layer has a rule against into an
/// unlisted one, which is left to the agent.
pub(super) fn leave_the_rest_to_the_agent(effective: &Effective, effects: &mut [JudgedEffect]) {
    for judged in effects {
        if judged.decision == Decision::Allow || !binds_without_a_policy(effective, judged) {
            judged.decision = Decision::Ask;
            judged.cause = Cause::Unlisted;
            judged.rule = None;
            judged.remedy = None;
            judged.says = None;
            judged.layer = None;
        }
    }
}

fn binds_without_a_policy(effective: &Effective, objection: &JudgedEffect) -> bool {
    let policy = effective.policy();
    match (objection.cause, &objection.effect) {
        (Cause::McpServer, _) => objection.layer == Some(Layer::Organisation),
        (Cause::AmbiguousServer | Cause::SelfApproval, _) => true,
        (Cause::Secret, _) => policy.has_gate(Gate::Credential),
        (Cause::SelfProtection, effect) => !is_ordinary_git_state(effect),
        // What could not be read may hide anything that a rule is against.
        (Cause::Syntax | Cause::Limit | Cause::Malformed, _) => true,
        (Cause::UnknownValue, Effect::Run(invocation)) => {
            let program = Some(invocation.program());
            let blocked = policy.blocked_shell_commands.iter();
            let mut patterns = blocked.chain(&policy.ask_shell_commands);
            patterns.any(|pattern| pattern.split(' ').next() == program)
        }
        _ => objection.layer.is_some(),
    }
}

/// Git's own files steer a repository's policy, and here there is none.
fn is_ordinary_git_state(effect: &Effect) -> bool {
    let Some(Target::Path(location) | Target::AnyFileIn(location)) = effect.target() else {
        return false;
    };
    let inside = location.short().strip_prefix(".git");
    inside.is_ok_and(|inside| !inside.starts_with(CLONE_RULES_DIR))
}

/// The reason for a verdict, with what the reader should know of the layers.
pub(super) fn reason(effective: &Effective, deciding: &JudgedEffect) -> String {
    if !effective.has_repository_policy() && deciding.cause == Cause::Unlisted {
        return "The repository has no policy, and the baseline has no rule against this call."
            .to_owned();
    }
    let mut reason = wording::reason(deciding);
    if let Some(origin) = &deciding.origin {
        reason = format!("{reason} {origin}");
    }
    match remark(effective, deciding) {
        Some(remark) => format!("{reason} {remark}"),
        None => reason,
    }
}

/// Whose rule decided, or how a person can change that.
fn remark(effective: &Effective, deciding: &JudgedEffect) -> Option<String> {
    match (deciding.layer?, deciding.cause, &deciding.remedy) {
        (Layer::Organisation, ..) => Some("That is set by the organisation's baseline.".to_owned()),
        (Layer::Personal, ..) => Some("That is one of the user's personal rules.".to_owned()),
        (Layer::Repository, Cause::McpServer, Some(server)) => Some(admission(effective, server)),
        _ => None,
    }
}

fn admission(effective: &Effective, server: &PolicyEntry) -> String {
    // A person may paste the command, so a name that a shell would act on stays out of it.
    let name = server.value.as_str();
    let is_plain = |next: char| next.is_ascii_alphanumeric() || "_-.:@/".contains(next);
    let is_safe = name.chars().all(is_plain) && !name.is_empty() && !name.starts_with('-');
    let name = if is_safe { name } else { "SERVER" };
    if effective.policy().personal_rules {
        format!("The user can admit it with `frontier-scout allow --mcp {name}`.")
    } else {
        format!("The user can add `{name}` to that list and run `frontier-scout compile`.")
    }
}

impl Judge<'_> {
    /// Whether only a personal file has this item.
    pub(crate) fn is_personal(&self, key: Key, item: &str) -> bool {
        let effective = self.effective;
        effective.layers().has(Layer::Personal)
            && effective
                .source_of(key, item)
                .is_some_and(|source| source.layer == Layer::Personal)
    }

    /// Whether a personal glob that matches this real path may open it. It never opens the guard's
    /// or an agent's own places, nor a search that would come upon one, or upon a secret.
    pub(crate) fn may_open_personally(&self, access: Access, path: &Path) -> bool {
        if self.places.is_private(&self.disk, path) {
            return false;
        }
        if !matches!(access, Access::Search | Access::SearchThroughLinks) {
            return true;
        }
        let mut allowance = limits::EXPANSION;
        let mut pending = vec![path.to_owned()];
        while let Some(directory) = pending.pop() {
            let Some(entries) = self.disk.list(&directory, &mut allowance) else {
                return false;
            };
            for (name, entry) in entries {
                let inner = directory.join(name);
                if is_secret_name(&inner) || self.places.is_private(&self.disk, &inner) {
                    return false;
                }
                if entry == OnDisk::Directory {
                    pending.push(inner);
                }
            }
        }
        true
    }
}
