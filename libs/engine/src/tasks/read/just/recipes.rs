//! Adds the steps of a recipe, and of those that it depends on.

use super::parse::{Item, Recipe, literal};
use super::values::{Scope, Value};
use super::{Justfile, add_commands, add_export};
use crate::list::has;
use crate::tasks::read::words::{with_arguments, with_environment};
use crate::tasks::read::{Action, Plan};
use std::path::Path;

/// Attributes that are followed, or that change nothing about what a recipe runs.
const KNOWN_ATTRIBUTES: &str = "confirm default doc group linux macos no-cd no-exit-message \
    no-quiet parallel private unix windows working-directory";

impl Justfile {
    /// Adds the steps of a recipe, which takes its arguments off the end of `words`. The empty name
    /// is the default recipe's.
    pub(super) fn run(&self, plan: &mut Plan, name: &str, words: &mut Vec<Value>) {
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
