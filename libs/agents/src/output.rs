//! What a finished call gives the model, on its way to the daemon and back.

use scout_proto::event::Output;
use serde_json::Value;
use serde_json::value::RawValue;

/// The fields in which the agents report a call's output.
const FIELDS: [&str; 5] = [
    r#""tool_response":"#,
    r#""tool_result":"#,
    r#""toolResult":"#,
    r#""tool_output":"#,
    r#""result":"#,
];
/// How far into an event those are looked for. The call's input comes first.
const HEAD_BYTES: usize = 64 << 10;

/// Whether an event seems to be large only because of a call's output, without decoding it. A wrong
/// guess costs only time.
pub fn is_mostly_output(event: &[u8]) -> bool {
    let head = String::from_utf8_lossy(event.get(..HEAD_BYTES).unwrap_or(event));
    FIELDS.iter().any(|field| head.contains(field))
}

/// Output that the agent lets a hook replace.
pub(crate) fn replaceable(json: &RawValue) -> Output {
    Output {
        can_be_replaced: true,
        ..fixed(json)
    }
}

/// Output that reaches the model whatever a hook answers.
pub(crate) fn fixed(json: &RawValue) -> Output {
    Output {
        json: json.get().to_owned(),
        can_be_replaced: false,
    }
}

/// The replacement for some output, for an agent that takes it in the shape that it gave.
pub(crate) fn as_value(json: String) -> Value {
    serde_json::from_str(&json).unwrap_or(Value::String(json))
}

/// The same, for an agent that takes only text, and passes it to the model as the reason for a
/// refusal.
pub(crate) fn as_reason(json: String) -> String {
    let text = serde_json::from_str::<String>(&json).unwrap_or(json);
    format!("The call did run. This is its output, with secrets masked:\n{text}")
}
