//! The tasks of `deno.json`. Deno also runs the scripts of `package.json`.

use super::formats::{self, entries, strings};
use super::package::Package;
use super::words::{Words, fits, with_arguments};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use serde_json::Value;
use std::path::Path;

const CONFIGS: &str = "deno.json deno.jsonc";

fn tasks(config: &Value) -> Vec<Definition> {
    let task = |(name, task): (&String, &Value)| Definition {
        name: name.clone(),
        needs: strings(task.get("dependencies"))
            .map(str::to_owned)
            .collect(),
        text: strings(task.get("command").or(Some(task))).collect(),
    };
    entries(config.get("tasks")).map(task).collect()
}

pub(super) fn definitions(text: &str) -> Result<Definitions, String> {
    Ok(Definitions {
        tasks: tasks(&formats::jsonc(text)?),
        variables: Vec::new(),
    })
}

pub(super) fn plan(plan: &mut Plan, words: Words, directory: &Path) {
    let mut words = words.with_values("-c -f --config --cwd --filter");
    let (Some("task" | "run"), Some(name)) = (words.operand(), words.operand()) else {
        return;
    };
    let arguments = words.rest();
    let moved = words.values("--cwd").pop().map(|it| directory.join(it));
    let mut pending: Vec<_> = match words.values("-c --config").pop() {
        Some(config) => Vec::from_iter(plan.first_in(directory, config)),
        None => (plan.upwards(directory).iter())
            .filter_map(|place| plan.first_in(place, CONFIGS))
            .collect(),
    };
    while let Some((file, text)) = pending.pop() {
        let own = file.parent().unwrap_or(&file);
        let Ok(config) = formats::jsonc(&text) else {
            plan.add_unread(&file, &*text);
            continue;
        };
        plan.visit(&file, "", |plan| {
            let start = normalise(moved.as_deref().unwrap_or(own));
            run(plan, &file, &start, &tasks(&config), name, &arguments);
            let workspace = config
                .get("workspace")
                .filter(|_| words.has("-f -r --filter --recursive"));
            for pattern in strings(workspace.map(|it| it.get("members").unwrap_or(it))) {
                for member in plan.matching(own, pattern) {
                    pending.extend(plan.first_in(&member, CONFIGS));
                }
            }
        });
    }
    if let Some(package) = Package::nearest(plan, directory) {
        package.run(plan, name, &arguments);
    }
}

fn run(
    plan: &mut Plan,
    file: &Path,
    start: &Path,
    tasks: &[Definition],
    name: &str,
    arguments: &[&str],
) {
    for task in tasks.iter().filter(|task| fits(name, &task.name)) {
        plan.visit(file, &task.name, |plan| {
            for need in &task.needs {
                plan.add(
                    file,
                    start,
                    Action::Task(with_arguments("deno task", &[need])),
                );
                run(plan, file, start, tasks, need, &[]);
            }
            plan.add(
                file,
                start,
                Action::Shell(with_arguments(&task.text, arguments)),
            );
        });
    }
}
