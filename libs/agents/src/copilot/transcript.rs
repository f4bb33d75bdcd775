//! Finds the tool calls in a Copilot transcript, which holds a session and its subagents.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::tools;
use crate::input::{Input, unquoted};
use crate::setup::history::{LineFault, Origin, RecordedCall, TranscriptReader};
use crate::well_formed;

const SESSION_START: &str = "session.start";

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    data: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Execution<'a> {
    tool_call_id: Option<String>,
    tool_name: String,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

/// One transcript, as far as it has been read.
#[derive(Default)]
pub(super) struct Transcript {
    origin: Origin,
}

impl Transcript {
    /// None unless this is the first line of a Copilot transcript.
    pub(super) fn starting_with(first_line: &str) -> Option<Self> {
        let line: Line = serde_json::from_str(first_line).ok()?;
        (line.kind == SESSION_START).then(Self::default)
    }

    fn move_to(&mut self, context: &RawValue) {
        let context = Input::of(context);
        if let Some(cwd) = context.text("cwd") {
            self.origin.start = Some(context.text("gitRoot").unwrap_or(cwd.clone()).into());
            self.origin.cwd = Some(cwd);
        }
    }
}

impl TranscriptReader for Transcript {
    fn read_line(&mut self, line: &str) -> Result<Vec<RecordedCall>, LineFault> {
        let line = well_formed(line);
        let Line { kind, data } = serde_json::from_str(&line)?;
        match &*kind {
            SESSION_START | "session.resume" => {
                self.move_to(Input::of(data).get("context").unwrap_or(RawValue::NULL));
            }
            "session.context_changed" => self.move_to(data),
            "tool.execution_start" => {
                let execution: Execution = serde_json::from_str(data.get())?;
                let input = unquoted(execution.arguments.unwrap_or(RawValue::NULL));
                return Ok(vec![RecordedCall {
                    id: execution.tool_call_id,
                    call: tools::call(&execution.tool_name, &input),
                    origin: self.origin.clone(),
                }]);
            }
            _ => {}
        }
        Ok(Vec::new())
    }
}
