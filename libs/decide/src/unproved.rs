//! The policy's `unproved` key: what we merely cannot prove may be left to the agent.

use std::cell::LazyCell;

use scout_engine::{Cause, Lift, Verdict, judged_arguments};
use scout_policy::{Effective, PathClass, Scope, Unlisted, Unproved};
use scout_proto::call::{Action, Call};
use scout_redact::is_secret_name;

use crate::Question;

/// Whether the policy leaves to the agent all that the verdict holds against the call.
pub(crate) fn leaves(question: &Question, effective: &Effective, verdict: &Verdict) -> bool {
    let policy = effective.policy();
    // Looking costs a read, so it comes last.
    let is_checked =
        LazyCell::new(|| question.context.agent_checks_calls || (question.is_sandboxed)());
    let has_unlisted = verdict.objections().any(|it| it.cause == Cause::Unlisted);
    verdict.yields_to(Lift::UnprovedKey)
        && !quotes_a_guarded_file(question.call, verdict, effective.scope())
        && match policy.unproved {
            Unproved::Ask => false,
            Unproved::Auto => *is_checked,
            Unproved::Native => true,
        }
        // What becomes of an unlisted program is still the other key's to say.
        && match policy.unlisted {
            _ if !has_unlisted => true,
            Unlisted::Ask | Unlisted::Deny => false,
            Unlisted::Auto => *is_checked,
            Unlisted::Native => true,
        }
}

/// Whether a call with code or a value that we cannot follow has a string that names a secret or
/// protected file. The agent's own check does not know that those matter.
fn quotes_a_guarded_file(call: &Call, verdict: &Verdict, scope: &Scope) -> bool {
    let is_guarded = |text: &str| {
        let path = text.trim_end_matches('\\');
        let is_path = path
            .chars()
            .all(|it| it.is_alphanumeric() || "._-/~".contains(it));
        // A plain word, such as `migrations`, is too often something else.
        let is_protected =
            || path.contains(['/', '.']) && matches!(scope.classify(path), PathClass::Protected(_));
        is_path
            && (is_secret_name(path) || Scope::always_protected(path).is_some() || is_protected())
    };
    let quotes_one = |code: &str| code.split(['\'', '"', '`']).any(is_guarded);
    (verdict.objections()).any(|it| matches!(it.cause, Cause::InlineCode | Cause::UnknownValue))
        && call.actions().any(|action| match action {
            Action::Shell { command, .. } => quotes_one(command),
            Action::Mcp { .. } => judged_arguments(call)
                .iter()
                .any(|(_, text)| quotes_one(text)),
            _ => false,
        })
}
