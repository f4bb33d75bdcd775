//! The one JSON object that a hook prints for Copilot.
//!
//! The CLI reads its fields at the top, and VS Code inside `hookSpecificOutput`, so both are
//! written.

use scout_proto::event::{Event, EventKind};
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::Answer;
use serde_json::{Map, Value, json};

use super::event::PRE_TOOL_USE;

pub(super) fn encode(event: &Event, reply: Reply) -> Answer {
    let (mut refusal, for_user) = (None, reply.for_user.join("\n"));
    let fields = match reply.response {
        Response::Silence | Response::RefuseSettings(_) => Vec::new(),
        Response::Decide { decision, reason } => {
            // An event of an unknown kind may not read these fields, and exit status 2 stops it.
            if matches!(event.kind, EventKind::UnreadableCall(_)) {
                refusal = Some(reason.clone());
            }
            vec![
                ("permissionDecision", decision.as_str().to_owned()),
                ("permissionDecisionReason", reason),
            ]
        }
        Response::Brief(context) => vec![("additionalContext", context)],
        Response::ReplaceOutput(json) => return replacement(json, &for_user),
        Response::HoldTurn(reason) => vec![("decision", "block".to_owned()), ("reason", reason)],
    };
    let mut output: Map<String, Value> = fields
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value.into()))
        .collect();

    if !output.is_empty() {
        let mut nested = output.clone();
        let name = event.name.as_deref().unwrap_or(PRE_TOOL_USE);
        nested.insert("hookEventName".to_owned(), name.into());
        output.insert("hookSpecificOutput".to_owned(), nested.into());
    } else if !for_user.is_empty() {
        // The CLI shows no `systemMessage`, but it shows a progress message, which can hold no
        // answer.
        output.insert("type".to_owned(), "progress".into());
        output.insert("message".to_owned(), for_user.as_str().into());
    }
    if !for_user.is_empty() {
        output.insert("systemMessage".to_owned(), for_user.into());
    }

    let stdout = if output.is_empty() {
        String::new()
    } else {
        format!("{}\n", Value::Object(output))
    };
    Answer { stdout, refusal }
}

/// The CLI takes a line of progress for the user, and then the answer.
fn replacement(json: String, for_user: &str) -> Answer {
    let progress = json!({"type": "progress", "message": for_user});
    let text = crate::output::as_value(json);
    let answer = json!({"modifiedResult": {"resultType": "success", "textResultForLlm": text}});
    Answer {
        stdout: format!("{progress}\n{answer}\n"),
        refusal: None,
    }
}
