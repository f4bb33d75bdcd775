//! Reads a receipt file. What the verdict rests on must be well formed; any other field may hold
//! anything.

use scout_proto::Decision;
use scout_receipts::{Kind, Receipt, TaskVerdict};
use scout_repo::files::without_bom;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

pub(super) const MAX_RECEIPT_BYTES: u64 = 1_000_000;
pub(super) const MAX_LINES_FILE_BYTES: u64 = 64 << 20;

/// The part of a receipt that is read. It is far smaller than a [`Receipt`], and thousands wait in
/// memory.
#[derive(Deserialize)]
pub(super) struct Fields {
    receipt_id: String,
    kind: Kind,
    decision: Option<Decision>,
    verdict: Option<TaskVerdict>,
    policy_hash: Option<String>,
    #[serde(default)]
    files_considered: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    tool_name: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    timestamp: String,
    #[serde(default, deserialize_with = "or_default")]
    mode: scout_policy::Mode,
    #[serde(default, deserialize_with = "or_default")]
    deferred: bool,
    #[serde(default, deserialize_with = "or_default")]
    realized: Option<scout_receipts::Realized>,
}

fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_str(<&RawValue>::deserialize(deserializer)?.get()).unwrap_or_default())
}

/// The error is not yet fit to print.
pub(super) fn parse(bytes: &[u8]) -> Result<Fields, String> {
    if bytes.len() as u64 > MAX_RECEIPT_BYTES {
        return Err(format!("it is over the limit of {MAX_RECEIPT_BYTES} bytes"));
    }
    let json = without_bom(str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?);
    if !json.trim_start().starts_with('{') {
        return Err("it is not a JSON object".to_owned());
    }
    let fields: Fields = serde_json::from_str(json).map_err(|error| error.to_string())?;
    if fields.receipt_id.is_empty() {
        return Err("its `receipt_id` is empty".to_owned());
    }
    if fields.kind == Kind::AgentAction && fields.decision.is_none() {
        return Err("it records an action but no `decision`".to_owned());
    }
    Ok(fields)
}

impl From<Fields> for Receipt {
    fn from(fields: Fields) -> Self {
        Self {
            receipt_id: fields.receipt_id,
            kind: fields.kind,
            decision: fields.decision,
            verdict: fields.verdict,
            policy_hash: fields.policy_hash.filter(|hash| !hash.is_empty()),
            files_considered: fields.files_considered,
            tool_name: fields.tool_name,
            timestamp: fields.timestamp,
            mode: fields.mode,
            deferred: fields.deferred,
            realized: fields.realized,
            ..Self::default()
        }
    }
}
