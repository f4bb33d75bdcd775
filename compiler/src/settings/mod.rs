//! A Claude Code settings file that we share with its user.
//!
//! Our hooks are known by their command. Our rules look like anyone's, so the file itself lists them under a key that
//! Claude Code ignores: that record reaches every clone and branch together with the rules that it describes.

mod layout;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use scout_agents::claude::{hooks, settings};
use scout_repo::FileError;
use scout_repo::files::without_bom;
use scout_repo::plan::{Change, Edit, read_if_present};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const RECORD_KEY: &str = "frontierScout";

/// A place in the file, as the keys that lead to it.
pub(crate) type Place<'a> = &'a [&'a str];

pub(crate) const ALLOW: Place = &["permissions", "allow"];
pub(crate) const ASK: Place = &["permissions", "ask"];
pub(crate) const DENY: Place = &["permissions", "deny"];

/// Places are spelt as JSON pointers.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    /// The items that we added to each list.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    added: BTreeMap<String, Vec<Value>>,
    /// The user's own lists and objects that were empty when we filled them, and so stay when we leave.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    found_empty: BTreeSet<String>,
}

pub(crate) struct Settings {
    path: PathBuf,
    source: Option<String>,
    saved: Value,
    /// The file as it will be, without the record.
    value: Value,
    record: Record,
}

impl Settings {
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        let bad = |fault: String| FileError::Unusable {
            path: path.to_owned(),
            fault,
        };
        let source = read_if_present(path)?;
        let saved = match source
            .as_deref()
            .map(without_bom)
            .filter(|text| !text.trim().is_empty())
        {
            Some(text) => serde_json::from_str(text)
                .map_err(|error| bad(format!("is not valid JSON: {error}")))?,
            None => json!({}),
        };
        let mut value = saved.clone();
        let members = value
            .as_object_mut()
            .ok_or_else(|| bad("is not a JSON object".to_owned()))?;
        let record = members
            .shift_remove(RECORD_KEY)
            .map(Record::deserialize)
            .transpose();
        let mut record = record
            .map_err(|error| bad(format!("has a bad `{RECORD_KEY}`: {error}")))?
            .unwrap_or_default();
        if source.is_some() && saved == json!({}) {
            record.found_empty.insert(String::new());
        }
        Ok(Self {
            path: path.to_owned(),
            source,
            saved,
            value,
            record,
        })
    }

    /// A file that does not exist.
    pub(crate) fn absent(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            source: None,
            saved: json!({}),
            value: json!({}),
            record: Record::default(),
        }
    }

    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn exists(&self) -> bool {
        self.source.is_some()
    }

    /// The hooks that run before each tool call.
    pub(crate) fn gating_hooks(&self) -> impl Iterator<Item = &Value> {
        let groups = self
            .value
            .pointer("/hooks/PreToolUse")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        groups
            .filter_map(|group| group.get("hooks")?.as_array())
            .flatten()
    }

    /// Why Claude Code would ignore this whole file, if it would.
    pub(crate) fn fatal_fault(&self) -> Option<String> {
        let fault = settings::fatal_fault(&self.value)?;
        Some(format!(
            "Claude Code ignores all of `{}`, because {fault}",
            self.path.display()
        ))
    }

    /// Makes `wanted` our part of a list. An item that the user already has stays theirs.
    pub(crate) fn set_items(&mut self, place: Place, wanted: &[Value]) -> Result<(), FileError> {
        let previous = self
            .record
            .added
            .remove(&pointer(place))
            .unwrap_or_default();
        let (previous, still_wanted): (HashSet<_>, HashSet<_>) =
            (previous.iter().collect(), wanted.iter().collect());
        let mut ours = Vec::new();
        self.edit_list(place, |list| {
            // Each goes once only: a second copy is the user's.
            let mut dropped: HashSet<_> = previous.difference(&still_wanted).copied().collect();
            list.retain(|item| !dropped.remove(item));
            let present: HashSet<_> = list.iter().cloned().collect();
            ours.extend(
                wanted
                    .iter()
                    .filter(|item| previous.contains(item) || !present.contains(item))
                    .cloned(),
            );
            list.extend(
                wanted
                    .iter()
                    .filter(|item| !present.contains(item))
                    .cloned(),
            );
        })?;
        if !ours.is_empty() {
            self.record.added.insert(pointer(place), ours);
        }
        Ok(())
    }

    /// The items that we added to a list.
    pub(crate) fn our_items(&self, place: Place) -> Vec<Value> {
        let added = self.record.added.get(&pointer(place));
        added.cloned().unwrap_or_default()
    }

    /// Counts these items as ours, for a file that was written before there was a record.
    pub(crate) fn claim(&mut self, place: Place, items: impl IntoIterator<Item = Value>) {
        self.record
            .added
            .entry(pointer(place))
            .or_default()
            .extend(items);
    }

    /// Sets or removes a top-level key.
    pub(crate) fn set(&mut self, key: &str, value: Option<Value>) {
        let Some(members) = self.value.as_object_mut() else {
            return;
        };
        match value {
            Some(value) => members.insert(key.to_owned(), value),
            None => members.shift_remove(key),
        };
    }

    /// Leaves exactly this release's hooks as ours, and removes those that are `obsolete`.
    pub(crate) fn add_hooks(&mut self, obsolete: impl Fn(&Value) -> bool) -> Result<(), FileError> {
        self.set_hooks(&hooks::entries(), obsolete)
    }

    pub(crate) fn remove_hooks(&mut self) -> Result<(), FileError> {
        self.set_hooks(&[], |_| false)
    }

    fn set_hooks(
        &mut self,
        wanted: &[(&str, Value)],
        obsolete: impl Fn(&Value) -> bool,
    ) -> Result<(), FileError> {
        let goes = |hook: &Value| hooks::is_ours(hook) || obsolete(hook);
        for (event, group) in wanted {
            self.edit_list(&["hooks", event], |groups| {
                reconcile_groups(groups, Some(group), goes)
            })?;
        }
        let events = self
            .value
            .get("hooks")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let others = events.filter(|(event, groups)| {
            groups.is_array() && wanted.iter().all(|(it, _)| it != event)
        });
        for event in others.map(|(event, _)| event.clone()).collect::<Vec<_>>() {
            self.edit_list(&["hooks", &event], |groups| {
                reconcile_groups(groups, None, goes)
            })?;
        }
        Ok(())
    }

    /// Edits a list, making and removing the objects around it as needed.
    fn edit_list(
        &mut self,
        place: Place,
        edit: impl FnOnce(&mut Vec<Value>),
    ) -> Result<(), FileError> {
        let wrong_type = |place: Place, kind: &str| FileError::Unusable {
            path: self.path.clone(),
            fault: format!("has a `{}` that is not {kind}", place.join(".")),
        };
        let places: Vec<Place> = (1..=place.len())
            .filter_map(|depth| place.get(..depth))
            .collect();
        for outer in places.iter().filter(|outer| outer.len() < place.len()) {
            if self
                .value
                .pointer(&pointer(outer))
                .is_some_and(|found| !found.is_object())
            {
                return Err(wrong_type(outer, "an object"));
            }
        }
        let before = match self.value.pointer(&pointer(place)) {
            None => Vec::new(),
            Some(found) => found
                .as_array()
                .ok_or_else(|| wrong_type(place, "a list"))?
                .clone(),
        };
        let mut list = before.clone();
        edit(&mut list);
        if list != before {
            store(
                &mut self.value,
                place,
                0,
                list,
                &mut self.record.found_empty,
            );
        }
        Ok(())
    }

    pub(crate) fn into_change(mut self) -> Change {
        let is_empty = self.value == json!({});
        let stays_when_empty =
            is_empty && (self.record.found_empty.contains("") || self.path.is_symlink());
        let record = json!(self.record);
        let is_needed = record != json!({}) && self.gating_hooks().any(hooks::is_ours);
        self.set(RECORD_KEY, is_needed.then_some(record));
        let edit = match self.source.as_deref() {
            _ if self.value == self.saved => Edit::Keep,
            _ if is_empty && !stays_when_empty => Edit::Remove,
            Some(source) => {
                let text = without_bom(source);
                let bom = source.strip_suffix(text).unwrap_or_default();
                Edit::Write(format!(
                    "{bom}{}",
                    layout::rewrite(text, &self.saved, &self.value)
                ))
            }
            None => Edit::Write(format!("{:#}\n", self.value)),
        };
        Change {
            path: self.path,
            edit,
        }
    }
}

