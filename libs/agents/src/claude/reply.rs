//! The one JSON object that a hook may print for Claude Code.

use scout_proto::Decision;
use scout_proto::event::{Event, EventKind};
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::Answer;
use serde::Serialize;

use super::event::PRE_TOOL_USE;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Specific<'a>>,
    #[serde(flatten)]
    hold: Option<Hold>,
    #[serde(skip_serializing_if = "String::is_empty")]
    system_message: String,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Specific<'a> {
    Decision {
        hook_event_name: &'a str,
        permission_decision: Decision,
        permission_decision_reason: String,
    },
    Context {
        hook_event_name: &'a str,
        additional_context: String,
    },
    Replacement {
        hook_event_name: &'a str,
        updated_tool_output: serde_json::Value,
    },
}

#[derive(Serialize)]
#[serde(tag = "decision", rename = "block")]
struct Hold {
    reason: String,
}

pub(super) fn encode(event: &Event, reply: Reply) -> Answer {
    let hook_event_name = event.name.as_deref().unwrap_or(PRE_TOOL_USE);
    let mut output = Output {
        system_message: reply.for_user.join("\n"),
        ..Output::default()
    };
    let mut refusal = None;
    match reply.response {
        Response::Silence => {}
        Response::Decide { decision, reason } => {
            // The event may be of either gating kind, and exit status 2 stops both.
            if matches!(event.kind, EventKind::UnreadableCall(_)) {
                refusal = Some(reason.clone());
            }
            output.hook_specific_output = Some(Specific::Decision {
                hook_event_name,
                permission_decision: decision,
                permission_decision_reason: reason,
            });
        }
        Response::Brief(additional_context) => {
            output.hook_specific_output = Some(Specific::Context {
                hook_event_name,
                additional_context,
            });
        }
        Response::ReplaceOutput(json) => {
            output.hook_specific_output = Some(Specific::Replacement {
                hook_event_name,
                updated_tool_output: crate::output::as_value(json),
            });
        }
        Response::HoldTurn(reason) => output.hold = Some(Hold { reason }),
        Response::RefuseSettings(reason) => refusal = Some(reason),
    }
    let json = serde_json::to_string(&output)
        .ok()
        .filter(|json| json != "{}");
    Answer {
        stdout: json.map(|json| json + "\n").unwrap_or_default(),
        refusal,
    }
}
