//! What the user has told Codex to trust, which it keeps in their `config.toml`.

use std::path::Path;

use scout_proto::canonical;
use scout_repo::Checkout;
use serde_json::{Value, json};
use toml_edit::Item;

use super::config::Config;
use crate::setup::SharedJson;

/// Whether the user trusts this checkout. A linked worktree has the main one's trust.
pub(super) fn trusts_folder(user: &Config, checkout: &Checkout) -> bool {
    let level_of = |root: &Path| user.get(&["projects", root.to_str()?, "trust_level"]);
    let level = level_of(&checkout.root).or_else(|| level_of(&checkout.main_root));
    level.and_then(Item::as_str) == Some("trusted")
}

/// The events for which Codex would not run a hook of ours from this file.
pub(super) fn skipped_events(user: &Config, file: &SharedJson) -> Vec<&'static str> {
    let events = super::hooks().map(|(event, _)| event).into_iter();
    events.filter(|event| !runs(user, file, event)).collect()
}

/// Trust is given to a hook's text at its place in the file.
fn runs(user: &Config, file: &SharedJson, event: &str) -> bool {
    let event_name = snake_case(event);
    let groups = items(file.value().pointer(&format!("/hooks/{event}")));
    for (group_index, group) in groups.iter().enumerate() {
        for (index, hook) in items(group.get("hooks")).iter().enumerate() {
            let path = file.path().display();
            let key = format!("{path}:{event_name}:{group_index}:{index}");
            let state = |field| user.get(&["hooks", "state", &key, field]);
            let is_on = state("enabled").and_then(Item::as_bool) != Some(false);
            let trusted = state("trusted_hash").and_then(Item::as_str);
            let is_trusted = trusted.is_some() && trusted == hash(&event_name, hook).as_deref();
            if SharedJson::is_our_hook(hook) && is_on && is_trusted {
                return true;
            }
        }
    }
    false
}

fn hash(event_name: &str, hook: &Value) -> Option<String> {
    let mut hook = hook.as_object()?.clone();
    hook.entry("async").or_insert(false.into());
    let identity = json!({"event_name": event_name, "hooks": [hook]});
    let digest = canonical::sha256(&identity.to_string()).ok()?;
    Some(format!("sha256:{digest}"))
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
