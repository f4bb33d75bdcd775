//! Sorts a tool's arguments by their names. Nothing here looks at the policy or the disk.

use super::Tool;
use super::names::Name;
use crate::code::sql::Dialect;
use crate::list::has;
use serde_json::{Map, Value};

const PATHS: &str = "dir directories directory dirs file filename filenames filepath filepaths files \
    folder path paths";
/// The directory that the other arguments start from.
const BASES: &str = "cwd project_dir project_path project_root repo_path root_dir work_dir workdir \
    working_dir working_directory";
/// These name files where the tool is about files, or the value is spelt like a path.
const ENDS: &str = "dest destination dst from input out output source src target to";
const OUTPUTS: &str = "dest destination dst out output save";
const GLOBS: &str = "file_mask file_pattern glob include include_pattern paths_include_glob";
const SELECTORS: &str = "action method mode op operation subcommand verb";
const KINDS: &str = "kind resource resource_type resources";
const CODE: &str = "code expression function javascript js mutation pipeline script";
/// Prose and search terms, which may mention anything.
const TEXTS: &str = "body comment content contents description message pattern prompt q query regex \
    string text title";
const SQL_VERBS: &str =
    "alter create delete drop explain grant insert merge select truncate update with";

/// What an argument means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A file or directory that the tool reads or changes.
    Path,
    /// A file that it writes, whatever else it does.
    Output,
    /// The directory that it works in.
    Base,
    /// A wildcard that picks the files to read.
    Glob,
    Command,
    Sql(Dialect),
    Branch,
    /// A word that picks what the tool does, or the name of an option that is switched on.
    Selector,
    /// The kind of thing that it acts on.
    Kind,
    Url,
    /// Code in a language that we do not read.
    Code,
    /// One word of unknown use, which may be a file's name.
    Other,
}

/// One text among the arguments, at any depth.
#[derive(Debug)]
pub(super) struct Argument {
    /// The key that holds it, or that holds its list.
    pub name: String,
    pub role: Role,
    pub text: String,
}

/// The arguments that could matter. None if the input is not a JSON object.
pub(super) fn of(input: &str, tool: &Tool) -> Option<Vec<Argument>> {
    let mut found = Vec::new();
    if !input.is_empty() {
        match serde_json::from_str(input).ok()? {
            Value::Object(fields) => gather_fields(&fields, tool, &mut found),
            Value::Null => {}
            _ => return None,
        }
    }
    Some(found)
}

fn gather_fields(fields: &Map<String, Value>, tool: &Tool, found: &mut Vec<Argument>) {
    for (key, value) in fields {
        let name = Name::of(key);
        match command_line(&name, value, fields) {
            Some(line) => gather(key, &name, &Value::String(line), tool, found),
            None => gather(key, &name, value, tool, found),
        }
    }
}

fn gather(key: &str, name: &Name, value: &Value, tool: &Tool, found: &mut Vec<Argument>) {
    let mut add = |role, text: &str| {
        let (name, text) = (key.to_owned(), text.to_owned());
        found.push(Argument { name, role, text });
    };
    match value {
        Value::Object(fields) => gather_fields(fields, tool, found),
        Value::Array(items) => items
            .iter()
            .for_each(|item| gather(key, name, item, tool, found)),
        Value::Bool(true) if !name.has_any("include") || name.grave_stake().is_some() => {
            add(Role::Selector, key);
        }
        Value::String(text) if !text.trim().is_empty() && !tool.server.data.has(name) => {
            // Some clients send a list or an object as a string, and servers take it.
            let may_be_json = text.starts_with(['[', '{']) && !name.ends_in(TEXTS);
            match may_be_json.then(|| serde_json::from_str::<Value>(text)) {
                Some(Ok(inner)) => gather(key, name, &inner, tool, found),
                _ => role_of(name, text.trim(), tool)
                    .into_iter()
                    .for_each(|role| add(role, text)),
            }
        }
        _ => {}
    }
}

/// A command that is given as a list of words, or with its words in `args`, as shell text.
fn command_line(name: &Name, value: &Value, fields: &Map<String, Value>) -> Option<String> {
    if !name.is("argv cmd command") {
        return None;
    }
    let quoted = |word: &Value| {
        let word = word
            .as_str()
            .map_or_else(|| word.to_string(), str::to_owned);
        format!("'{}'", word.replace('\'', r"'\''"))
    };
    let joined = |words: &[Value]| words.iter().map(quoted).collect::<Vec<_>>().join(" ");
    match (value, fields.get("args").or(fields.get("arguments"))) {
        (Value::Array(words), _) => Some(joined(words)),
        (Value::String(program), Some(Value::Array(words))) => {
            Some(format!("{program} {}", joined(words)))
        }
        (Value::String(program), Some(Value::String(words))) => Some(format!("{program} {words}")),
        _ => None,
    }
}

fn role_of(name: &Name, text: &str, tool: &Tool) -> Option<Role> {
    let is_one_word = !text.contains(char::is_whitespace);
    let is_url = is_one_word && text.contains("://");
    let names_path = name.ends_in(PATHS) || (name.ends_in("name names") && name.has_any("file"));
    let may_name_path = name.ends_in(ENDS)
        && (tool.name.has_any(PATHS) || (is_one_word && text.starts_with(['/', '~', '.'])));
    Some(match () {
        () if is_sql(name, text, tool) => Role::Sql(tool.server.sql.unwrap_or(Dialect::Any)),
        () if name.ends_in("argv cmd cmdline command commands") || name.is("command_line") => {
            // An editor's `command` may be `view`.
            let runs = tool
                .name
                .has_any("bash cmd command exec execute process run shell terminal");
            if runs || !is_one_word {
                Role::Command
            } else {
                Role::Selector
            }
        }
        () if name.is(GLOBS) => Role::Glob,
        () if name.ends_in(TEXTS) => return None,
        () if is_url && !text.starts_with("file://") => Role::Url,
        () if name.is(BASES) => Role::Base,
        () if (names_path || may_name_path) && name.has_any(OUTPUTS) => Role::Output,
        () if names_path || may_name_path || is_url => Role::Path,
        () if name.is("branch branch_name")
            || (name.is("ref") && tool.name.has_any("push ref")) =>
        {
            Role::Branch
        }
        () if name.is(SELECTORS) => Role::Selector,
        () if name.is(KINDS) => Role::Kind,
        () if name.is(CODE) => Role::Code,
        () if name.ends_in("url urls") => Role::Url,
        () if is_one_word => Role::Other,
        () => return None,
    })
}

fn is_sql(name: &Name, text: &str, tool: &Tool) -> bool {
    if name.ends_in("ddl sql")
        || (name.has_any("sql") && name.ends_in("queries query statement statements"))
    {
        return true;
    }
    let mut words = text.split(|next: char| !next.is_ascii_alphabetic());
    let starts_like_sql = || {
        words
            .next()
            .is_some_and(|it| has(SQL_VERBS, &it.to_ascii_lowercase()))
    };
    let is_for_database = tool.server.sql.is_some() || tool.name.has_any("migration sql");
    let runs_text = tool.name.has_any("exec execute query run") || !tool.name.only_reads();
    name.is("queries query statement statements")
        && !tool.name.has_any("docs search")
        && (is_for_database || (runs_text && { starts_like_sql }()))
}
