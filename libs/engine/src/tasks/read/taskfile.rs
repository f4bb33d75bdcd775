//! The tasks of a `Taskfile.yml`.

use super::formats::{self, all_but, entries, list, scalar, strings};
use super::words::{Words, export, fill, fits, with_arguments, with_environment};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

const NAMES: &str = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml \
    taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml";
/// The keys of a task that are followed, or that change nothing about what it runs.
const KNOWN_KEYS: &str = "aliases cmd cmds deps desc dir env generates if ignore_error interactive \
    internal label method platforms preconditions prefix prompt requires run silent sources \
    status summary vars";
/// The same for the file, and for one command.
const KNOWN_FILE_KEYS: &str = "env includes interval method output run silent tasks vars version";
const KNOWN_COMMAND_KEYS: &str = "cmd defer ignore_error msg platforms sh silent task vars";

/// All that a task runs or calls, in the order of their keys.
fn items(task: &Value) -> Vec<(&'static str, &Value)> {
    if !task.is_object() {
        return list(Some(task)).iter().map(|item| ("cmds", item)).collect();
    }
    let keys = ["if", "preconditions", "status", "deps", "cmd", "cmds"].into_iter();
    keys.flat_map(|key| list(task.get(key)).iter().map(move |item| (key, item)))
        .map(|(key, item)| (key, item.get("defer").unwrap_or(item)))
        .collect()
}

/// The name of the task that an item calls.
fn called<'v>(key: &str, item: &'v Value) -> Option<&'v str> {
    item.get("task")
        .or(Some(item).filter(|_| key == "deps"))?
        .as_str()
}

fn command(item: &Value) -> Option<&str> {
    item.get("cmd").or(item.get("sh")).unwrap_or(item).as_str()
}

pub(super) fn definitions(text: &str) -> Result<Definitions, String> {
    let config = formats::yaml(text)?;
    let mut found = Definitions::default();
    for (name, task) in entries(config.get("tasks")) {
        let mut definition = Definition {
            name: name.clone(),
            ..Definition::default()
        };
        for (key, item) in items(task) {
            match called(key, item) {
                Some(name) => definition.needs.push(name.to_owned()),
                None => definition
                    .text
                    .extend([command(item).unwrap_or_default(), "\n"]),
            }
        }
        found.tasks.push(definition);
    }
    Ok(found)
}

/// One Taskfile, as it is included.
struct Taskfile {
    file: PathBuf,
    directory: PathBuf,
    /// What stands before the names of its tasks.
    prefixes: Vec<String>,
    config: Value,
    /// The variables and the environment that its tasks start from.
    scope: Scope,
}

#[derive(Clone, Default)]
struct Scope {
    /// Each variable's text, or the source of one that cannot be worked out.
    variables: Map<String, Value>,
    environment: Vec<(String, String)>,
}

impl Scope {
    fn filled(&self, template: &str) -> (String, String) {
        fill(template, |inside| {
            match inside
                .strip_prefix('.')
                .and_then(|name| self.variables.get(name))
            {
                Some(Value::String(text)) => Ok(text.clone()),
                Some(source) => Err(source.to_string()),
                None => Err(format!("{:?}", self.variables)),
            }
        })
    }

    /// Takes in the `vars` and `env` of a file, a task or a call, and adds the steps that they take.
    fn define(&mut self, plan: &mut Plan, file: &Path, directory: &Path, table: &Value) {
        for key in ["vars", "env"] {
            for (name, value) in entries(table.get(key)) {
                let (text, mut unread) = self.filled(&scalar(value.get("sh").unwrap_or(value)));
                if value.get("sh").is_some() {
                    plan.add(file, directory, Action::Shell(text.clone()))
                        .but_for(&unread);
                }
                if !value.is_string() {
                    unread.push_str(&value.to_string());
                }
                if key == "env" {
                    plan.add(file, directory, Action::Shell(export(name, &text)))
                        .but_for(&unread);
                    self.environment.push((name.clone(), text.clone()));
                }
                let value = if unread.is_empty() {
                    text.into()
                } else {
                    [text, unread].into()
                };
                self.variables.insert(name.clone(), value);
            }
        }
    }
}

pub(super) fn plan(plan: &mut Plan, words: Words, directory: &Path) {
    let all = words.rest();
    let passed = all
        .iter()
        .position(|word| *word == "--")
        .and_then(|at| all.get(at + 1..));
    let passed = passed.unwrap_or_default();
    let mut words = words.with_values("-C -d -o -t --concurrency --dir --output --taskfile");
    let mut names = words.operands();
    names.truncate(names.len().saturating_sub(passed.len()));
    let directory = normalise(&directory.join(words.values("-d --dir").pop().unwrap_or_default()));
    let found = match words.values("-t --taskfile").pop() {
        Some(named) => find(plan, &directory.join(named)),
        None => plan.nearest(&directory, NAMES).map(|(file, _)| file),
    };
    let Some(file) = found else { return };
    let root = file.parent().unwrap_or(&file);
    let mut scope = Scope::default();
    let arguments = with_arguments("", passed);
    let given = names.iter().filter_map(|word| word.split_once('='));
    for (name, value) in given.chain([
        ("CLI_ARGS", arguments.trim()),
        ("ROOT_DIR", &root.to_string_lossy()),
    ]) {
        scope.variables.insert(name.to_owned(), value.into());
    }
    let mut files = Vec::new();
    read(plan, &mut files, &file, root, vec![String::new()], scope);
    names.retain(|word| !word.contains('='));
    for name in if names.is_empty() {
        vec!["default"]
    } else {
        names
    } {
        run(plan, &files, name, &Map::new());
    }
}

