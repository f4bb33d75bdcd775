//! What a stored receipt means, whichever release wrote it.

use jiff::Timestamp;
use scout_policy::Mode;
use scout_proto::call::{Action, Call};
use scout_proto::{Approval, Decision, RuleId};
use scout_repo::files::without_bom;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{ActionKind, Kind, Receipt, Status, TaskVerdict};

/// How each journal line begins. Inside a JSON string its quotes would be escaped.
const OPENING: &[u8] = br#"{"receipt_id":"#;

impl Receipt {
    /// Reads a journal line or a receipt file. A record that was appended straight after a torn one
    /// is still found.
    pub fn parse(json: &[u8]) -> Option<Self> {
        Self::parse_whole(json).or_else(|| {
            let after_tear = memchr::memmem::rfind(json, OPENING).filter(|at| *at > 0)?;
            Self::parse_whole(json.get(after_tear..)?)
        })
    }

    /// Reads a text that is one receipt and nothing else.
    pub(crate) fn parse_whole(json: &[u8]) -> Option<Self> {
        let text = without_bom(str::from_utf8(json).ok()?);
        // Serde would also take an array for the fields in their order.
        if !text.trim_start().starts_with('{') {
            return None;
        }
        let receipt: Self = serde_json::from_str(text).ok()?;
        (!receipt.receipt_id.is_empty()).then_some(receipt)
    }

    /// The id of the rule that decided.
    pub fn rule(&self) -> Option<&str> {
        self.reasons.first().map(|reason| reason.rule_id.as_str())
    }

    /// The project's name: its remote, whose letter case hosts ignore, or else the checkout's path.
    pub fn project(&self) -> String {
        match &self.remote {
            Some(remote) => remote.to_lowercase(),
            None => self.repo.clone(),
        }
    }

    /// The user's name: their git address, or else their account on the machine.
    pub fn person(&self) -> String {
        match (&self.git_email, &self.user) {
            (Some(email), _) => email.to_lowercase(),
            (None, Some(user)) => user.clone(),
            (None, None) => "unknown".to_owned(),
        }
    }

    /// The protected files that were written or flagged. A receipt of 3.0.0 tells only by its rule,
    /// and so only of a single file.
    pub fn protected_files(&self) -> &[String] {
        let is_by_rule = matches!(self.rule(), Some("path.protected" | "guard.protected"));
        match self.files_written() {
            written @ [_] if is_by_rule && self.files_protected.is_empty() => written,
            _ => &self.files_protected,
        }
    }

    /// When the receipt was made. None if its timestamp cannot be read.
    pub fn time(&self) -> Option<Timestamp> {
        self.timestamp.parse().ok()
    }

    /// Whether this is the decision on a tool call, as against its end or an event that is no call.
    pub fn is_gate(&self) -> bool {
        self.kind == Kind::AgentAction && self.realized.is_none()
    }

    /// Whether the agent was held to the decision.
    pub fn is_enforced(&self) -> bool {
        self.mode == Mode::Enforce && !self.deferred
    }

    /// Whether a person approved the call, given that it ran. Older receipts only say that it asked.
    pub fn was_approved_if_it_ran(&self) -> bool {
        let asked = self.decision == Some(Decision::Ask) && self.is_enforced();
        self.approval
            .map_or(asked || self.grant.is_some(), Approval::is_established)
    }

    /// Whether the call was stopped because it shows a secret.
    pub fn reveals_a_secret(&self) -> bool {
        let mut rules = self.reasons.iter().map(|reason| reason.rule_id.as_str());
        rules.any(|rule| rule == RuleId::GateCredential.as_str())
    }

    /// The name of the agent whose event this is. None for a person's own command.
    pub fn agent_name(&self) -> Option<&str> {
        let has_agent = !matches!(self.kind, Kind::StaticPolicyAssessment | Kind::UserCommand);
        self.agent
            .as_deref()
            .or(has_agent.then(|| scout_proto::Agent::default().name()))
    }

    /// The decision; for `check`, which has none, the one that its verdict stands for.
    pub fn ruling(&self) -> Option<Decision> {
        self.decision.or(self.verdict.map(|verdict| match verdict {
            TaskVerdict::Allow => Decision::Allow,
            TaskVerdict::NeedsApproval => Decision::Ask,
            TaskVerdict::Block => Decision::Deny,
        }))
    }

    /// What a tool call wrote or set out to write. frontier-scout 2.2.0 listed the files that a
    /// call read here too.
    pub fn files_written(&self) -> &[String] {
        let only_reads = matches!(
            self.tool_name.as_deref(),
            Some("Read" | "Glob" | "Grep" | "LS" | "NotebookRead")
        );
        if self.kind == Kind::AgentAction && !only_reads {
            &self.files_considered
        } else {
            &[]
        }
    }

    /// The call, to judge it again; none where the receipt holds too little of it.
    pub fn call(&self) -> Option<Call> {
        let tool = self.tool_name.clone()?;
        let Some(kind) = self.action else {
            // frontier-scout 2.2.0 kept the input in the summary, where it parses unless it was cut
            // short.
            let input: &RawValue =
                serde_json::from_str(self.task_summary.split_once(": ")?.1).ok()?;
            return Some(scout_agents::call_in_policy_terms(&tool, input));
        };
        let target = self.target.clone();
        let action = match kind {
            _ if self.truncated => return None,
            ActionKind::Shell if self.powershell => Action::powershell(self.command.clone()?),
            ActionKind::Shell => Action::shell(self.command.clone()?),
            ActionKind::Read => Action::Read { path: target? },
            ActionKind::Write => Action::Write { path: target? },
            ActionKind::Search | ActionKind::List => Action::Search {
                path: target,
                glob: self.glob.clone(),
                reads_contents: kind == ActionKind::Search,
            },
            ActionKind::Network => Action::Network { target: target? },
            ActionKind::Mcp => Action::Mcp {
                server: self.mcp_server.clone(),
            },
            ActionKind::Bookkeeping => Action::Bookkeeping,
            ActionKind::Other => Action::Other,
        };
        // A list under `command` would be one command's words.
        let value = |texts: &[String]| match texts {
            [text] => Value::from(text.as_str()),
            _ => Value::from(texts),
        };
        let arguments = self.arguments.iter();
        let input: Value = arguments
            .map(|(name, texts)| (name, value(texts)))
            .collect();
        Some(Call {
            leaves_sandbox: self.leaves_sandbox,
            input: input.to_string(),
            ..Call::new(tool, action)
        })
    }
}

/// frontier-scout 2.2.0 copied any value that the tool gave as its status.
pub(super) fn known_status<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Status>, D::Error> {
    Ok(Status::deserialize(Value::deserialize(deserializer)?).ok())
}
