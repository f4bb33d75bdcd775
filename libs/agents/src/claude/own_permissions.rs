//! Reads the user's own allow rules and added directories from Claude Code's settings.

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::Checkout;
use serde_json::Value;

use super::config_change::read;
use super::places::{self, PROJECT_VARIABLE, SETTINGS_FILE};
use super::settings::fatal_fault;
use crate::OwnPermissions;

/// Where a settings file lists the allow rules that `compile` put there.
const OUR_RULES: &str = "/frontierScout/added/~1permissions~1allow";

/// The settings files, from the weakest level to the strongest.
pub(super) fn files(environment: &Environment, checkout: &Checkout) -> Vec<PathBuf> {
    let project = environment.path(PROJECT_VARIABLE).unwrap_or(&checkout.root);
    let mut files: Vec<PathBuf> = places::user_settings(environment).into_iter().collect();
    files.push(project.join(SETTINGS_FILE));
    files.extend(places::local_settings(checkout));
    files.extend(places::managed_settings());
    files
}

pub(super) fn of(environment: &Environment, checkout: &Checkout) -> OwnPermissions {
    let places = Places {
        project: environment.path(PROJECT_VARIABLE).unwrap_or(&checkout.root),
        home: environment.path("HOME"),
    };
    let levels: Vec<Value> = files(environment, checkout)
        .iter()
        .filter_map(|file| read(file))
        .filter(|settings| fatal_fault(settings).is_none())
        .collect();

    let mut permissions = OwnPermissions::default();
    for settings in &levels {
        let ours: Vec<_> = strings(settings, OUR_RULES).collect();
        for rule in strings(settings, "/permissions/allow").filter(|rule| !ours.contains(rule)) {
            add_rule(&mut permissions, rule, &places);
        }
        for directory in strings(settings, "/permissions/additionalDirectories") {
            permissions.readable.extend(places.directory(directory));
        }
    }
    let is_on = |key| {
        levels
            .iter()
            .rev()
            .find_map(|settings| settings.pointer(key)?.as_bool())
            == Some(true)
    };
    if is_on("/sandbox/enabled") && is_on("/sandbox/autoAllowBashIfSandboxed") {
        permissions.commands.push("*".to_owned());
    }
    permissions
}

fn add_rule(permissions: &mut OwnPermissions, rule: &str, places: &Places) {
    let call = rule.strip_suffix(')').and_then(|rule| rule.split_once('('));
    match call {
        Some(("Bash", pattern)) => {
            match pattern.strip_suffix(":*").or(pattern.strip_suffix(" *")) {
                Some(prefix) => permissions
                    .commands
                    .extend([prefix.to_owned(), format!("{prefix} *")]),
                None => permissions.commands.push(pattern.to_owned()),
            }
        }
        Some(("Read", pattern)) => permissions.readable.extend(places.rule_path(pattern)),
        Some(_) => {}
        None if rule == "Bash" => permissions.commands.push("*".to_owned()),
        None if rule == "Read" => permissions.readable.push("/".into()),
        None => match rule.strip_prefix("mcp__") {
            _ if has_wildcard_before_the_tool(rule) => {}
            Some(server) if !server.contains("__") => permissions.tools.push(format!("{rule}__*")),
            _ => permissions.tools.push(rule.to_owned()),
        },
    }
}

/// Claude Code takes `*` only among the tools of one named server.
fn has_wildcard_before_the_tool(rule: &str) -> bool {
    let server_and_tool = rule
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"));
    server_and_tool
        .map_or(rule, |(server, _)| server)
        .contains('*')
}

/// What the paths in settings are relative to.
struct Places<'a> {
    project: &'a Path,
    home: Option<&'a Path>,
}

impl Places<'_> {
    fn directory(&self, spelt: &str) -> Option<PathBuf> {
        Some(match Path::new(spelt).strip_prefix("~") {
            Ok(rest) => self.home?.join(rest),
            Err(_) => self.project.join(spelt),
        })
    }

    /// In a rule, an absolute path begins with two slashes, and one slash means the project.
    fn rule_path(&self, pattern: &str) -> Option<PathBuf> {
        let pattern = pattern.strip_suffix("/**").unwrap_or(pattern);
        self.directory(pattern.strip_prefix('/').unwrap_or(pattern))
    }
}

/// The strings in the list at this place in some settings.
pub(super) fn strings<'a>(settings: &'a Value, pointer: &str) -> impl Iterator<Item = &'a str> {
    let list = settings.pointer(pointer).and_then(Value::as_array);
    list.into_iter().flatten().filter_map(Value::as_str)
}
