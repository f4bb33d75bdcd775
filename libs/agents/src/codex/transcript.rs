//! Finds the tool calls in a Codex transcript.
//!
//! A call may stand there twice: as the model made it, and as an item once it ran. One that was
//! refused has only the first form, and one that a script made has only the second.

use std::borrow::Cow;
use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use scout_proto::call::{Action, Call};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::shell_patch::ShellPatch;
use super::tools;
use crate::input::Input;
use crate::setup::history::{LineFault, Origin, RecordedCall, TranscriptReader};

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    payload: &'a RawValue,
}

pub(super) struct Transcript {
    origin: Origin,
    seen: HashSet<String>,
}

impl Transcript {
    /// None unless the line is the header of a Codex transcript.
    pub(super) fn starting_with(first_line: &str) -> Option<Self> {
        let line: Line = serde_json::from_str(first_line).ok()?;
        let cwd = Input::of(line.payload).text("cwd");
        let origin = Origin {
            start: cwd.as_ref().map(Into::into),
            cwd,
            ..Origin::default()
        };
        (line.kind == "session_meta").then(|| Self {
            origin,
            seen: HashSet::new(),
        })
    }
}

impl TranscriptReader for Transcript {
    fn read_line(&mut self, line: &str) -> Result<Vec<RecordedCall>, LineFault> {
        let line: Line = serde_json::from_str(line)?;
        let payload = Input::of(line.payload);
        let (id, call) = match (&*line.kind, payload.text("type").as_deref()) {
            ("turn_context", _) => {
                self.origin.cwd = payload.text("cwd").or(self.origin.cwd.take());
                return Ok(Vec::new());
            }
            ("response_item", Some("function_call" | "custom_tool_call")) => {
                (payload.text("call_id"), as_made(&payload))
            }
            ("event_msg", Some("item_completed")) => {
                let item = Input::of(payload.get("item").ok_or(LineFault::Unknown)?);
                (item.text("id"), as_run(&item))
            }
            _ => return Ok(Vec::new()),
        };
        let is_new = |_: &Call| id.as_ref().is_none_or(|id| self.seen.insert(id.clone()));
        let Some(call) = call.filter(is_new) else {
            return Ok(Vec::new());
        };
        let origin = self.origin.clone();
        Ok(vec![RecordedCall { id, call, origin }])
    }
}

/// The call as the model made it. None for one that no hook sees.
fn as_made(payload: &Input) -> Option<Call> {
    let name = payload.text("name")?;
    let arguments = payload.text("arguments").unwrap_or_default();
    let raw = serde_json::from_str(&arguments).unwrap_or(RawValue::NULL);
    let input = Input::of(raw);
    match name.as_str() {
        "exec" | "wait" | "write_stdin" => None,
        "exec_command" => command(input.text("cmd")?, input.text("workdir")),
        // Earlier releases had these.
        "shell_command" => command(input.text("command")?, input.text("workdir")),
        "shell" => command(script(&input)?, input.text("workdir")),
        tools::PATCH => Some(tools::patch_call(&payload.text("input")?)),
        _ => {
            let mut namespace = payload.text("namespace").unwrap_or_default();
            if namespace.starts_with("mcp__") && !namespace.ends_with("__") {
                namespace.push_str("__");
            }
            Some(tools::call(&format!("{namespace}{name}"), raw))
        }
    }
}

/// The call that an item records. None for a message, or for the user's own command.
fn as_run(item: &Input) -> Option<Call> {
    match item.text("type")?.as_str() {
        "CommandExecution" if item.text("source").as_deref() != Some("user_shell") => {
            command(script(item)?, item.text("cwd").map(path_of))
        }
        "FileChange" => {
            let mut patch = String::new();
            for (path, change) in item.get::<serde_json::Map<String, Value>>("changes")? {
                patch.push_str(&format!("*** Update File: {path}\n"));
                if let Some(target) = change.get("move_path").and_then(Value::as_str) {
                    patch.push_str(&format!("*** Move to: {target}\n"));
                }
            }
            Some(tools::patch_call(&patch))
        }
        "McpToolCall" => {
            let server = item.text("server")?;
            let name = format!("mcp__{server}__{}", item.text("tool")?).replace('.', "_");
            let server = Some(server);
            let input = item.get("arguments").unwrap_or(RawValue::NULL);
            Some(Call::new(name, Action::Mcp { server }).with_input(input.get()))
        }
        "ImageView" => {
            let input = serde_json::json!({"path": path_of(item.text("path")?)});
            Some(tools::call("view_image", &to_raw_value(&input).ok()?))
        }
        _ => None,
    }
}

/// None for a command that only applies a patch, since that has an item of its own.
fn command(text: String, workdir: Option<String>) -> Option<Call> {
    if ShellPatch::of(&text).is_some() {
        return None;
    }
    let mut call = tools::shell_call(text);
    if let Action::Shell { directory, .. } = &mut call.action {
        *directory = workdir;
    }
    Some(call)
}

/// The command line for the words under `command`, which are usually `bash -lc SCRIPT`.
fn script(fields: &Input) -> Option<String> {
    let words: Vec<String> = fields.get("command")?;
    if let [_, flag, script] = &words[..]
        && matches!(flag.as_str(), "-c" | "-lc")
    {
        return Some(script.clone());
    }
    let quote = |word: &String| format!("'{}'", word.replace('\'', r"'\''"));
    Some(words.iter().map(quote).collect::<Vec<_>>().join(" "))
}

/// A path, which may be given as a `file:` address.
fn path_of(place: String) -> String {
    match place.strip_prefix("file://") {
        Some(path) => percent_decode_str(path).decode_utf8_lossy().into_owned(),
        None => place,
    }
}
