//! Finds the tool calls in a Claude Code transcript. The format is internal, so little is assumed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use scout_proto::call::Call;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{places, tools};
use crate::setup::history::{LineFault, Origin, RecordedCall, TranscriptReader};
use crate::well_formed;

/// The types of line that are known to hold no call.
const CHATTER: &str = "user attachment agent-name ai-title api-request api-request-blob api-request-route \
    api-request-shape atis-latch call-started cost-state custom-title file-history-snapshot \
    last-prompt mode \
    permission-mode pr-link queue-operation summary system tag tools-used";

/// One session's transcript, or a subagent's.
pub(super) struct Transcript {
    /// The directory that holds it, which is named after where the session started.
    project: PathBuf,
    /// As the latest lines have it.
    origin: Origin,
}

impl Transcript {
    pub(super) fn at(path: &Path) -> Self {
        let subagents = path.ancestors().find(|it| it.ends_with("subagents"));
        let session = subagents.and_then(Path::parent).unwrap_or(path);
        let project = session.parent().unwrap_or(session).to_owned();
        let origin = Origin {
            // Only its directory matters, and sessions that share a path share their context.
            transcript: Some(project.join("session.jsonl")),
            ..Origin::default()
        };
        Self { project, origin }
    }

    fn move_to(&mut self, cwd: &str) {
        let is_start = |start: &&Path| self.project.ends_with(places::project_name(start));
        self.origin.start = Path::new(cwd)
            .ancestors()
            .find(is_start)
            .map(Path::to_owned);
        self.origin.cwd = Some(cwd.to_owned());
    }
}

impl TranscriptReader for Transcript {
    fn read_line(&mut self, line: &str) -> Result<Vec<RecordedCall>, LineFault> {
        let record: Record = serde_json::from_str(line)?;
        if let Some(mode) = &record.permission_mode {
            self.origin.checks_calls_itself = mode == "auto";
        }
        let calls = record.calls().ok_or(LineFault::Unknown)?;
        if !record.cwd.is_empty() && self.origin.cwd.as_deref() != Some(&record.cwd) {
            self.move_to(&record.cwd);
        }
        let recorded = |(id, call)| RecordedCall {
            id,
            call,
            origin: self.origin.clone(),
        };
        Ok(calls.into_iter().map(recorded).collect())
    }
}

/// One line.
#[derive(Deserialize)]
struct Record<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Cow<'a, str>,
    #[serde(borrow, default)]
    cwd: Cow<'a, str>,
    #[serde(rename = "permissionMode")]
    permission_mode: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Wrapper<T> {
    message: T,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Vec<Block<'a>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Cow<'a, str>,
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

impl Record<'_> {
    /// Each call with its id; none for a line that is not understood.
    fn calls(&self) -> Option<Vec<(Option<String>, Call)>> {
        let (json, is_nested) = match &*self.kind {
            "assistant" => (self.message?.get(), false),
            // Older releases report a subagent's messages so.
            "progress" => (self.data.map_or("", RawValue::get), true),
            kind => {
                return CHATTER
                    .split_whitespace()
                    .any(|known| known == kind)
                    .then(Vec::new);
            }
        };
        if !json.contains(r#""tool_use""#) {
            return Some(Vec::new());
        }
        let json = if json.contains(r"\u") {
            well_formed(json)
        } else {
            json.into()
        };
        let message = match is_nested {
            true => {
                serde_json::from_str::<Wrapper<Wrapper<Message>>>(&json)
                    .ok()?
                    .message
                    .message
            }
            false => serde_json::from_str(&json).ok()?,
        };
        let calls = message
            .content
            .into_iter()
            .filter(|block| block.kind == "tool_use");
        calls
            .map(|it| {
                Some((
                    it.id,
                    tools::call(&it.name?, it.input.unwrap_or(RawValue::NULL), None),
                ))
            })
            .collect()
    }
}
