//! Adds suggested rules to a policy's text.

use std::path::Path;

use scout_policy::layers::edit;
use scout_repo::FileError;
use scout_repo::plan::read_if_present;

use super::Suggestion;

/// The text that the policy file has now, with these rules added.
pub fn amend(policy_file: &Path, rules: &[Suggestion]) -> Result<String, FileError> {
    let text = read_if_present(policy_file)?.unwrap_or_default();
    let items = rules.iter().map(|rule| (rule.key, rule.value.clone()));
    Ok(edit::with_items(&text, items))
}
