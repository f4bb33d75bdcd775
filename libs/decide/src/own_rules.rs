//! The allow rules in the agent's own settings. A call that they cover is left to the agent.

use scout_agents::OwnPermissions;
use scout_engine::{Cause, Effect, JudgedEffect, Lift, Target, Verdict};
use scout_policy::Effective;
use scout_proto::call::{Action, Call, Dialect};

use crate::Question;

/// Whether those rules cover all that the verdict holds against the call.
pub(crate) fn cover(question: &Question, effective: &Effective, verdict: &Verdict) -> bool {
    // A policy that the agent checked out came with settings that no person chose.
    let count = effective.policy().personal_rules && question.second_rules.is_none();
    if !count || !verdict.yields_to(Lift::OwnRules) {
        return false;
    }
    let own = question.memory.own_rules();
    verdict
        .objections()
        .all(|objection| covers(&own, objection, question.call, effective))
}

fn covers(
    own: &OwnPermissions,
    objection: &JudgedEffect,
    call: &Call,
    effective: &Effective,
) -> bool {
    match (objection.cause, &objection.effect, &call.action) {
        (Cause::McpServer, ..) => {
            let server = objection.remedy.as_ref();
            own.covers_tool(&call.tool)
                && server.is_some_and(|server| !effective.baseline_bars_server(&server.value))
        }
        (
            Cause::OutsideRepo,
            Effect::Read(Target::Path(place)) | Effect::List(Target::Path(place)),
            _,
        ) => own.covers_read(&place.absolute),
        (Cause::OutsideRepo, ..) => false,
        // The agent's rules for commands are for its other shell.
        (_, _, Action::Shell { dialect, .. }) if *dialect != Dialect::Posix => false,
        (_, _, Action::Shell { command, .. }) => objection
            .span
            .and_then(|span| command.get(span.start..span.end))
            .is_some_and(|part| own.covers_command(part)),
        _ => own.covers_tool(&call.tool),
    }
}
