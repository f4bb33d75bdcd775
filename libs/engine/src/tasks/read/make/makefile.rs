//! Takes in a Makefile and those that it includes, as make does before it builds anything.

use super::parse::{self, Assignment, Statement};
use super::variables::{SideEffect, Text, Variables};
use crate::list::has;
use crate::programs::variables::steers_shell;
use crate::tasks::read::{Action, Plan};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Variables and targets that change how make reads the file or runs a recipe.
const STEERING: &str = ".EXTRA_PREREQS .RECIPEPREFIX .SECONDEXPANSION .SHELLFLAGS GNUMAKEFLAGS \
    MAKEFILES MAKEFLAGS SHELL VPATH";
/// The variables that make itself sets, as far as recipes start with them.
const BUILT_IN: [(&str, &str); 5] = [
    ("MAKE", "make"),
    ("RM", "rm -f"),
    ("CC", "cc"),
    ("CXX", "g++"),
    ("AR", "ar"),
];

pub(super) struct Rule {
    pub file: PathBuf,
    pub targets: Text,
    pub needs: Text,
    pub condition: String,
    /// Each line, with the condition around it.
    pub recipe: Vec<(String, String)>,
}

pub(super) struct Makefile {
    pub directory: PathBuf,
    pub variables: Variables,
    pub rules: Vec<Rule>,
    /// The assignments for certain targets, each with those targets and its file.
    pub scoped: Vec<(Text, Assignment, PathBuf)>,
    /// The variables that reach the environment of recipes, each with the file that says so.
    pub exported: BTreeMap<String, PathBuf>,
    /// The file that exports every variable, if one does.
    pub exports_all: Option<PathBuf>,
    /// The files that were read or asked for, which make would first bring up to date.
    pub files: Vec<PathBuf>,
    /// The source of all that may define further rules.
    pub generated: String,
    include_directories: Vec<PathBuf>,
    conditions: Vec<String>,
}

impl Makefile {
    pub(super) fn new(directory: &Path, include_directories: &[&str]) -> Self {
        let mut variables = Variables::default();
        variables.set("CURDIR", &directory.to_string_lossy(), "");
        for (name, value) in BUILT_IN {
            variables.set(name, value, "");
        }
        let searched = [""].iter().chain(include_directories);
        Self {
            directory: directory.to_owned(),
            variables,
            rules: Vec::new(),
            scoped: Vec::new(),
            exported: BTreeMap::new(),
            exports_all: None,
            files: Vec::new(),
            generated: String::new(),
            include_directories: searched.map(|it| directory.join(it)).collect(),
            conditions: Vec::new(),
        }
    }

    pub(super) fn read(&mut self, plan: &mut Plan, file: &Path) {
        self.files.push(file.to_owned());
        let Some(text) = plan.files.text(file) else {
            return;
        };
        // A file may be included again, to the effect of its assignments.
        plan.visit(file, &self.files.len().to_string(), |plan| {
            for statement in parse::statements(&text) {
                self.take(plan, file, statement);
                self.add_side_effects(plan, file, &self.conditions.concat());
            }
            if text.contains(".RECIPEPREFIX") || text.contains(".SECONDEXPANSION") {
                self.generated.push_str(&text);
                plan.add_unread(file, &*text);
            }
        });
    }

