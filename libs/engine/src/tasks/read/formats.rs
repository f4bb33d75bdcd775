//! JSON, TOML and YAML, each as one kind of tree. A fault is a clause that follows a file's name.

use crate::judge::limits;
use scout_repo::files::without_bom;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::Arc;
use yaml_rust2::parser::{Event, Parser};

/// How many bytes of YAML its aliases may stand for.
const ALIASED_BYTES: usize = 4 << 20;

/// Text without the marks that depend on the system on which it was checked out.
pub(crate) fn plain(text: &str) -> Arc<str> {
    match without_bom(text) {
        text if text.contains('\r') => text.replace("\r\n", "\n").into(),
        text => text.into(),
    }
}

/// A JSON object.
pub(crate) fn json(text: &str) -> Result<Value, String> {
    object(serde_json::from_str(text), "JSON")
}

/// JSON with comments and trailing commas.
pub(crate) fn jsonc(text: &str) -> Result<Value, String> {
    let options = jsonc_parser::ParseOptions::default();
    object(jsonc_parser::parse_to_serde_value(text, &options), "JSON")
}

/// A TOML document.
pub(crate) fn toml(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|_| "is not valid TOML".to_owned())
}

fn object(parsed: Result<Value, impl std::fmt::Display>, format: &str) -> Result<Value, String> {
    match parsed {
        Ok(value) if value.is_object() => Ok(value),
        Ok(_) => Err(format!("is not a {format} object")),
        Err(error) => Err(format!("is not valid {format} ({error})")),
    }
}

/// The first document, with every scalar as a string. The tree is built here, so that its depth and
/// the growth from aliases have a limit.
pub(crate) fn yaml(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    let mut open = Vec::<(usize, Vec<Value>)>::new();
    let mut anchors = HashMap::<usize, Value>::new();
    let mut aliased = 0;
    while open.len() < limits::NESTING && aliased < ALIASED_BYTES {
        let next = parser.next_token();
        let (event, _) = next.map_err(|error| format!("is not valid YAML ({error})"))?;
        let (anchor, value) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::Scalar(text, _, anchor, _) => (anchor, Value::String(text)),
            Event::Alias(anchor) => {
                let value = anchors.get(&anchor).cloned().unwrap_or_default();
                let source = value.to_string();
                // Parsing it again refuses a tree that aliases have made too deep.
                aliased +=
                    serde_json::from_str::<Value>(&source).map_or(ALIASED_BYTES, |_| source.len());
                (0, value)
            }
            Event::SequenceEnd => open
                .pop()
                .map(|(at, items)| (at, items.into()))
                .unwrap_or_default(),
            Event::MappingEnd => open
                .pop()
                .map(|(at, items)| (at, mapping(items)))
                .unwrap_or_default(),
            Event::StreamEnd => return Ok(Map::new().into()),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None => return object(Ok::<_, String>(value), "YAML"),
        }
    }
    Err("is nested too deeply, or repeats too much".to_owned())
}

/// Keys and values in turn. The key `<<` brings in the entries of other mappings.
fn mapping(items: Vec<Value>) -> Value {
    let (mut entries, mut items) = (Map::new(), items.into_iter());
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        if key != "<<" {
            entries.insert(scalar(&key), value);
            continue;
        }
        for (key, value) in list(Some(&value))
            .iter()
            .flat_map(|it| self::entries(Some(it)))
        {
            entries.entry(key).or_insert_with(|| value.clone());
        }
    }
    entries.into()
}

/// The entries of an object. Anything else has none.
pub(crate) fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_object).into_iter().flatten()
}

/// The items of an array, or a lone value as the only item.
pub(crate) fn list(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        Some(only) => std::slice::from_ref(only),
        None => &[],
    }
}

/// The strings among [`list`]'s items.
pub(crate) fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    list(value).iter().filter_map(Value::as_str)
}

/// A string as it is, and anything else as JSON.
pub(crate) fn scalar(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The entries of an object other than these, as source text for comparing.
pub(super) fn all_but(value: &Value, known: &str) -> String {
    let others = entries(Some(value)).filter(|(key, _)| !crate::list::has(known, key));
    others
        .map(|(key, value)| format!("{key}: {value}\n"))
        .collect()
}

/// A short stand-in for text that is only compared.
pub(crate) fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
