//! One pure function from a tool call to its outcome. The hook, `explain` and `replay` all call it.
//!
//! [`decide`] takes a [`Question`] through these steps, and each that changes the ruling joins the
//! [`Outcome`]'s trail:
//!
//! 1. `judging`: each policy in force judges the call, with the session's grants, its
//!    `unproved` key and the agent's `own_rules`. The strictest counts.
//! 2. `model`: the decision model's answers, if it was consulted.
//! 3. The agent's adapter may refuse the form of the call.
//! 4. A pass lifts an ask. Failing that, the prompt offers grants, or a refusal a `lasting` rule.
//!
//! [`Outcome::lower`] then turns the outcome into what one agent can act on. Nothing here writes,
//! connects or starts a process: the caller stores the receipt and spends the pass.

mod judging;
mod lasting;
mod lowering;
mod model;
mod outcome;
mod own_rules;
mod question;
mod unproved;

use scout_agents::Asking;
use scout_engine::{Cause, Grant, Verdict};
use scout_proto::RuleId;

pub use self::judging::broken_policy_reason;
pub use self::lowering::{Answer, Lowered};
pub use self::model::command_for_model;
pub use self::outcome::{Outcome, Ruling, Step};
pub use self::question::{Memory, Question, Rules, secrets_of};

/// A prompt must stay readable, and a yes covers only what it names.
const MAX_OFFERED: usize = 6;

/// Decides a call.
pub fn decide(question: &Question) -> Outcome {
    let mut outcome = judging::under_all_policies(question);
    model::apply(question, &mut outcome);
    if let Some(refusal) = question.refusal {
        outcome.push(Ruling::Deny, RuleId::ToolMalformed, refusal);
    }
    let offered = std::mem::take(&mut outcome.offered);
    if outcome.answer() == Answer::Ask {
        outcome.pass = question.memory.pass_for(&outcome);
        if outcome.pass.is_some() {
            let reason = "A person approved this one call.";
            outcome.push(Ruling::Allow, RuleId::GrantOnce, reason);
        } else if question.asking == Asking::Impossible {
            // Under two policies, a rule in one of them may lift nothing.
            let rules = question
                .rules
                .ok()
                .filter(|_| question.second_rules.is_none());
            let judged = rules.zip(outcome.verdict.as_ref());
            outcome.lasting_rule = judged
                .and_then(|(rules, verdict)| lasting::advice(verdict, rules.effective().policy()));
        } else {
            offer(question, &mut outcome, offered);
        }
    }
    outcome
}

/// Keeps those of `grants` that a yes to this call may give, and has the prompt say so.
fn offer(question: &Question, outcome: &mut Outcome, mut grants: Vec<Grant>) {
    let is_shown = matches!(question.asking, Asking::Shown | Asking::MayBeUnattended);
    let is_grave = |verdict: &Verdict| verdict.cause == Cause::Grave;
    if grants.is_empty()
        || !is_shown
        || !question.memory.keeps_grants()
        || outcome.verdict.as_ref().is_some_and(is_grave)
    {
        return;
    }
    let (adapter, secrets) = (
        scout_agents::adapter(question.agent),
        secrets_of(question.call),
    );
    grants.retain(|grant| {
        let text = grant.to_string();
        let is_hazard = matches!(grant, Grant::Tool { name } if !adapter.may_remember_tool(name));
        !is_hazard && secrets.redact(&text) == text
    });
    grants.truncate(MAX_OFFERED);
    if !grants.is_empty() {
        // The rest of the reason names files from the root too.
        let root = format!("`{}/", question.context.checkout.root.display());
        let covered = outcome::in_words(&grants).replace(&root, "`");
        outcome.deciding.reason += &format!(" For this session, a yes also covers {covered}.");
    }
    outcome.offered = grants;
}
