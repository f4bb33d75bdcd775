//! What a finished call gives the model, on its way to the daemon and back.

use scout_proto::event::Output;
use serde_json::Value;
use serde_json::value::RawValue;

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
