//! The tasks of mise: those in its TOML files, and scripts in its task directories.

use super::formats::{self, all_but, entries, list, scalar, strings};
use super::words::{Words, export, fill, fits, with_arguments, with_environment};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use crate::list::has;
use serde_json::Value;
use std::path::{Path, PathBuf};

const CONFIGS: &str = "mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml \
    .mise/config.toml .config/mise.toml .config/mise/config.toml";
const TASK_DIRECTORIES: &str = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks";
/// The keys of a task that are followed, or that change nothing about what it runs.
const KNOWN_KEYS: &str = "alias depends depends_post description dir env file hide outputs quiet \
    raw run silent sources wait_for";

/// The name of the mise task that the file at this path defines, from the project's root.
pub fn mise_task_at(path: &str) -> Option<String> {
    let mut directories = TASK_DIRECTORIES.split(' ');
    let file = directories.find_map(|it| path.strip_prefix(it)?.strip_prefix('/'))?;
    let name = file.trim_end_matches("/_default");
    Some(name.trim_end_matches(".sh").replace('/', ":"))
}

/// A task, with the file that defines it and the directory of its project.
struct Task {
    name: String,
    table: Value,
    file: PathBuf,
    root: PathBuf,
}

/// The commands in a task's table.
fn commands(task: &Value) -> Vec<&str> {
    strings(task.get("run").or(Some(task))).collect()
}

/// The tasks that a task starts, each perhaps with arguments.
fn needs(task: &Value) -> Vec<String> {
    let mut needs = Vec::new();
    for key in ["depends", "depends_post", "run"] {
        for item in list(task.get(key))
            .iter()
            .filter(|it| key != "run" || it.is_object())
        {
            let named = item.get("task").or(item.get("tasks")).unwrap_or(item);
            let arguments: Vec<_> = strings(item.get("args")).collect();
            needs.extend(strings(Some(named)).map(|name| with_arguments(name, &arguments)));
        }
    }
    needs
}

pub(super) fn definitions(text: &str) -> Result<Definitions, String> {
    let config = formats::toml(text)?;
    let tasks = entries(config.get("tasks")).map(|(name, task)| Definition {
        name: name.clone(),
        needs: needs(task),
        text: [commands(task), strings(task.get("file")).collect()]
            .concat()
            .join("\n"),
    });
    Ok(Definitions {
        tasks: tasks.collect(),
        variables: Vec::new(),
    })
}

/// All that the configuration around a directory defines.
#[derive(Default)]
struct Project {
    tasks: Vec<Task>,
    variables: serde_json::Map<String, Value>,
    environment: Vec<(String, String)>,
}

pub(super) fn plan(plan: &mut Plan, words: Words, directory: &Path) {
    let mut words = words.with_values("-C -E -j -o --cd --env --jobs --output");
    let mut name = words.operand().unwrap_or_default();
    while has("r run tasks", name) {
        name = words.operand().unwrap_or("default");
    }
    if has("current exec ls which x", name) {
        return;
    }
    let moved = words.values("-C --cd").pop().unwrap_or_default();
    let mut project = Project::default();
    for root in plan
        .upwards(&normalise(&directory.join(moved)))
        .into_iter()
        .rev()
    {
        project.read(plan, root);
    }
    let all = [vec![name], words.rest()].concat();
    for call in all.split(|word| *word == ":::") {
        if let Some((name, arguments)) = call.split_first() {
            project.run(plan, name, arguments);
        }
    }
}

impl Project {
    fn read(&mut self, plan: &mut Plan, root: &Path) {
        let mut places: Vec<_> = TASK_DIRECTORIES.split(' ').map(str::to_owned).collect();
        for name in CONFIGS.rsplit(' ') {
            let Some((file, text)) = plan.first_in(root, name) else {
                continue;
            };
            let Ok(config) = formats::toml(&text) else {
                plan.add_unread(&file, &*text);
                continue;
            };
            let others = all_but(&config, "env min_version tasks tools vars");
            if !others.is_empty() {
                plan.add_unread(&file, others);
            }
            let variables = entries(config.get("vars"));
            self.variables
                .extend(variables.map(|(name, value)| (name.clone(), value.clone())));
            let environment = self.exports(plan, &file, root, config.get("env"));
            self.environment.extend(environment);
            self.add(config.get("tasks"), &file, root);
            places.extend(strings(config.pointer("/task_config/includes")).map(str::to_owned));
        }
        for place in places {
            let listed = plan
                .first_in(root, &place)
                .filter(|_| place.ends_with(".toml"));
            if let Some((file, text)) = listed {
                self.add(formats::toml(&text).ok().as_ref(), &file, root);
            }
            self.read_scripts(plan, root, &normalise(&root.join(place)));
        }
    }

