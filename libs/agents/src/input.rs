//! A tool's input, read field by field.

use std::borrow::Cow;
use std::collections::BTreeMap;

use scout_proto::call::Action;
use serde::Deserialize;
use serde_json::value::RawValue;

/// The fields of a tool's input. Input that is no object has none.
pub(crate) struct Input<'a>(BTreeMap<Cow<'a, str>, &'a RawValue>);

impl<'a> Input<'a> {
    pub(crate) fn of(json: &'a RawValue) -> Self {
        Self(serde_json::from_str(json.get()).unwrap_or_default())
    }

    /// Whether the field is there and is not null.
    pub(crate) fn has(&self, field: &str) -> bool {
        self.0.get(field).is_some_and(|value| value.get() != "null")
    }

    /// The field's value, if it has the wanted type.
    pub(crate) fn get<T: Deserialize<'a>>(&self, field: &str) -> Option<T> {
        serde_json::from_str(self.0.get(field)?.get()).ok()
    }

    /// The field's value, if it is a string.
    pub(crate) fn text(&self, field: &str) -> Option<String> {
        self.get(field)
    }

    /// The action made from a field that must be a string.
    pub(crate) fn action(&self, field: &'static str, make: impl Fn(String) -> Action) -> Action {
        self.text(field).map_or(Action::Malformed { field }, make)
    }
}

/// The input itself, where an agent has written an object as a JSON string.
pub(crate) fn unquoted(input: &RawValue) -> Cow<'_, RawValue> {
    let inner = serde_json::from_str::<String>(input.get())
        .ok()
        .filter(|text| text.trim_start().starts_with('{'))
        .and_then(|text| RawValue::from_string(crate::well_formed(&text).into_owned()).ok());
    inner.map_or(Cow::Borrowed(input), Cow::Owned)
}
