//! What the agents' search tools look for. Several name their fields after ripgrep's flags.

use scout_proto::call::Query;

use crate::input::Input;

/// The query of a tool that runs ripgrep over hidden files too, and prints only names unless it is
/// asked for lines.
pub(crate) fn of_ripgrep_tool(input: &Input) -> Query {
    let mode = input.text("output_mode");
    Query {
        prints_lines: mode.is_some_and(|mode| !["count", "files_with_matches"].contains(&&*mode)),
        pattern: input.text("pattern"),
        is_plain_text: false,
        ignores_case: is_set(input, "-i"),
        spans_lines: is_set(input, "multiline"),
        file_type: input.text("type"),
        skips_ignored: true,
    }
}

/// Whether a switch may be on. Agents also take text such as `"true"` for one.
pub(crate) fn is_set(input: &Input, field: &str) -> bool {
    input.has(field) && input.get(field) != Some(false)
}