fn pointer(place: Place) -> String {
    place
        .iter()
        .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")))
        .collect()
}

/// Puts `list` at `place`, of which the first `depth` keys led to `parent`. What this leaves empty is removed.
fn store(
    parent: &mut Value,
    place: Place,
    depth: usize,
    list: Vec<Value>,
    found_empty: &mut BTreeSet<String>,
) {
    let is_empty = |value: &Value| *value == json!({}) || *value == json!([]);
    let (Some(members), Some(here @ [.., key])) = (parent.as_object_mut(), place.get(..=depth))
    else {
        return;
    };
    if members.get(*key).is_some_and(is_empty) {
        found_empty.insert(pointer(here));
    }
    let member = members.entry(*key).or_insert_with(|| json!({}));
    if here.len() == place.len() {
        *member = list.into();
    } else {
        store(member, place, depth + 1, list, found_empty);
    }
    if is_empty(member) && !found_empty.remove(&pointer(here)) {
        members.shift_remove(*key);
    }
}

/// Leaves one copy of `wanted` among an event's groups, and takes the hooks that must go out of the others.
fn reconcile_groups(
    groups: &mut Vec<Value>,
    mut wanted: Option<&Value>,
    goes: impl Fn(&Value) -> bool,
) {
    groups.retain_mut(|group| {
        if wanted
            .take_if(|wanted| hooks::is_same_group(wanted, group))
            .is_some()
        {
            return true;
        }
        let hooks = group
            .get_mut("hooks")
            .and_then(Value::as_array_mut)
            .filter(|hooks| !hooks.is_empty());
        hooks.is_none_or(|hooks| {
            hooks.retain(|hook| !goes(hook));
            !hooks.is_empty()
        })
    });
    groups.extend(wanted.cloned());
}
