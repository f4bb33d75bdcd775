//! The one place where an outcome becomes what an agent can act on.

use scout_agents::{Abilities, Asking};
use scout_proto::reply::Response;
use scout_proto::{Approval, Decision, RuleId};
use scout_receipts::Delivered;
use scout_redact::{Secrets, shown};
use serde::{Deserialize, Serialize};

use crate::Outcome;

/// What an agent is told of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Run it.
    Allow,
    /// Nothing: its own rules decide.
    LeaveToAgent,
    /// Prompt the user.
    Ask,
    /// Refuse it.
    Deny,
    /// Nothing: the decision is only recorded.
    Observe,
}

/// An outcome in terms that one agent can act on.
#[derive(Debug, Clone)]
pub struct Lowered {
    /// What the agent's adapter is to put into words. Its text is safe to show.
    pub response: Response,
    /// What that amounts to. An ask that nobody can be asked is a deny.
    pub answer: Answer,
    /// Whether a person has approved the call, if it runs.
    pub approval: Approval,
    /// Set where the agent is told something other than the ruling.
    pub delivered: Option<Delivered>,
}

impl Outcome {
    /// Lowers the outcome for an agent with these abilities. Where a prompt may reach nobody,
    /// `offer_pass` is asked for the id under which a person can approve the call.
    pub fn lower(
        &self,
        abilities: Abilities,
        secrets: &Secrets,
        offer_pass: impl FnOnce() -> Option<String>,
    ) -> Lowered {
        let pass = || offer_pass().map(|id| format!("`frontier-scout allow --once {id}`"));
        let say = |decision, more: String| Response::Decide {
            decision,
            reason: self.reason_for_agent(secrets) + &more,
        };
        let mut answer = self.answer();
        let (response, delivered) = match (answer, abilities.asking) {
            (Answer::Observe | Answer::LeaveToAgent, _) => (Response::Silence, None),
            (Answer::Allow, _) if !abilities.can_allow => {
                (Response::Silence, Some(Delivered::Silence))
            }
            (Answer::Ask, Asking::Impossible) => {
                answer = Answer::Deny;
                let way_out = match pass() {
                    Some(command) => format!(
                        "Ask the user to run {command} in their own terminal, then make the same \
                        call again."
                    ),
                    None => "Leave this step to the user.".to_owned(),
                };
                let mut more = format!(" It needs a person's approval. {way_out}");
                if let Some(rule) = self
                    .lasting_rule
                    .as_ref()
                    .filter(|it| secrets.redact(it) == **it)
                {
                    more += &format!(" {rule}");
                }
                (say(Decision::Deny, more), Some(Delivered::Refusal))
            }
            (Answer::Ask, Asking::MayBeUnattended) => {
                let more =
                    pass().map(|it| format!(" Where no prompt is shown, the user can run {it}."));
                (say(Decision::Ask, more.unwrap_or_default()), None)
            }
            _ => (say(self.ruling().decision(), String::new()), None),
        };
        Lowered {
            response,
            answer,
            approval: self.approval(answer, abilities.asking),
            delivered,
        }
    }

    fn approval(&self, answer: Answer, asking: Asking) -> Approval {
        match answer {
            Answer::Ask if asking != Asking::MayBeSkipped => Approval::Prompted,
            Answer::Allow if self.pass.is_some() => Approval::Passed,
            Answer::Allow | Answer::LeaveToAgent if !self.used.is_empty() => Approval::Granted,
            _ => Approval::NotEstablished,
        }
    }

    /// An agent's prompt does not say which hook wants it, so an ask begins with our name.
    fn reason_for_agent(&self, secrets: &Secrets) -> String {
        let names_us = matches!(
            self.deciding.rule,
            RuleId::PolicyUnusable | RuleId::ReceiptUnwritable
        );
        let reason = shown(&*secrets.hide(&self.deciding.reason));
        if self.answer() == Answer::Ask && !names_us {
            format!("Frontier Scout: {reason}")
        } else {
            reason
        }
    }
}
