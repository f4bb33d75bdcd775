//! The recipes of a justfile. `parse` finds its items, `values` works out their expressions, and
//! `recipes` turns a call into steps.

mod parse;
mod recipes;
mod values;

use super::words::{Words, export};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use crate::list::has;
use parse::{Item, literal};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use values::{Scope, Value};

const NAMES: &str = "justfile Justfile JUSTFILE .justfile";
/// Settings that are followed, or that change nothing about what a recipe runs.
const KNOWN_SETTINGS: &str = "allow-duplicate-recipes export ignore-comments quiet unstable \
    windows-powershell windows-shell working-directory";

pub(super) fn definitions(text: &str) -> Definitions {
    let mut found = Definitions::default();
    for item in parse::items(text) {
        match item {
            Item::Recipe(recipe) => found.tasks.push(Definition {
                needs: recipe
                    .needs
                    .iter()
                    .filter_map(|need| need.first().cloned())
                    .collect(),
                text: recipe.lines.join("\n"),
                name: recipe.name,
            }),
            Item::Variable { name, value, .. } => found.variables.push(Definition {
                name,
                needs: Vec::new(),
                text: value.join(" "),
            }),
            _ => {}
        }
    }
    found
}

/// A justfile or one of its modules, with all that it imports.
struct Justfile {
    /// Where its recipes run.
    directory: PathBuf,
    /// Where `just` was started.
    start: PathBuf,
    items: Vec<(PathBuf, Item)>,
    scope: Scope,
    environment: Vec<(String, String)>,
    exports_all: bool,
    /// The settings that are not followed, such as another shell.
    unread: String,
}

pub(super) fn plan(plan: &mut Plan, words: Words, start: &Path) {
    let mut words = words.with_values("-d -f --justfile --working-directory");
    let mut scope = Scope::default();
    let mut first = words.operand();
    while let Some((name, value)) = first.and_then(|word| word.split_once('=')) {
        scope.values.insert(name.to_owned(), Ok(value.to_owned()));
        first = words.operand();
    }
    if words.has("-l -s --dump --list --show --summary") {
        return;
    }
    // `just docs/build` runs the `build` of the justfile in `docs`.
    let (place, name) = first.map_or(("", ""), |it| it.rsplit_once('/').unwrap_or(("", it)));
    let found = match words.values("-f --justfile").pop() {
        Some(named) => Some(normalise(&start.join(named))),
        None => plan
            .nearest(&normalise(&start.join(place)), NAMES)
            .map(|it| it.0),
    };
    let Some(file) = found else { return };
    let moved = words
        .values("-d --working-directory")
        .pop()
        .map(|it| start.join(it));
    let justfile = Justfile::read(plan, &file, moved, start, scope);
    let all = [name]
        .into_iter()
        .chain(words.rest())
        .map(|word| Ok(word.to_owned()));
    let mut all: Vec<Value> = all.rev().collect();
    while let Some(Ok(name)) = all.pop() {
        justfile.run(plan, &name, &mut all);
    }
}

impl Justfile {
    fn read(
        plan: &mut Plan,
        file: &Path,
        moved: Option<PathBuf>,
        start: &Path,
        scope: Scope,
    ) -> Self {
        let root = file.parent().unwrap_or(file);
        let mut justfile = Self {
            directory: moved.unwrap_or_else(|| root.to_owned()),
            start: start.to_owned(),
            items: Vec::new(),
            scope,
            environment: Vec::new(),
            exports_all: false,
            unread: String::new(),
        };
        let mut pending = vec![file.to_owned()];
        while let Some(file) = pending.pop() {
            if justfile.items.iter().any(|(read, _)| *read == file) {
                continue;
            }
            for item in parse::items(&plan.files.text(&file).unwrap_or_default()) {
                match &item {
                    Item::Import(path) => pending.push(normalise(&file.with_file_name(path))),
                    Item::Other(tokens) => justfile.take_setting(plan, &file, tokens),
                    _ => {}
                }
                justfile.items.push((file.clone(), item));
            }
        }
        justfile.define_variables(plan, root);
        justfile
    }

    fn take_setting(&mut self, plan: &mut Plan, file: &Path, tokens: &[String]) {
        match tokens {
            [set, name, rest @ ..] if set == "set" && has(KNOWN_SETTINGS, name) => {
                self.exports_all |= name == "export";
                if name == "working-directory" {
                    self.directory
                        .push(rest.last().and_then(|it| literal(it)).unwrap_or_default());
                }
            }
            _ => {
                let source = tokens.join(" ");
                let is_usual_shell = ["\"bash\"", "'bash'", "\"sh\"", "'sh'"]
                    .iter()
                    .any(|it| source.contains(it));
                if source.starts_with("set shell") && !is_usual_shell {
                    self.unread.push_str(&source);
                }
                plan.add_unread(file, source);
            }
        }
    }

    fn define_variables(&mut self, plan: &mut Plan, root: &Path) {
        let variables = self.items.iter().filter_map(|(file, item)| match item {
            Item::Variable {
                name,
                value,
                is_exported,
            } => Some((file, name.as_str(), value.as_slice(), *is_exported)),
            _ => None,
        });
        let all: BTreeMap<_, _> = variables
            .clone()
            .map(|(_, name, value, _)| (name, value))
            .collect();
        for (file, name, _, is_exported) in variables {
            self.scope.define(name, &all, root, 0);
            add_commands(plan, &mut self.scope, file, &self.directory);
            if is_exported || self.exports_all {
                let exported = add_export(plan, &self.scope, name, file, &self.directory);
                self.environment.push(exported);
            }
        }
    }
}

/// Adds a step for each command that the expressions so far would run.
fn add_commands(plan: &mut Plan, scope: &mut Scope, file: &Path, directory: &Path) {
    for command in scope.commands.drain(..) {
        plan.add(
            file,
            directory,
            command.map_or_else(Action::Unread, Action::Shell),
        );
    }
}

/// Adds the step that exports a variable, and returns its name and text.
fn add_export(
    plan: &mut Plan,
    scope: &Scope,
    name: &str,
    file: &Path,
    directory: &Path,
) -> (String, String) {
    let (text, unread) = match scope.values.get(name) {
        Some(Ok(text)) => (text.as_str(), ""),
        Some(Err(source)) => ("…", source.as_str()),
        None => ("", ""),
    };
    plan.add(file, directory, Action::Shell(export(name, text)))
        .but_for(unread);
    (name.to_owned(), text.to_owned())
}
