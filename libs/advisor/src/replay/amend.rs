//! Adds rules to a policy's text, leaving every other byte as it was.

use std::path::Path;

use jsonc_parser::cst::CstRootNode;
use scout_policy::STRICT_JSON;
use scout_repo::FileError;
use scout_repo::files::without_bom;
use scout_repo::plan::read_if_present;

use super::Suggestion;

/// The text that the policy file has now, with these rules added.
pub fn amend(policy_file: &Path, rules: &[Suggestion]) -> Result<String, FileError> {
    let text = read_if_present(policy_file)?.unwrap_or_default();
    let source = without_bom(&text);
    let bom = text.strip_suffix(source).unwrap_or_default();
    Ok(format!(
        "{bom}{}",
        amended(
            source,
            rules.iter().map(|rule| (rule.key, rule.value.clone()))
        )
    ))
}

/// A text that is no JSON object comes back as it is, for the policy's loader to refuse.
pub(super) fn amended(source: &str, rules: impl Iterator<Item = (&'static str, String)>) -> String {
    let Ok(root) = CstRootNode::parse(source, &STRICT_JSON) else {
        return source.to_owned();
    };
    for (key, value) in rules {
        if let Some(list) = root
            .object_value()
            .and_then(|policy| policy.array_value_or_create(key))
        {
            list.append(value.into());
        }
    }
    root.to_string()
}
