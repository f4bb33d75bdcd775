//! Finds what takes a jq filter past its input.

use crate::syntax::is_name_char;

/// Whether the filter loads no other code.
pub(crate) fn only_filters(filter: &str) -> bool {
    !names_any(filter, &["import", "include", "modulemeta"])
}

/// Whether the filter can print environment variables.
pub(crate) fn reads_environment(filter: &str) -> bool {
    names_any(filter, &["env", "ENV"])
}

/// Whether a jq filter uses one of these names other than as a field, as in `.env`.
fn names_any(filter: &str, names: &[&str]) -> bool {
    names
        .iter()
        .flat_map(|name| filter.match_indices(name))
        .any(|(at, name)| {
            let (before, after) = (
                filter.get(..at).unwrap_or_default(),
                filter.get(at + name.len()..).unwrap_or_default(),
            );
            let is_field = before.ends_with('.') && !before.ends_with("..");
            !is_field && !before.ends_with(is_name_char) && !after.starts_with(is_name_char)
        })
}
