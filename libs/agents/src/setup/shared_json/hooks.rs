//! Our entries under a settings file's `hooks`, which has a list for each event. An entry is either
//! a hook, or a group with `hooks` of its own.

use scout_repo::FileError;
use serde_json::Value;

use super::SharedJson;
use crate::setup::hook_command;

/// The keys under which agents keep a hook's shell line.
const COMMAND_KEYS: [&str; 2] = ["command", "bash"];

impl SharedJson {
    /// Whether one hook runs our shim.
    pub fn is_our_hook(hook: &Value) -> bool {
        let mut commands = COMMAND_KEYS
            .iter()
            .filter_map(|key| hook.get(key)?.as_str());
        commands.any(hook_command::is_ours)
    }

    /// The hooks of one event, whoever wrote them.
    pub fn hooks_of(&self, event: &str) -> impl Iterator<Item = &Value> {
        let entries = self.value.get("hooks").and_then(|hooks| hooks.get(event));
        let entries = entries.and_then(Value::as_array).into_iter().flatten();
        entries.flat_map(|entry| match entry.get("hooks") {
            Some(Value::Array(hooks)) => hooks.as_slice(),
            _ => std::slice::from_ref(entry),
        })
    }

    /// Whether any event runs our shim.
    pub fn has_our_hooks(&self) -> bool {
        self.events()
            .iter()
            .any(|event| self.hooks_of(event).any(Self::is_our_hook))
    }

    /// Leaves exactly these entries as ours, each in the list of its event.
    pub fn set_hooks(&mut self, wanted: &[(&str, Value)]) -> Result<(), FileError> {
        self.set_hooks_with(wanted, |ours, found| ours == found, |_| false)
    }

    /// Takes every hook of ours out.
    pub fn remove_hooks(&mut self) -> Result<(), FileError> {
        self.set_hooks(&[])
    }

    /// Like [`set_hooks`](Self::set_hooks). An entry that `is_same` as a wanted one stays as it is,
    /// and a hook that `is_obsolete` goes as though it were ours.
    pub fn set_hooks_with(
        &mut self,
        wanted: &[(&str, Value)],
        is_same: impl Fn(&Value, &Value) -> bool,
        is_obsolete: impl Fn(&Value) -> bool,
    ) -> Result<(), FileError> {
        let goes = |hook: &Value| Self::is_our_hook(hook) || is_obsolete(hook);
        for (event, entry) in wanted {
            self.edit_list(&["hooks", event], |entries| {
                reconcile(entries, Some(entry), &is_same, goes);
            })?;
        }
        for event in self.events() {
            if wanted.iter().all(|(name, _)| *name != event) {
                self.edit_list(&["hooks", &event], |entries| {
                    reconcile(entries, None, &is_same, goes);
                })?;
            }
        }
        Ok(())
    }

    fn events(&self) -> Vec<String> {
        let members = self.value.get("hooks").and_then(Value::as_object);
        let lists = members
            .into_iter()
            .flatten()
            .filter(|(_, entries)| entries.is_array());
        lists.map(|(event, _)| event.clone()).collect()
    }
}

/// Leaves one copy of `wanted` among an event's entries, and takes the hooks that must go out of
/// the others.
fn reconcile(
    entries: &mut Vec<Value>,
    mut wanted: Option<&Value>,
    is_same: impl Fn(&Value, &Value) -> bool,
    goes: impl Fn(&Value) -> bool,
) {
    entries.retain_mut(|entry| {
        if wanted.is_some_and(|wanted| is_same(wanted, entry)) {
            wanted = None;
            return true;
        }
        match entry.get_mut("hooks") {
            Some(Value::Array(hooks)) if !hooks.is_empty() => {
                hooks.retain(|hook| !goes(hook));
                !hooks.is_empty()
            }
            _ => !goes(entry),
        }
    });
    entries.extend(wanted.cloned());
}
