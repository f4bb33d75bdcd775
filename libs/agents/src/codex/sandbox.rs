//! Whether Codex's sandbox confines a command. Its events do not say, but its transcript has a
//! line with the settings of each turn before any of that turn's calls.

use std::path::Path;

use serde::Deserialize;

use super::tail;

#[derive(Deserialize)]
struct Line {
    #[serde(rename = "type")]
    kind: String,
    payload: TurnContext,
}

#[derive(Deserialize)]
struct TurnContext {
    sandbox_policy: Option<serde_json::Value>,
}

/// Whether the latest turn's commands can write only in the workspace, and reach no network. False
/// where that cannot be told.
pub(super) fn is_on(transcript: &Path) -> bool {
    let latest = tail::find_last(transcript, "\"turn_context\"", |line| {
        serde_json::from_str::<Line>(line)
            .ok()
            .filter(|it| it.kind == "turn_context")
    });
    latest
        .and_then(|line| line.payload.sandbox_policy)
        .is_some_and(|policy| {
            let kind = policy.get("type").and_then(|it| it.as_str());
            matches!(kind, Some("workspace-write" | "read-only"))
                && policy.get("network_access").is_none_or(|it| it == false)
        })
}