/// The Taskfile at a path, or in the directory there.
fn find(plan: &Plan, path: &Path) -> Option<PathBuf> {
    let path = normalise(path);
    let own = plan.files.text(&path).map(|_| path.clone());
    own.or_else(|| plan.first_in(&path, NAMES).map(|(file, _)| file))
}

fn read(
    plan: &mut Plan,
    files: &mut Vec<Taskfile>,
    file: &Path,
    directory: &Path,
    prefixes: Vec<String>,
    mut scope: Scope,
) {
    let text = plan.files.text(file).unwrap_or_default();
    let Ok(config) = formats::yaml(&text) else {
        return plan.add_unread(file, &*text);
    };
    let others = all_but(&config, KNOWN_FILE_KEYS);
    if !others.is_empty() {
        plan.add_unread(file, others);
    }
    let own = file.parent().unwrap_or(file);
    scope
        .variables
        .insert("TASKFILE_DIR".to_owned(), own.to_string_lossy().into());
    scope.define(plan, file, directory, &config);
    for (namespace, include) in entries(config.get("includes")) {
        let (path, unread) = scope.filled(&scalar(include.get("taskfile").unwrap_or(include)));
        let Some(inner) = find(plan, &own.join(&path)) else {
            plan.add_unread(file, path + &unread);
            continue;
        };
        let moved = strings(include.get("dir"))
            .next()
            .map(|it| own.join(scope.filled(it).0));
        let mut names: Vec<_> = [namespace.as_str()]
            .into_iter()
            .chain(strings(include.get("aliases")))
            .map(|it| format!("{it}:"))
            .collect();
        names.extend(include.get("flatten").map(|_| String::new()));
        let outer = prefixes.first().cloned().unwrap_or_default();
        let names = names.iter().map(|name| format!("{outer}{name}")).collect();
        let mut scope = scope.clone();
        scope.define(plan, file, directory, include);
        plan.visit(&inner, &format!("{outer}{namespace}:"), |plan| {
            read(
                plan,
                files,
                &inner,
                moved.as_deref().unwrap_or(directory),
                names,
                scope,
            );
        });
    }
    files.push(Taskfile {
        file: file.to_owned(),
        directory: directory.to_owned(),
        prefixes,
        config,
        scope,
    });
}

/// Adds the steps of the task with this full name, which its caller gives these variables.
fn run(plan: &mut Plan, files: &[Taskfile], name: &str, given: &Map<String, Value>) {
    let call = format!("{name} {}", formats::digest(&format!("{given:?}")));
    for taskfile in files {
        let is_called = |own: &str| {
            taskfile
                .prefixes
                .iter()
                .map(|prefix| format!("{prefix}{own}"))
                .any(|full| {
                    fits(&full, name) || fits(name, &full) || full == format!("{name}:default")
                })
        };
        for (own, task) in entries(taskfile.config.get("tasks")) {
            if is_called(own) || strings(task.get("aliases")).any(is_called) {
                plan.visit(&taskfile.file, &format!("{own} {call}"), |plan| {
                    add_steps(plan, files, taskfile, task, given);
                });
            }
        }
    }
}

fn add_steps(
    plan: &mut Plan,
    files: &[Taskfile],
    taskfile: &Taskfile,
    task: &Value,
    given: &Map<String, Value>,
) {
    let file = &taskfile.file;
    let mut scope = taskfile.scope.clone();
    scope.variables.extend(given.clone());
    let (moved, mut unread) = scope.filled(&strings(task.get("dir")).collect::<String>());
    let directory = taskfile.directory.join(moved);
    unread.push_str(&all_but(task, KNOWN_KEYS));
    scope.define(plan, file, &directory, task);
    for (key, item) in items(task) {
        let others = all_but(item, KNOWN_COMMAND_KEYS);
        if let Some(name) = called(key, item) {
            let (name, doubt) = scope.filled(name);
            let prefix = taskfile.prefixes.first().map_or("", String::as_str);
            let name = name
                .strip_prefix(':')
                .map_or_else(|| format!("{prefix}{name}"), str::to_owned);
            let action = Action::Task(with_arguments("task", &[&name]));
            plan.add(file, &directory, action)
                .but_for(&doubt)
                .but_for(&others);
            let mut inner = scope.clone();
            inner.define(plan, file, &directory, item);
            inner
                .variables
                .retain(|name, _| item.get("vars").is_some_and(|it| it.get(name).is_some()));
            run(
                plan,
                files,
                &name.replace("${UNKNOWN}", "*"),
                &inner.variables,
            );
        } else {
            let (text, doubt) = scope.filled(command(item).unwrap_or_default());
            let action = Action::Shell(with_environment(&text, &scope.environment));
            plan.add(file, &directory, action)
                .but_for(&unread)
                .but_for(&doubt)
                .but_for(&others);
        }
    }
}
