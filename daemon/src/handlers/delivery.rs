//! Lowers a decision to what the agent can express, and records both.

use scout_agents::{Abilities, Asking};
use scout_proto::Decision;
use scout_proto::RuleId;
use scout_proto::call::Action;
use scout_proto::event::ToolUse;
use scout_proto::once::{Passes, WaitingCall};
use scout_proto::reply::Response;
use scout_receipts::{Delivered, Receipt};
use scout_redact::shown;
use sha2::{Digest, Sha256};

use crate::hook::Hook;

/// Lets a call that would ask pass, if a person has approved it with `allow --once`.
pub(super) fn use_pass(hook: &Hook, tool_use: &ToolUse, receipt: &mut Receipt) {
    if receipt.decision != Some(Decision::Ask) || !receipt.is_enforced() {
        return;
    }
    let Some(passes) = passes(hook).filter(Passes::are_in_use) else {
        return;
    };
    let call = waiting_call(hook, tool_use, receipt);
    if passes.take(&call) {
        receipt.decide(
            Decision::Allow,
            RuleId::GrantOnce,
            "A person approved this one call.",
        );
        receipt.grant = Some(format!("once {}", call.id()));
    }
}

/// Stores the receipt, and gives the answer that the agent is to hear.
pub(super) fn deliver(hook: &Hook, mut receipt: Receipt) -> Response {
    let enforced = receipt.decision.filter(|_| receipt.is_enforced());
    let reason = first_reason(&receipt);
    let response = match enforced {
        Some(decision) => lower(hook, &receipt, decision, reason),
        None => Response::Silence,
    };
    receipt.delivered = match &response {
        Response::Decide { decision, .. } if Some(*decision) == enforced => None,
        Response::Decide { .. } => Some(Delivered::Refusal),
        _ => enforced.map(|_| Delivered::Silence),
    };
    let Err(error) = hook.record(receipt) else {
        return response;
    };
    hook.tell_once(&error);
    let would_run = matches!(enforced, None | Some(Decision::Allow));
    if !would_run || hook.guard.only_observes() {
        return response;
    }
    let decision = match hook.abilities().asking {
        Asking::Impossible => Decision::Deny,
        _ => Decision::Ask,
    };
    let reason = shown(format!(
        "Frontier Scout lets no call run unrecorded, and {error}."
    ));
    Response::Decide { decision, reason }
}

/// The one place where a decision becomes what this agent can act on.
fn lower(hook: &Hook, receipt: &Receipt, decision: Decision, reason: String) -> Response {
    let Abilities { asking, can_allow } = hook.abilities();
    // An agent's prompt does not say which hook wants it.
    let is_nameless_ask = decision == Decision::Ask && !reason.starts_with("Frontier Scout");
    let reason = if is_nameless_ask {
        format!("Frontier Scout: {reason}")
    } else {
        reason
    };
    let (decision, reason) = match (decision, asking) {
        (Decision::Allow, _) if !can_allow => return Response::Silence,
        (Decision::Ask, Asking::Impossible) => {
            let way_out = match offer_pass(hook, receipt) {
                Some(command) => format!(
                    "Ask the user to run {command} in their own terminal, then make the same \
                    call again."
                ),
                None => "Leave this step to the user.".to_owned(),
            };
            (
                Decision::Deny,
                format!("{reason} It needs a person's approval. {way_out}"),
            )
        }
        (Decision::Ask, Asking::MayBeUnattended) => match offer_pass(hook, receipt) {
            Some(command) => (
                decision,
                format!("{reason} Where no prompt is shown, the user can run {command}."),
            ),
            None => (decision, reason),
        },
        _ => (decision, reason),
    };
    Response::Decide { decision, reason }
}

/// The command that would let this call pass once.
fn offer_pass(hook: &Hook, receipt: &Receipt) -> Option<String> {
    let call = waiting_call(hook, hook.event.tool_use()?, receipt);
    passes(hook)?.note_waiting(&call).ok()?;
    Some(format!("`frontier-scout allow --once {}`", call.id()))
}

fn passes(hook: &Hook) -> Option<Passes> {
    Passes::of(&hook.guard.checkout.main_root)
}

fn waiting_call(hook: &Hook, tool_use: &ToolUse, receipt: &Receipt) -> WaitingCall {
    // A model words a command's description anew each time. Any other call is its whole input.
    let input_hash = match tool_use.call.action {
        Action::Shell { .. } => None,
        _ => tool_use.input_hash.as_ref(),
    };
    let identity = format!(
        "{:?}",
        (hook.event.agent, hook.cwd(), &tool_use.call, input_hash)
    );
    WaitingCall {
        fingerprint: format!("{:x}", Sha256::digest(identity)),
        summary: shown(&receipt.clone().scrubbed().task_summary),
        reason: first_reason(receipt),
    }
}

fn first_reason(receipt: &Receipt) -> String {
    let reason = receipt.reasons.first();
    reason
        .map(|reason| shown(&reason.message))
        .unwrap_or_default()
}
