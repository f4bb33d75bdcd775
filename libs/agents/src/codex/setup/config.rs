//! A TOML file of Codex's that we share with its user. Whatever we do not change keeps its layout.

use std::path::{Path, PathBuf};

use scout_repo::FileError;
use scout_repo::files::without_bom;
use scout_repo::plan::{Change, Edit, read_if_present};
use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table, value};

use crate::setup::hook_command;

/// The comment after a line that we added.
const MARK: &str = " # for Frontier Scout";

/// A file, with the changes that we plan for it.
pub(super) struct Config {
    path: PathBuf,
    source: Option<String>,
    /// The document as it printed before any change.
    unchanged: String,
    document: DocumentMut,
}

impl Config {
    /// Reads a file, which need not exist.
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        let source = read_if_present(path)?;
        let document = parse(without_bom(source.as_deref().unwrap_or_default()));
        let document = document.map_err(|fault| FileError::Unusable {
            path: path.to_owned(),
            fault,
        })?;
        Ok(Self {
            path: path.to_owned(),
            source,
            unchanged: document.to_string(),
            document,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The item that these keys lead to.
    pub(super) fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter()
            .try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    /// Whether the file switches hooks on or off.
    pub(super) fn hooks_feature(&self) -> Option<bool> {
        self.get(&["features", "hooks"])?.as_bool()
    }

    /// Switches hooks on, which overrides the user's own config. A value that is there stays.
    pub(super) fn keep_hooks_on(&mut self) -> Result<(), FileError> {
        // A table on one line has no room for our mark.
        let is_inline = self.get(&["features"]).is_some_and(Item::is_inline_table);
        if is_inline || self.get(&["features", "hooks"]).is_some() {
            return Ok(());
        }
        let features = self.table("features")?;
        if features.is_implicit() && !features.is_dotted() {
            features.decor_mut().set_suffix(MARK);
        }
        let on = toml_edit::Value::from(true).decorated(" ", MARK);
        features.insert("hooks", value(on));
        Ok(())
    }

    /// Takes back what [`keep_hooks_on`](Self::keep_hooks_on) added.
    pub(super) fn remove_our_switch(&mut self) {
        let is_mark = |suffix: Option<&RawString>| suffix.and_then(RawString::as_str) == Some(MARK);
        let features = self.document.get_mut("features");
        let Some(features) = features.and_then(Item::as_table_mut) else {
            return;
        };
        let switch = features.get("hooks").and_then(Item::as_value);
        if !switch.is_some_and(|switch| is_mark(switch.decor().suffix())) {
            return;
        }
        features.remove("hooks");
        if is_mark(features.decor().suffix()) {
            features.decor_mut().set_suffix("");
            let above = features.decor().prefix().and_then(RawString::as_str);
            let has_comment = above.is_some_and(|text| text.contains('#'));
            features.set_implicit(!has_comment);
        }
    }

    /// Whether a call is sent to our shim.
    pub(super) fn gates_calls(&self, event: &str) -> bool {
        let groups = self.get(&["hooks", event]);
        let groups = groups.and_then(Item::as_array_of_tables);
        groups.is_some_and(|groups| groups.iter().any(is_our_group))
    }

    /// Makes each of these hooks our only one for its event.
    pub(super) fn set_hooks(&mut self, wanted: &[(&str, Value)]) -> Result<(), FileError> {
        for (event, hook) in wanted {
            let not_a_list =
                self.unusable(&format!("`hooks.{event}` that is not `[[hooks.{event}]]`"));
            let groups = self.table("hooks")?.entry(event);
            let groups = groups.or_insert(ArrayOfTables::new().into());
            let groups = groups.as_array_of_tables_mut().ok_or(not_a_list)?;
            if !groups.iter().any(is_our_group) {
                groups.push(Table::new());
            }
            let is_ours_or_new = |group: &&mut Table| group.is_empty() || is_our_group(group);
            for group in groups.iter_mut().filter(is_ours_or_new) {
                group.insert("hooks", ArrayOfTables::from_iter([table_of(hook)]).into());
            }
        }
        Ok(())
    }

    /// The change that saves the file. A file that we leave empty goes.
    pub(super) fn into_change(self) -> Change {
        let source = self.source.unwrap_or_default();
        let mut text = self.document.to_string();
        let edit = if text == self.unchanged {
            Edit::Keep
        } else if text.is_empty() && !self.path.is_symlink() {
            Edit::Remove
        } else {
            if !source.is_empty() && !source.ends_with('\n') && text.ends_with('\n') {
                text.pop();
            }
            if source.contains("\r\n") {
                text = text.replace("\r\n", "\n").replace('\n', "\r\n");
            }
            let bom = source.strip_suffix(without_bom(&source));
            Edit::Write(format!("{}{text}", bom.unwrap_or_default()))
        };
        Change {
            path: self.path,
            edit,
        }
    }

    /// A top-level table. One that is made here is printed only once it has a value.
    fn table(&mut self, key: &str) -> Result<&mut Table, FileError> {
        let not_a_table = self.unusable(&format!("`{key}` that is not `[{key}]`"));
        let mut new = Table::new();
        new.set_implicit(true);
        let item = self.document.entry(key).or_insert(new.into());
        item.as_table_mut().ok_or(not_a_table)
    }

    fn unusable(&self, what: &str) -> FileError {
        FileError::Unusable {
            path: self.path.clone(),
            fault: format!("has a {what}"),
        }
    }
}

/// The names of the MCP servers in a config's text.
pub(super) fn mcp_servers(text: &str) -> Result<Vec<String>, String> {
    let document = parse(text)?;
    let servers = document.get("mcp_servers").and_then(Item::as_table_like);
    let entries = servers.into_iter().flat_map(|servers| servers.iter());
    Ok(entries.map(|(name, _)| name.to_owned()).collect())
}

/// The fault names the line without quoting it, since it may hold a key.
fn parse(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.unwrap_or_default().split('\n').count();
        format!("is not valid TOML: {} at line {line}", error.message())
    })
}

/// Whether a group has our hook, and nobody else's.
fn is_our_group(group: &Table) -> bool {
    let is_ours = |hook: &Table| {
        let command = hook.get("command").and_then(Item::as_str);
        command.is_some_and(hook_command::is_ours)
    };
    let hooks = group.get("hooks").and_then(Item::as_array_of_tables);
    hooks.is_some_and(|hooks| hooks.iter().all(is_ours))
}

fn table_of(hook: &Value) -> Table {
    let mut table = Table::new();
    for (key, field) in hook.as_object().into_iter().flatten() {
        let item = match field.as_i64() {
            Some(number) => value(number),
            None => value(field.as_str().unwrap_or_default()),
        };
        table.insert(key, item);
    }
    table
}
