//! How a command ended, which Codex tells only in its transcript.

use std::path::Path;

use serde::Deserialize;

use super::tail;

#[derive(Deserialize)]
struct Line {
    payload: Completed,
}

#[derive(Deserialize)]
struct Completed {
    item: Command,
}

#[derive(Deserialize)]
struct Command {
    id: String,
    exit_code: i64,
}

/// The exit status of the command with this id, if it is among the last things in the transcript.
pub(super) fn find(transcript: &Path, id: &str) -> Option<i64> {
    tail::find_last(transcript, id, |line| {
        let command = serde_json::from_str::<Line>(line).ok()?.payload.item;
        (command.id == id).then_some(command.exit_code)
    })
}
