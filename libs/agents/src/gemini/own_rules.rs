//! Whether a rule of Gemini CLI's own may deny a call. An ask of ours would turn that into a
//! prompt.

use std::fs;
use std::path::{Path, PathBuf};

use scout_proto::call::{Action, Call};
use scout_proto::environment::Environment;
use scout_repo::files::{MAX_SETTINGS_BYTES, read_limited};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

use super::places;

/// Whether any rule that denies could match this call, in a session that started in `start`.
/// It errs towards yes.
pub(super) fn may_deny(call: &Call, start: &Path, environment: &Environment) -> bool {
    let user_directory = places::home(environment);
    let mut policies = vec![Path::new(places::SYSTEM_DIRECTORY).join("policies")];
    policies.extend(user_directory.map(|directory| directory.join("policies")));
    for file in places::settings_files(start, environment) {
        let settings = places::read_json(&file);
        if settings_may_deny(&settings, call) {
            return true;
        }
        for list in ["/policyPaths", "/adminPolicyPaths"] {
            let paths = strings(&settings, list).map(|path| resolved(path, start, environment));
            policies.extend(paths);
        }
    }
    let mut files = policies.into_iter().flat_map(policy_files);
    files.any(|file| policy_may_deny(&file, call))
}

fn settings_may_deny(settings: &Value, call: &Call) -> bool {
    let lists_the_only_tools = settings.pointer("/tools/core").is_some();
    let excludes_a_server = strings(settings, "/mcp/excluded").next().is_some();
    lists_the_only_tools
        || (excludes_a_server && is_mcp(call))
        || strings(settings, "/tools/exclude").any(|entry| may_name(entry, call))
}

fn policy_may_deny(file: &Path, call: &Call) -> bool {
    let Ok(bytes) = read_limited(file, MAX_SETTINGS_BYTES) else {
        return false;
    };
    let text = String::from_utf8_lossy(&bytes);
    let document = text.parse::<DocumentMut>().unwrap_or_default();
    match document.get("rule").and_then(Item::as_array_of_tables) {
        Some(rules) => rules.iter().any(|rule| rule_may_deny(rule, call)),
        None => text.contains("deny"),
    }
}

fn rule_may_deny(rule: &dyn TableLike, call: &Call) -> bool {
    // A condition is a string or a list of them. One that is absent holds for every call.
    let holds = |key, test: &dyn Fn(&str) -> bool| {
        let Some(item) = rule.get(key) else {
            return true;
        };
        match item.as_array() {
            Some(list) => list.iter().any(|it| it.as_str().is_none_or(test)),
            None => item.as_str().is_none_or(test),
        }
    };
    let may_begin_a_command = |prefix: &str| match &call.action {
        Action::Shell { command, .. } => prefix.split(' ').all(|word| command.contains(word)),
        _ => false,
    };
    holds("decision", &|decision| decision == "deny")
        && (is_mcp(call) || holds("toolName", &|name| may_name(name, call)))
        && holds("mcpName", &|_| is_mcp(call))
        && holds("commandPrefix", &may_begin_a_command)
}

/// Whether an entry such as `write_file`, `run_shell_command(rm)` or `mcp_*` may mean the call's
/// tool.
fn may_name(entry: &str, call: &Call) -> bool {
    let name = entry.split(['(', '*']).next().unwrap_or(entry);
    // `ShellTool` and its like are older names.
    call.tool.starts_with(name)
        || name.ends_with("Tool")
        || (is_mcp(call) && name.starts_with("mcp"))
}

fn is_mcp(call: &Call) -> bool {
    matches!(call.action, Action::Mcp { .. })
}

fn strings<'a>(settings: &'a Value, pointer: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let list = settings.pointer(pointer).and_then(Value::as_array);
    list.into_iter().flatten().filter_map(Value::as_str)
}

fn resolved(path: &str, start: &Path, environment: &Environment) -> PathBuf {
    let under_home = ["~/", "$HOME/", "${HOME}/"]
        .iter()
        .find_map(|prefix| path.strip_prefix(prefix));
    match environment.path("HOME").zip(under_home) {
        Some((home, rest)) => home.join(rest),
        None => start.join(path),
    }
}

/// The TOML files in a directory, or else the path itself.
fn policy_files(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else {
        return vec![path];
    };
    let files = entries.flatten().map(|entry| entry.path());
    files
        .filter(|file| file.extension().is_some_and(|it| it == "toml"))
        .collect()
}
