//! The scripts of `composer.json`.

use super::formats::{self, entries, strings};
use super::words::{Words, with_arguments};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use crate::list::has;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The subcommands that install what the manifest names.
pub(crate) const INSTALLS: &str = "i install r reinstall remove require u update upgrade";

/// One line of a script.
enum Line<'t> {
    Shell(String),
    /// `@name`, with further words.
    Script(&'t str, &'t str),
    /// A method of a PHP class.
    Callback,
}

fn line(text: &str) -> Line<'_> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    match first.strip_prefix('@') {
        Some("putenv") => Line::Shell(format!("export {rest}")),
        Some(program @ ("composer" | "php")) => Line::Shell(format!("{program} {rest}")),
        Some(name) => Line::Script(name, rest),
        None if rest.is_empty() && first.contains("::") => Line::Callback,
        None => Line::Shell(text.to_owned()),
    }
}

pub(super) fn definitions(text: &str) -> Result<Definitions, String> {
    let json = formats::json(text)?;
    let mut found = Definitions::default();
    for (name, lines) in entries(json.get("scripts")) {
        let mut task = Definition {
            name: name.clone(),
            ..Definition::default()
        };
        for text in strings(Some(lines)) {
            match line(text) {
                Line::Shell(command) => task.text.extend([&command, "\n"]),
                Line::Script(name, _) => task.needs.push(name.to_owned()),
                Line::Callback => task.text.extend([text, "\n"]),
            }
        }
        found.tasks.push(task);
    }
    Ok(found)
}

/// The subcommand, the directory of the manifest, and the words after the subcommand.
pub(crate) fn call<'w>(words: Words<'w>, directory: &Path) -> (&'w str, PathBuf, Words<'w>) {
    let mut words = words.with_values("-d --timeout --working-dir");
    let subcommand = words.operand().unwrap_or_default();
    let mut all = words.clone();
    all.operands();
    let moved = all.values("-d --working-dir").pop().unwrap_or_default();
    (subcommand, normalise(&directory.join(moved)), words)
}

pub(super) fn plan(plan: &mut Plan, words: Words, directory: &Path) {
    let (mut name, directory, mut words) = call(words, directory);
    let Some((file, text)) = plan.first_in(&directory, "composer.json") else {
        return;
    };
    let Ok(json) = formats::json(&text) else {
        return plan.add_unread(&file, &*text);
    };
    let installs = has(INSTALLS, name) || has("dump-autoload dumpautoload", name);
    if has("run run-script", name) {
        name = words.operand().unwrap_or_default();
    }
    for (script, _) in entries(json.get("scripts")) {
        let is_hook = script.starts_with("pre-") || script.starts_with("post-");
        let is_alias = || {
            strings(json.get("scripts-aliases").and_then(|it| it.get(script))).any(|it| it == name)
        };
        if script == name || is_alias() {
            run(
                plan,
                &file,
                &json,
                script,
                &with_arguments("", &words.rest()),
            );
        } else if (installs && is_hook) || has("command init pre-command-run", script) {
            run(plan, &file, &json, script, "");
        }
    }
    if let Some(plugins) = json.pointer("/config/allow-plugins").filter(|_| installs) {
        plan.add_unread(&file, plugins.to_string());
    }
}

fn run(plan: &mut Plan, file: &Path, json: &Value, name: &str, arguments: &str) {
    let directory = file.parent().unwrap_or(file);
    plan.visit(file, &format!("{name}{arguments}"), |plan| {
        for text in strings(json.get("scripts").and_then(|it| it.get(name))) {
            match line(text) {
                Line::Shell(command) => {
                    _ = plan.add(file, directory, Action::Shell(command + arguments))
                }
                Line::Callback => plan.add_unread(file, text),
                Line::Script(name, own) => {
                    plan.add(
                        file,
                        directory,
                        Action::Task(with_arguments("composer", &[name])),
                    );
                    run(
                        plan,
                        file,
                        json,
                        name,
                        format!(" {own}{arguments}").trim_end(),
                    );
                }
            }
        }
    });
}
