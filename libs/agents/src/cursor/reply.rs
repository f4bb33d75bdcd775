//! The one JSON object that a hook prints for Cursor, which takes no output for a failure.

use scout_proto::Decision;
use scout_proto::event::{Event, EventKind};
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::Answer;
use serde_json::json;

use super::event::{BEFORE_PROMPT, PRE_TOOL_USE, SUBAGENT_START};

pub(super) fn encode(event: &Event, reply: Reply) -> Answer {
    let name = event.name.as_deref().unwrap_or(PRE_TOOL_USE);
    // A gate must name a permission. Cursor's own approval still follows an allow.
    let go_on = json!({"permission": "allow"});
    let mut refusal = None;
    let output = match reply.response {
        Response::Decide { decision, reason } => match decision {
            Decision::Allow => go_on,
            // `preToolUse` cannot prompt. An ask reaches it only when the follow-up will.
            Decision::Ask if name == PRE_TOOL_USE => go_on,
            Decision::Ask | Decision::Deny => {
                if matches!(event.kind, EventKind::UnreadableCall(_)) {
                    refusal = Some(reason.clone());
                }
                // Some releases give the model `user_message`, and never `agent_message`.
                json!({"permission": decision, "user_message": reason, "agent_message": reason})
            }
        },
        Response::Brief(context) => json!({"additional_context": context}),
        Response::HoldTurn(reason) => json!({"followup_message": reason}),
        _ if event.is_gating() || name == SUBAGENT_START => go_on,
        _ if name == BEFORE_PROMPT => json!({"continue": true}),
        _ => json!({}),
    };
    Answer {
        stdout: format!("{output}\n"),
        refusal,
    }
}
