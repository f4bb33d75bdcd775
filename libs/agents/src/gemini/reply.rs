//! The one JSON object that a hook may print for Gemini CLI.

use scout_proto::Decision;
use scout_proto::event::{Event, EventKind};
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::Answer;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    #[serde(flatten)]
    ruling: Option<Ruling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Value>,
    #[serde(skip_serializing_if = "String::is_empty")]
    system_message: String,
}

#[derive(Serialize)]
struct Ruling {
    decision: &'static str,
    reason: String,
}

pub(super) fn encode(event: &Event, reply: Reply) -> Answer {
    let mut for_user = reply.for_user;
    let mut output = Output::default();
    let mut refusal = None;
    match reply.response {
        Response::Silence | Response::RefuseSettings(_) => {}
        Response::Decide { decision, reason } => {
            // The prompt shows the message, and not the reason.
            if decision == Decision::Ask {
                for_user.insert(0, reason.clone());
            }
            if matches!(event.kind, EventKind::UnreadableCall(_)) {
                refusal = Some(reason.clone());
            }
            let decision = decision.as_str();
            output.ruling = Some(Ruling { decision, reason });
        }
        Response::Brief(text) => {
            let context = json!({"hookEventName": event.name, "additionalContext": text});
            output.hook_specific_output = Some(context);
        }
        Response::ReplaceOutput(json) => {
            let (decision, reason) = ("deny", crate::output::as_reason(json));
            output.ruling = Some(Ruling { decision, reason });
        }
        Response::HoldTurn(reason) => {
            let decision = "block";
            output.ruling = Some(Ruling { decision, reason });
        }
    }
    output.system_message = for_user.join("\n");
    let json = serde_json::to_string(&output)
        .ok()
        .filter(|json| json != "{}");
    Answer {
        stdout: json.map(|json| json + "\n").unwrap_or_default(),
        refusal,
    }
}
