//! The recipes of a justfile. `parse` finds its items, and `values` works out their expressions.

mod parse;
mod values;

use super::words::{Words, export, with_arguments, with_environment};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use crate::list::has;
use parse::{Item, Recipe, literal};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use values::{Scope, Value};

const NAMES: &str = "justfile Justfile JUSTFILE .justfile";
/// Attributes and settings that are followed, or that change nothing about what a recipe runs.
const KNOWN_ATTRIBUTES: &str = "confirm default doc group linux macos no-cd no-exit-message \
    no-quiet parallel private unix windows working-directory";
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

    /// Adds the steps of a recipe, which takes its arguments off the end of `words`. The empty name
    /// is the default recipe's.
    fn run(&self, plan: &mut Plan, name: &str, words: &mut Vec<Value>) {
        let (name, inner) = name.split_once("::").unwrap_or((name, ""));
        let (mut is_first, mut left) = (true, words.len());
        for (file, item) in &self.items {
            // A name may have a recipe for each system, and each takes the same words.
            let mut own_words = words.clone();
            match item {
                Item::Alias { name: own, target } if own == name => {
                    plan.visit(file, own, |plan| self.run(plan, target, &mut own_words));
                }
                Item::Module { name: own, path } if own == name => {
                    let inner = Some(inner.to_owned()).filter(|it| !it.is_empty());
                    let inner = inner.or_else(|| own_words.pop()?.ok()).unwrap_or_default();
                    let usual = format!(
                        "{own}.just {own}/mod.just {own}/justfile {own}/Justfile {own}/.justfile"
                    );
                    let places = path
                        .as_ref()
                        .map_or(usual, |it| format!("{it} {it}/mod.just {it}/justfile"));
                    if let Some((file, _)) = plan.first_in(file.parent().unwrap_or(file), &places) {
                        plan.visit(&file, &format!("::{inner}{own_words:?}"), |plan| {
                            let module =
                                Self::read(plan, &file, None, &self.start, Scope::default());
                            module.run(plan, &inner, &mut own_words);
                        });
                    }
                }
                Item::Recipe(recipe) => {
                    let is_default =
                        std::mem::take(&mut is_first) || recipe.attribute("default").is_some();
                    if recipe.name == name || (name.is_empty() && is_default) {
                        self.add_steps(plan, file, recipe, &mut own_words);
                    }
                }
                _ => {}
            }
            left = left.min(own_words.len());
        }
        words.truncate(left);
    }

    fn add_steps(&self, plan: &mut Plan, file: &Path, recipe: &Recipe, words: &mut Vec<Value>) {
        let root = file.parent().unwrap_or(file);
        let (mut scope, mut environment) = (self.scope.clone(), self.environment.clone());
        let mut call = format!("{} {:?}", recipe.name, recipe.attributes);
        for parameter in &recipe.parameters {
            let kept = if parameter.is_variadic {
                0
            } else {
                words.len().saturating_sub(1)
            };
            let given: Result<Vec<_>, _> = words.drain(kept..).rev().collect();
            let value = match given {
                Ok(given) if given.is_empty() => scope.evaluate(&parameter.default, root),
                given => given.map(|given| given.join(" ")),
            };
            call.push_str(&format!(" {value:?}"));
            scope.values.insert(parameter.name.clone(), value);
            if parameter.is_exported || self.exports_all {
                environment.push(add_export(
                    plan,
                    &scope,
                    &parameter.name,
                    file,
                    &self.directory,
                ));
            }
        }
        let moved = recipe
            .attribute("working-directory")
            .and_then(|it| it.iter().find_map(|it| literal(it)));
        let directory = match recipe.attribute("no-cd") {
            Some(_) => self.start.clone(),
            None => self.directory.join(moved.unwrap_or_default()),
        };
        let is_known = |token: &&String| {
            !token.starts_with(char::is_alphabetic) || has(KNOWN_ATTRIBUTES, token)
        };
        let attributes = recipe
            .attributes
            .iter()
            .filter(|it| !it.iter().all(|token| is_known(&token)));
        let unread = self.unread.clone() + &attributes.map(|it| it.concat()).collect::<String>();
        plan.visit(file, &format!("{call}{}", recipe.lines.concat()), |plan| {
            for (name, tokens) in recipe.needs.iter().filter_map(|need| need.split_first()) {
                plan.add(
                    file,
                    &directory,
                    Action::Task(with_arguments("just", &[name])),
                );
                let mut arguments: Vec<_> = tokens
                    .chunks(1)
                    .rev()
                    .map(|it| scope.evaluate(it, root))
                    .collect();
                if tokens.iter().any(|token| has("( + /", token)) {
                    arguments.fill(
                        scope
                            .evaluate(tokens, root)
                            .and(Err(format!("{tokens:?}{:?}", scope.values))),
                    );
                }
                self.run(plan, name, &mut arguments);
            }
            for line in recipe.commands() {
                let (text, doubt) = scope.filled(&line, root);
                let action = match text.starts_with("#!") {
                    true => Action::Script(text),
                    false => Action::Shell(with_environment(&text, &environment)),
                };
                plan.add(file, &directory, action)
                    .but_for(&unread)
                    .but_for(&doubt);
            }
            add_commands(plan, &mut scope, file, &directory);
        });
    }
}

impl Recipe {
    fn attribute(&self, name: &str) -> Option<&Vec<String>> {
        self.attributes
            .iter()
            .find(|tokens| tokens.iter().any(|token| token == name))
    }

    /// The text of each shell or script that it starts.
    fn commands(&self) -> Vec<String> {
        let text = self.lines.join("\n");
        if text.starts_with("#!") {
            return vec![text];
        }
        let mut commands = Vec::<String>::new();
        for line in self.lines.iter().filter(|line| !line.trim().is_empty()) {
            match commands.last_mut().filter(|last| last.ends_with('\\')) {
                Some(last) => {
                    *last = last.strip_suffix('\\').unwrap_or(last).to_owned() + line.trim_start()
                }
                None => commands.push(line.trim_start_matches(['@', '-']).to_owned()),
            }
        }
        commands.retain(|command| !command.starts_with('#'));
        commands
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
