//! Adds rules to a policy's text, leaving every other byte as it was.

use std::path::Path;

use scout_proto::text::without_bom;
use serde_json::{Value, json};

use super::Suggestion;
use crate::Error;
use crate::plan::read_if_present;
use crate::settings::layout;

/// The text that the policy file has now, with these rules added.
pub fn amend(policy_file: &Path, rules: &[Suggestion]) -> Result<String, Error> {
    let text = read_if_present(policy_file)?.unwrap_or_default();
    let source = without_bom(&text);
    let bom = text.strip_suffix(source).unwrap_or_default();
    Ok(format!("{bom}{}", amended(source, rules.iter().map(|rule| (rule.key, rule.value.clone())))))
}

/// A text that is no JSON object comes back as it is, for the policy's loader to refuse.
pub(super) fn amended(source: &str, rules: impl Iterator<Item = (&'static str, String)>) -> String {
    let Ok(Value::Object(old)) = serde_json::from_str(source) else { return source.to_owned() };
    let mut new = old.clone();
    for (key, value) in rules {
        let list = new.entry(key).or_insert_with(|| json!([])).as_array_mut();
        if let Some(list) = list.filter(|list| !list.iter().any(|item| *item == value)) {
            list.push(value.into());
        }
    }
    layout::rewrite(source, &old.into(), &new.into())
}
