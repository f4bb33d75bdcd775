//! The one JSON object that a hook may print.

use serde::Serialize;

use super::event::EventKind;
use scout_proto::Decision;
use scout_proto::wire::Answer;

/// The default says nothing, which leaves the event to Claude Code.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Specific>,
    #[serde(flatten)]
    keep_going: Option<KeepGoing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
    /// Said on standard error with exit status 2, which stops any event that can be stopped.
    #[serde(skip)]
    refusal: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "hookEventName", rename_all_fields = "camelCase")]
enum Specific {
    PreToolUse {
        permission_decision: Decision,
        permission_decision_reason: String,
    },
    PreSkillShellCommand {
        permission_decision: Decision,
        permission_decision_reason: String,
    },
    SessionStart {
        additional_context: String,
    },
}

#[derive(Debug, Serialize)]
#[serde(tag = "decision", rename = "block")]
struct KeepGoing {
    reason: String,
}

impl Reply {
    pub fn decide(
        kind: EventKind,
        permission_decision: Decision,
        permission_decision_reason: String,
    ) -> Self {
        let specific = match kind {
            EventKind::PreSkillShellCommand => Specific::PreSkillShellCommand {
                permission_decision,
                permission_decision_reason,
            },
            _ => Specific::PreToolUse {
                permission_decision,
                permission_decision_reason,
            },
        };
        Self {
            hook_specific_output: Some(specific),
            ..Self::default()
        }
    }

    /// Stops a call whose event could not be read, and so might be of either gating kind.
    pub fn deny_unread(reason: String) -> Self {
        Self {
            refusal: Some(reason.clone()),
            ..Self::decide(EventKind::PreToolUse, Decision::Deny, reason)
        }
    }

    pub fn refuse_config_change(reason: String) -> Self {
        Self {
            refusal: Some(reason),
            ..Self::default()
        }
    }

    pub fn brief_agent(additional_context: String) -> Self {
        Self {
            hook_specific_output: Some(Specific::SessionStart { additional_context }),
            ..Self::default()
        }
    }

    /// Keeps the agent from ending its turn until it has read `reason`.
    pub fn hold_turn(reason: String) -> Self {
        Self {
            keep_going: Some(KeepGoing { reason }),
            ..Self::default()
        }
    }

    /// Adds lines that only the user sees.
    #[must_use]
    pub fn telling_user(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.system_message = self
            .system_message
            .into_iter()
            .chain(lines)
            .reduce(|all, line| all + "\n" + &line);
        self
    }
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        let json = serde_json::to_string(&reply)
            .ok()
            .filter(|json| json != "{}");
        Self {
            stdout: json.map(|json| json + "\n").unwrap_or_default(),
            refusal: reply.refusal,
        }
    }
}