    fn add(&mut self, tasks: Option<&Value>, file: &Path, root: &Path) {
        self.tasks.extend(entries(tasks).map(|(name, table)| Task {
            name: name.clone(),
            table: table.clone(),
            file: file.to_owned(),
            root: root.to_owned(),
        }));
    }

    /// A script's `#MISE` comments hold the keys that a table would.
    fn read_scripts(&mut self, plan: &mut Plan, root: &Path, directory: &Path) {
        for file in plan.matching(directory, "**").into_iter().skip(1) {
            let Some(text) = plan.files.text(&file) else {
                continue;
            };
            let keys = text.lines().filter_map(|line| {
                let comment = line.trim_start_matches(['#', '/', ' ']);
                comment
                    .strip_prefix("MISE ")
                    .or(comment.strip_prefix("[MISE] "))
            });
            let keys = keys.filter_map(|line| formats::toml(line).ok());
            let mut table = serde_json::Map::new();
            keys.for_each(|it| table.extend(it.as_object().cloned().unwrap_or_default()));
            table.insert("file".to_owned(), file.to_string_lossy().into());
            let name = file
                .strip_prefix(directory)
                .unwrap_or(&file)
                .with_extension("");
            let name = name.to_string_lossy().replace(['/', '\\'], ":");
            self.tasks.push(Task {
                name: name.trim_end_matches(":_default").to_owned(),
                table: table.into(),
                file,
                root: root.to_owned(),
            });
        }
    }

    /// The text of a template, and the source of what could not be filled in.
    fn filled(&self, template: &str, root: &Path) -> (String, String) {
        let (text, mut unread) = fill(template, |name| {
            let variable = name
                .strip_prefix("vars.")
                .and_then(|it| self.variables.get(it));
            match variable.map(scalar).filter(|value| !value.contains('{')) {
                _ if name == "config_root" => Ok(root.to_string_lossy().into_owned()),
                Some(value) => Ok(value),
                None => Err(format!("{:?}{:?}", self.variables, self.environment)),
            }
        });
        if text.contains("{%") {
            unread.push_str(&format!("{:?}", self.variables));
        }
        (text, unread)
    }

    /// Adds a step for each variable of an `env` table, and returns the variables.
    fn exports(
        &self,
        plan: &mut Plan,
        file: &Path,
        root: &Path,
        table: Option<&Value>,
    ) -> Vec<(String, String)> {
        let mut environment = Vec::new();
        for (name, value) in list(table).iter().flat_map(|it| entries(Some(it))) {
            if value.is_object() || value.is_array() {
                plan.add_unread(file, format!("{name}: {value}"));
                continue;
            }
            let (value, unread) = self.filled(&scalar(value), root);
            plan.add(file, root, Action::Shell(export(name, &value)))
                .but_for(&unread);
            environment.push((name.clone(), value));
        }
        environment
    }

    fn run(&self, plan: &mut Plan, name: &str, arguments: &[&str]) {
        let is_called = |task: &&Task| {
            fits(name, &task.name) || strings(task.table.get("alias")).any(|alias| alias == name)
        };
        for task in self.tasks.iter().filter(is_called) {
            let call = with_arguments(&task.name, arguments);
            plan.visit(&task.file, &call, |plan| {
                self.add_steps(plan, task, arguments)
            });
        }
    }

    fn add_steps(&self, plan: &mut Plan, task: &Task, arguments: &[&str]) {
        let Task {
            table, file, root, ..
        } = task;
        for need in needs(table) {
            let mut parts = need.split_whitespace();
            let name = parts.next().unwrap_or_default();
            plan.add(
                file,
                root,
                Action::Task(with_arguments("mise run", &[name])),
            );
            self.run(plan, name, &parts.collect::<Vec<_>>());
        }
        let own = self.exports(plan, file, root, table.get("env"));
        let environment = [self.environment.clone(), own].concat();
        let (directory, mut unread) =
            self.filled(&strings(table.get("dir")).collect::<String>(), root);
        unread.push_str(&all_but(table, KNOWN_KEYS));
        let scripts = strings(table.get("file")).map(|script| root.join(script));
        let scripts = scripts.map(|script| super::words::quoted(&script.to_string_lossy()));
        let mut all: Vec<_> = commands(table)
            .into_iter()
            .map(str::to_owned)
            .chain(scripts)
            .collect();
        if let Some(last) = all.last_mut().filter(|last| !last.starts_with("#!")) {
            *last = with_arguments(last.trim_end(), arguments);
        }
        for command in all {
            let (text, own_unread) = self.filled(&command, root);
            let action = if text.starts_with("#!") {
                Action::Script(text)
            } else {
                Action::Shell(with_environment(&text, &environment))
            };
            plan.add(file, &root.join(&directory), action)
                .but_for(&unread)
                .but_for(&own_unread);
        }
    }
}
