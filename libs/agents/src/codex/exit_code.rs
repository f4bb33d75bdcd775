//! How a command ended, which Codex tells only in its transcript.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;

/// A command that has just ended is near the end. The second length allows for much output.
const TAIL_BYTES: [u64; 2] = [64 << 10, 4 << 20];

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
    TAIL_BYTES.into_iter().find_map(|length| {
        let tail = tail(transcript, length)?;
        String::from_utf8_lossy(&tail)
            .lines()
            .rev()
            .filter(|line| line.contains(id))
            .filter_map(|line| serde_json::from_str::<Line>(line).ok())
            .map(|line| line.payload.item)
            .find(|command| command.id == id)
            .map(|command| command.exit_code)
    })
}

fn tail(path: &Path, length: u64) -> Option<Vec<u8>> {
    // Opening anything but a regular file could block.
    let size = path.metadata().ok().filter(|it| it.is_file())?.len();
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(size.saturating_sub(length)))
        .ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
