//! Finds the tool calls in a Gemini CLI transcript. A message is written again whenever it changes.

use std::collections::HashSet;
use std::path::Path;

use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{places, tools};
use crate::input::Input;
use crate::setup::history::{LineFault, Origin, RecordedCall, TranscriptReader};
use crate::well_formed;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    session_id: String,
    #[expect(dead_code, reason = "it tells this header from other agents' lines")]
    project_hash: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow, default)]
    tool_calls: Vec<ToolCall<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolCall<'a> {
    id: String,
    name: String,
    /// For an MCP tool, `TOOL (SERVER MCP Server)`.
    display_name: Option<String>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
}

pub(super) struct Transcript {
    session_id: String,
    origin: Origin,
    seen: HashSet<String>,
}

impl Transcript {
    /// None unless the line is the header of a Gemini CLI transcript.
    pub(super) fn starting_with(path: &Path, first_line: &str) -> Option<Self> {
        let header: Header = serde_json::from_str(first_line).ok()?;
        let cwd = start_directory(path);
        let origin = Origin {
            start: cwd.as_ref().map(Into::into),
            cwd,
            transcript: Some(path.to_owned()),
            ..Origin::default()
        };
        Some(Self {
            session_id: header.session_id,
            origin,
            seen: HashSet::new(),
        })
    }

    fn recorded(&self, made: &ToolCall) -> RecordedCall {
        let display_name = made.display_name.as_deref().unwrap_or_default();
        let mcp_names = display_name
            .strip_suffix(" MCP Server)")
            .and_then(|names| names.split_once(" ("));
        let call = match mcp_names {
            Some((tool, server)) => {
                tools::mcp_call(server, tool).with_input(made.args.unwrap_or(RawValue::NULL).get())
            }
            None => {
                let input = Input::of(made.args.unwrap_or(RawValue::NULL));
                let cwd = self.origin.cwd.as_deref().unwrap_or(".");
                tools::call(&made.name, &input, Path::new(cwd))
            }
        };
        RecordedCall {
            id: Some(format!("{} {}", self.session_id, made.id)),
            call,
            origin: self.origin.clone(),
        }
    }
}

impl TranscriptReader for Transcript {
    fn read_line(&mut self, line: &str) -> Result<Vec<RecordedCall>, LineFault> {
        let line = well_formed(line);
        let mut calls = serde_json::from_str::<Message>(&line)?.tool_calls;
        calls.retain(|made| self.seen.insert(made.id.clone()));
        Ok(calls.iter().map(|made| self.recorded(made)).collect())
    }
}

/// Where the session started. No line says so, but the transcript lies under `tmp/PROJECT/chats`.
fn start_directory(transcript: &Path) -> Option<String> {
    let chats = transcript.ancestors().find(|it| it.ends_with("chats"))?;
    let project = chats.parent()?;
    if let Ok(root) = read_limited(&project.join(".project_root"), MAX_SETTINGS_BYTES) {
        return Some(String::from_utf8_lossy(&root).trim().to_owned());
    }
    let registry = places::read_json(&project.parent()?.with_file_name("projects.json"));
    let name = project.file_name()?.to_str()?;
    let mut projects = registry.get("projects")?.as_object()?.iter();
    let (directory, _) = projects.find(|(_, known_as)| *known_as == name)?;
    Some(directory.clone())
}
