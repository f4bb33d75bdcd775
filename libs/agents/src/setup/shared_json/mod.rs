//! A JSON settings file that we share with its user. Whatever we do not change keeps its bytes.
//!
//! Our hooks are known by their command. Our rules look like anyone's, so the file itself lists
//! them under a key that the agent ignores: that record reaches every clone and branch together
//! with the rules that it describes.

mod hooks;
mod layout;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use scout_repo::FileError;
use scout_repo::files::without_bom;
use scout_repo::plan::{Change, Edit, read_if_present};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) use self::layout::parse_with_comments;

const RECORD_KEY: &str = "frontierScout";

/// A place in the file, as the keys that lead to it.
pub type KeyPath<'a> = &'a [&'a str];

/// What in the file is ours. Places are spelt as JSON pointers.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    /// The items that we added to each list.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    added: BTreeMap<String, Vec<Value>>,
    /// The user's own lists and objects that were empty when we filled them, and so stay when we
    /// leave.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    found_empty: BTreeSet<String>,
}

/// A settings file, with the changes that we plan for it.
#[derive(Clone)]
pub struct SharedJson {
    path: PathBuf,
    source: Option<String>,
    saved: Value,
    /// The file as it will be, without the record.
    value: Value,
    record: Record,
    keeps_record: bool,
}

impl SharedJson {
    /// Reads a file of strict JSON, which need not exist.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(path, |text| {
            serde_json::from_str(text).map_err(|error| error.to_string())
        })
    }

    /// Like [`open`](Self::open), for an agent that allows comments and trailing commas.
    pub fn open_with_comments(path: &Path) -> Result<Self, FileError> {
        Self::read(path, parse_with_comments)
    }

    /// Leaves our record out, for an agent that refuses an unknown key. Only hooks can then be
    /// told from the user's entries.
    pub fn without_record(mut self) -> Self {
        self.keeps_record = false;
        self
    }

    fn read(path: &Path, parse: fn(&str) -> Result<Value, String>) -> Result<Self, FileError> {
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
            Some(text) => {
                parse(text).map_err(|error| bad(format!("is not valid JSON: {error}")))?
            }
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
            keeps_record: true,
        })
    }

    /// A file that does not exist.
    pub fn absent(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            source: None,
            saved: json!({}),
            value: json!({}),
            record: Record::default(),
            keeps_record: true,
        }
    }

    /// The file as it will be, without our record.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Where the file lies.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file was there when it was opened.
    pub fn exists(&self) -> bool {
        self.source.is_some()
    }

    /// Makes `wanted` our part of a list. An item that the user already has stays theirs.
    pub fn set_items(&mut self, place: KeyPath, wanted: &[Value]) -> Result<(), FileError> {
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
    pub fn our_items(&self, place: KeyPath) -> Vec<Value> {
        let added = self.record.added.get(&pointer(place));
        added.cloned().unwrap_or_default()
    }

    /// Counts these items as ours, for a file that was written before there was a record.
    pub fn claim(&mut self, place: KeyPath, items: impl IntoIterator<Item = Value>) {
        self.record
            .added
            .entry(pointer(place))
            .or_default()
            .extend(items);
    }

    /// Sets or removes a top-level key.
    pub fn set(&mut self, key: &str, value: Option<Value>) {
        let Some(members) = self.value.as_object_mut() else {
            return;
        };
        match value {
            Some(value) => members.insert(key.to_owned(), value),
            None => members.shift_remove(key),
        };
    }

    /// Edits a list, making and removing the objects around it as needed.
    fn edit_list(
        &mut self,
        place: KeyPath,
        edit: impl FnOnce(&mut Vec<Value>),
    ) -> Result<(), FileError> {
        let wrong_type = |place: KeyPath, kind: &str| FileError::Unusable {
            path: self.path.clone(),
            fault: format!("has a `{}` that is not {kind}", place.join(".")),
        };
        let places: Vec<KeyPath> = (1..=place.len())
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

    /// The change that saves the file. A file that we leave empty goes, unless we found it so.
    pub fn into_change(mut self) -> Change {
        let is_empty = self.value == json!({});
        let stays_when_empty =
            is_empty && (self.record.found_empty.contains("") || self.path.is_symlink());
        let record = json!(self.record);
        let holds_ours = self.has_our_hooks() || !self.record.added.is_empty();
        let is_needed = self.keeps_record && holds_ours && record != json!({});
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

fn pointer(place: KeyPath) -> String {
    place
        .iter()
        .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")))
        .collect()
}

/// Puts `list` at `place`, of which the first `depth` keys led to `parent`. What this leaves empty
/// is removed.
fn store(
    parent: &mut Value,
    place: KeyPath,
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
