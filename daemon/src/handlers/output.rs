//! Keeps the repository's secrets out of what a finished call gives the model.

use scout_policy::{Gate, Mode};
use scout_proto::call::{Action, Call};
use scout_proto::reply::Response;
use scout_receipts::{Receipt, SecretOutcome, SecretSeen};
use scout_redact::in_backticks;
use scout_secrets::{Masked, Seen};

use super::EventContext;
use crate::session::CallRecord;

/// A message names this many secrets, and counts the rest.
const NAMED: usize = 5;

/// Masks the secrets in the call's output where the agent lets us, tells the user, and notes them
/// in the receipt.
pub(super) fn guard(
    cx: &EventContext,
    call: &Call,
    record: Option<&CallRecord>,
    receipt: &mut Receipt,
) -> Response {
    let is_gated =
        (cx.guard().effective()).is_some_and(|it| it.policy().has_gate(Gate::Credential));
    // An edit's result holds the file as it was, for the agent's screen and not for the model.
    let is_edit = matches!(call.action, Action::Write { .. });
    let Some(output) = cx.event.output.as_ref().filter(|_| is_gated && !is_edit) else {
        return Response::Silence;
    };
    let Some(Masked { json, seen }) =
        scout_secrets::mask(&cx.engine_context(), &cx.worktree.root, &output.json)
    else {
        return Response::Silence;
    };
    let is_enforced = cx.guard().mode() == Mode::Enforce;
    let outcome = if record.is_some_and(|it| it.asks_to_see_secret && it.approval.is_established())
    {
        SecretOutcome::Approved
    } else if output.can_be_replaced && is_enforced {
        SecretOutcome::Masked
    } else {
        SecretOutcome::Exposed
    };
    let secrets = listed(&seen);
    let noted = |Seen { name, file }| SecretSeen {
        name,
        file,
        outcome,
    };
    receipt.secrets = seen.into_iter().map(noted).collect();
    match outcome {
        SecretOutcome::Approved => Response::Silence,
        SecretOutcome::Masked => {
            (cx.user).tell(&format!(
                "Frontier Scout masked {secrets} in this call's output."
            ));
            Response::ReplaceOutput(json)
        }
        SecretOutcome::Exposed => {
            let why = match is_enforced {
                true => format!("{} does not let a hook change it", cx.adapter().title()),
                false => "observe mode changes nothing".to_owned(),
            };
            cx.user.tell(&format!(
                "Frontier Scout: the model has seen {secrets} in this call's output, as {why}. \
                Consider replacing what was exposed."
            ));
            match is_enforced {
                true => Response::Brief(scout_redact::shown(format!(
                    "That output held {secrets}. Do not use or repeat what it showed, and tell the \
                    user that it was exposed."
                ))),
                false => Response::Silence,
            }
        }
    }
}

/// As in "`API_KEY` from `.env` and 2 more".
fn listed(seen: &[Seen]) -> String {
    let named = |it: &Seen| format!("{} from {}", in_backticks(&it.name), in_backticks(&it.file));
    let names: Vec<_> = seen.iter().take(NAMED).map(named).collect();
    match seen.len().saturating_sub(NAMED) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
