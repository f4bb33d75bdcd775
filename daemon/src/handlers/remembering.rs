//! Decisions that a person has already made: a yes at an earlier prompt, or a rule in the agent's
//! own settings.

use scout_agents::{Asking, OwnPermissions};
use scout_engine::{Cause, Effect, Grant, JudgedEffect, Target, Verdict};
use scout_policy::Effective;
use scout_proto::Decision;
use scout_proto::call::{Action, Call};
use scout_receipts::Receipt;

use crate::hook::Hook;

/// A prompt must stay readable, and a yes covers only what it names.
const MAX_OFFERED: usize = 6;

/// What a yes to this call will grant. The receipt's reason then says so.
pub(super) fn offer(hook: &Hook, receipt: &mut Receipt, mut grants: Vec<Grant>) -> Vec<Grant> {
    let is_shown = matches!(
        hook.abilities().asking,
        Asking::Shown | Asking::MayBeUnattended
    );
    let is_asked = receipt.decision == Some(Decision::Ask) && receipt.is_enforced();
    if grants.is_empty() || !is_asked || !is_shown || hook.session().is_none() {
        return Vec::new();
    }
    let secrets = receipt.secrets();
    grants.retain(|grant| {
        let text = grant.to_string();
        let is_hazard =
            matches!(grant, Grant::Tool { name } if !hook.adapter().may_remember_tool(name));
        !is_hazard && secrets.redact(&text) == text
    });
    grants.truncate(MAX_OFFERED);
    if let Some(reason) = receipt.reasons.first_mut().filter(|_| !grants.is_empty()) {
        reason.message += &format!(
            " For this session, a yes also covers {}.",
            described(&grants)
        );
    }
    grants
}

/// The grants as a list in words.
pub(super) fn described(grants: &[Grant]) -> String {
    grants
        .iter()
        .map(Grant::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Whether the user's own rules for the agent cover all that we hold against a call.
pub(super) fn is_covered_by_own_rules(
    hook: &Hook,
    effective: &Effective,
    call: &Call,
    verdict: &Verdict,
) -> bool {
    // A policy that the agent checked out came with settings that no person chose.
    let counts = effective.policy().personal_rules && hook.second_guard.is_none();
    if !counts || verdict.decision == Decision::Allow || verdict.left_to_agent {
        return false;
    }
    if !verdict.objections().all(is_theirs_to_cover) {
        return false;
    }
    let own = hook.own_permissions();
    verdict
        .objections()
        .all(|objection| covers(&own, objection, call, effective))
}

fn is_theirs_to_cover(objection: &JudgedEffect) -> bool {
    match objection.cause {
        Cause::McpServer => true,
        Cause::OutsideRepo | Cause::Unlisted | Cause::ProgramByPath => {
            objection.decision == Decision::Ask
        }
        _ => false,
    }
}

fn covers(
    own: &OwnPermissions,
    objection: &JudgedEffect,
    call: &Call,
    effective: &Effective,
) -> bool {
    if objection.cause == Cause::McpServer {
        let server = objection
            .remedy
            .as_ref()
            .map(|remedy| remedy.value.as_str());
        return own.covers_tool(&call.tool)
            && server.is_some_and(|server| !effective.baseline_bars_server(server));
    }
    let command = match &call.action {
        Action::Shell { command, .. } => Some(command.as_str()),
        _ => None,
    };
    match (&objection.effect, objection.cause) {
        (
            Effect::Read(Target::Path(place)) | Effect::List(Target::Path(place)),
            Cause::OutsideRepo,
        ) => own.covers_read(&place.absolute),
        (_, Cause::Unlisted | Cause::ProgramByPath) => match command.zip(objection.span) {
            Some((command, span)) => command
                .get(span.start..span.end)
                .is_some_and(|part| own.covers_command(part)),
            None => command.is_none() && own.covers_tool(&call.tool),
        },
        _ => false,
    }
}