    fn take(&mut self, plan: &mut Plan, file: &Path, statement: Statement) {
        let condition = self.conditions.concat();
        match statement {
            Statement::Assign(assignment) => self.assign(plan, file, &assignment, &condition),
            Statement::AssignFor(targets, assignment) => {
                let targets = self.variables.expand(&targets);
                self.scoped.push((targets, assignment, file.to_owned()));
            }
            Statement::Rule { targets, needs } => {
                let targets = self.variables.expand(&targets);
                if targets.text.contains(".EXPORT_ALL_VARIABLES") {
                    self.exports_all = Some(file.to_owned());
                }
                self.rules.push(Rule {
                    file: file.to_owned(),
                    targets,
                    needs: self.variables.expand(&needs),
                    condition,
                    recipe: Vec::new(),
                });
            }
            // Under a condition, a line may belong to the rule of another branch.
            Statement::Recipe(line) => {
                for rule in self.rules.iter_mut().rev() {
                    rule.recipe.push((line.clone(), condition.clone()));
                    if condition.starts_with(&rule.condition) {
                        break;
                    }
                }
            }
            Statement::Include(names) => self.include(plan, file, &names),
            Statement::Export(names) if names.trim().is_empty() => {
                self.exports_all = Some(file.to_owned());
            }
            Statement::Export(names) => {
                let names = self.variables.expand(&names).text;
                let names = names.split_whitespace();
                self.exported
                    .extend(names.map(|name| (name.to_owned(), file.to_owned())));
            }
            Statement::If(test) => {
                let test = self.test(&test);
                self.conditions.push(test);
            }
            Statement::Else(test) => {
                let test = self.test(&test);
                if let Some(open) = self.conditions.last_mut() {
                    open.push_str(&test);
                }
            }
            Statement::EndIf => _ = self.conditions.pop(),
            Statement::Other(line) => {
                let source = self.variables.expand(&line).source();
                if !source.trim().is_empty() {
                    self.variables.side_effects.push(SideEffect::Unread(source));
                }
            }
        }
    }

    /// A condition, with the values that it looks at.
    fn test(&mut self, test: &str) -> String {
        let named = test
            .split_whitespace()
            .last()
            .filter(|_| test.contains("def "));
        let value = named.map(|name| self.variables.value_of(name).source());
        self.variables.expand(test).source() + &value.unwrap_or_default() + "\n"
    }

    pub(super) fn assign(
        &mut self,
        plan: &mut Plan,
        file: &Path,
        assignment: &Assignment,
        condition: &str,
    ) {
        let name = self.variables.assign(assignment, condition);
        if has(STEERING, &name) {
            let value = self.variables.value_of(&name).source();
            let is_harmless = |word: &str| {
                has(
                    "/bin/bash /bin/sh /usr/bin/bash /usr/bin/env bash sh -c -e -ec -eu -o -euo \
                    pipefail --no-builtin-rules --no-print-directory --silent \
                    --warn-undefined-variables",
                    word,
                )
            };
            if !value.split_whitespace().all(is_harmless) {
                self.generated.push_str(&value);
                plan.add_unread(file, format!("{name}={value}"));
            }
        } else if assignment.is_exported || steers_shell(&name) {
            // A variable that came from the environment goes back into it.
            self.exported.insert(name, file.to_owned());
        }
    }

    fn include(&mut self, plan: &mut Plan, file: &Path, names: &str) {
        let globbed = names
            .trim()
            .strip_prefix("$(wildcard ")
            .and_then(|it| it.strip_suffix(')'));
        let names = self.variables.expand(globbed.unwrap_or(names));
        if !names.unread.is_empty() {
            plan.add_unread(file, names.source());
        }
        for name in names.text.split_whitespace() {
            // What is unknown at the start of a path is usually the project's root.
            let (places, name) = match name.rsplit_once('}').filter(|_| name.contains("${")) {
                Some((_, "")) => continue,
                Some((_, tail)) => {
                    let above = plan.upwards(file.parent().unwrap_or(file)).into_iter();
                    (
                        above.map(Path::to_owned).collect(),
                        tail.trim_start_matches('/'),
                    )
                }
                None => (self.include_directories.clone(), name),
            };
            for place in places {
                for included in plan.matching(&place, name) {
                    // A secret is not opened, so all that shows is whether it is included.
                    if plan.files.text(&included).is_none() && included.is_file() {
                        plan.add_unread(file, format!("include {name}"));
                    }
                    self.read(plan, &included);
                }
            }
        }
    }

    /// Adds a step for each thing that the expansions so far would do.
    pub(super) fn add_side_effects(&mut self, plan: &mut Plan, file: &Path, condition: &str) {
        for effect in std::mem::take(&mut self.variables.side_effects) {
            match effect {
                SideEffect::Shell(Text { text, unread }) => {
                    plan.add(file, &self.directory, Action::Shell(text))
                        .when(condition)
                        .but_for(&unread);
                }
                SideEffect::Unread(source) => {
                    self.generated.push_str(&source);
                    plan.add(file, &self.directory, Action::Unread(source))
                        .when(condition);
                }
            }
        }
    }
}
