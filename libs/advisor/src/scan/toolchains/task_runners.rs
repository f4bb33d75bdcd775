//! The tasks of Make, just, mise and Task. What a task depends on joins its recipe as a call.

use toml::{Table, Value};

use super::{Commands, Manifest};
use crate::scan::tasks::Runner;

const MISE: [&str; 1] = ["mise run"];
const MISE_TASK_DIRECTORIES: [&str; 4] =
    ["mise-tasks/", ".mise-tasks/", "mise/tasks/", ".mise/tasks/"];

pub(super) fn make(manifest: &Manifest, commands: &mut Commands) {
    let text = joined_lines(&manifest.text());
    for (header, body) in blocks(&text) {
        if let Some((name, value)) = assignment(header) {
            commands.task(manifest, Runner::Variable, &[], name, value);
        } else if let Some(name) = header.strip_prefix("define ") {
            commands.task(manifest, Runner::Variable, &[], name.trim(), &body);
        } else if let Some((targets, needs)) = header.split_once(':') {
            let recipe = format!("make {}\n{body}", without_comment(needs));
            for target in targets.split_whitespace() {
                // A target with a dot or a slash in it is a file.
                let programs: &[_] = if target.contains(['.', '/']) {
                    &[]
                } else {
                    &["make"]
                };
                commands.task(manifest, Runner::Make, programs, target, &recipe);
            }
        }
    }
}

pub(super) fn just(manifest: &Manifest, commands: &mut Commands) {
    let text = joined_lines(&manifest.text());
    for (header, body) in blocks(&text) {
        if let Some((name, value)) = header.split_once(":=") {
            let name = name.split_whitespace().last().unwrap_or_default();
            commands.task(manifest, Runner::Variable, &[], name, value);
        } else if let Some((signature, needs)) = without_comment(header).rsplit_once(':')
            && let Some(name) = signature.trim_start_matches('@').split_whitespace().next()
        {
            let recipe = format!("just {}\n{body}", needs.replace("&&", " "));
            commands.task(manifest, Runner::Just, &["just"], name, &recipe);
        }
    }
}

pub(super) fn mise(manifest: &Manifest, commands: &mut Commands) {
    commands.list("mise", &["ls", "tasks ls"]);
    let Ok(config) = manifest.text().parse::<Table>() else {
        return commands.warn(manifest, "is not valid TOML");
    };
    for (name, task) in config
        .get("tasks")
        .and_then(Value::as_table)
        .into_iter()
        .flatten()
    {
        let mut recipe = strings(task.get("run").or(task.get("file")).unwrap_or(task));
        for key in ["depends", "depends_post"] {
            let needs = task.get(key).map(strings).unwrap_or_default();
            recipe.extend(needs.iter().map(|need| format!("mise {need}")));
        }
        commands.task(manifest, Runner::Mise, &MISE, name, &recipe.join("\n"));
    }
}

/// The name of the mise task that the file at this path defines.
pub(super) fn mise_task_at(path: &str) -> Option<String> {
    let file = MISE_TASK_DIRECTORIES
        .iter()
        .find_map(|directory| path.strip_prefix(directory))?;
    Some(
        file.trim_end_matches("/_default")
            .trim_end_matches(".sh")
            .replace('/', ":"),
    )
}

pub(super) fn mise_file(manifest: &Manifest, commands: &mut Commands) {
    if let Some(name) = mise_task_at(manifest.path) {
        let recipe = manifest.text().replace("#MISE depends=", "mise ");
        commands.task(manifest, Runner::Mise, &MISE, &name, &recipe);
    }
}

/// The tasks are the keys one level under `tasks:`.
pub(super) fn taskfile(manifest: &Manifest, commands: &mut Commands) {
    let text = manifest.text();
    let Some((_, tasks)) = blocks(&text)
        .into_iter()
        .find(|(header, _)| header.trim_end() == "tasks:")
    else {
        return;
    };
    let indent: String = tasks.chars().take_while(|it| *it == ' ').collect();
    let outdented: Vec<_> = tasks
        .lines()
        .filter_map(|line| line.strip_prefix(&indent))
        .collect();
    for (header, body) in blocks(&outdented.join("\n")) {
        let (name, rest) = header
            .split_once(": ")
            .unwrap_or((header.trim_end().trim_end_matches(':'), ""));
        let steps: Vec<_> = body
            .lines()
            .filter(|line| !line.trim_start().starts_with("desc:"))
            .collect();
        // A dependency may stand on a line of its own, so every line is also read as a call.
        let recipe = format!("{rest}\n{0}\ntask {1}", steps.join("\n"), steps.join(" "));
        commands.task(
            manifest,
            Runner::Taskfile,
            &["task"],
            name.trim_matches(['"', '\'']),
            &recipe,
        );
    }
}

fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        Value::Table(step) => step
            .get("task")
            .iter()
            .flat_map(|task| strings(task))
            .map(|task| format!("mise {task}"))
            .collect(),
        _ => Vec::new(),
    }
}

fn joined_lines(text: &str) -> String {
    text.replace("\\\r\n", " ").replace("\\\n", " ")
}

/// Each line that starts at the margin, with the indented lines under it. Make's conditionals end
/// no block.
fn blocks(text: &str) -> Vec<(&str, String)> {
    let mut blocks = Vec::<(&str, String)>::new();
    for line in text.lines() {
        let first_word = line.split_whitespace().next().unwrap_or("#");
        if first_word.starts_with('#')
            || ["else", "endif", "ifdef", "ifeq", "ifndef", "ifneq"].contains(&first_word)
        {
            continue;
        }
        if !line.starts_with([' ', '\t']) {
            blocks.push((line, String::new()));
        } else if let Some((_, body)) = blocks.last_mut() {
            body.extend([line, "\n"]);
        }
    }
    blocks
}

/// The name and the value in a line such as `export NAME := value`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (before, value) = line.split_once('=')?;
    let before = before.trim_end_matches([':', '?', '+', '!']);
    let name = before.split_whitespace().last()?;
    (!before.contains(':')).then_some((name, value))
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(code, _)| code)
}
