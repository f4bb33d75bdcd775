//! Finds the tool calls in one line of a Claude Code transcript. The format is internal, so little is assumed.

use std::borrow::Cow;

use scout_agents::claude::tools;
use scout_agents::well_formed;
use scout_proto::call::Call;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// The types of line that are known to hold no call.
const CHATTER: &str = "user attachment agent-name ai-title api-request api-request-blob api-request-route \
    api-request-shape atis-latch call-started cost-state custom-title file-history-snapshot last-prompt mode \
    permission-mode pr-link queue-operation summary system tag tools-used";

#[derive(Deserialize)]
pub(super) struct Record<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Cow<'a, str>,
    #[serde(borrow, default)]
    pub(super) cwd: Cow<'a, str>,
    #[serde(rename = "permissionMode")]
    pub(super) permission_mode: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    receipt_id: Option<IgnoredAny>,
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
    pub(super) fn is_receipt(&self) -> bool {
        self.receipt_id.is_some()
    }

    /// Each call with its id; none for a line that is not understood.
    pub(super) fn calls(&self) -> Option<Vec<(Option<String>, Call)>> {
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
