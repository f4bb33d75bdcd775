//! The tasks of Make, just, mise, Task, Composer and Deno, as the engine reads them.

use scout_engine::{Definition, Definitions, TaskFile, mise_task_at};

use super::{Commands, Manifest};
use crate::scan::tasks::Runner;

const MISE: [&str; 1] = ["mise run"];

impl Commands {
    /// What a manifest defines, or nothing and a warning.
    pub(super) fn definitions(&mut self, manifest: &Manifest, kind: TaskFile) -> Definitions {
        kind.definitions(&manifest.text()).unwrap_or_else(|fault| {
            self.warn(manifest, &fault);
            Definitions::default()
        })
    }

    /// Adds all that a manifest defines. Each of `programs` starts a task by its name.
    pub(super) fn defined(
        &mut self,
        manifest: &Manifest,
        found: Definitions,
        runner: Runner,
        programs: &[&str],
    ) {
        for variable in &found.variables {
            self.task(manifest, Runner::Variable, &[], variable);
        }
        for task in &found.tasks {
            // A target with a dot or a slash in it is a file.
            let is_file = runner == Runner::Of(TaskFile::Make) && task.name.contains(['.', '/']);
            self.task(manifest, runner, if is_file { &[] } else { programs }, task);
        }
    }
}

pub(super) fn make(manifest: &Manifest, commands: &mut Commands) {
    let found = commands.definitions(manifest, TaskFile::Make);
    commands.defined(manifest, found, Runner::Of(TaskFile::Make), &["make"]);
}

pub(super) fn just(manifest: &Manifest, commands: &mut Commands) {
    let found = commands.definitions(manifest, TaskFile::Just);
    commands.defined(manifest, found, Runner::Of(TaskFile::Just), &["just"]);
}

pub(super) fn mise(manifest: &Manifest, commands: &mut Commands) {
    commands.list("mise", &["ls", "tasks ls"]);
    let found = commands.definitions(manifest, TaskFile::Mise);
    commands.defined(manifest, found, Runner::Of(TaskFile::Mise), &MISE);
}

/// A script in one of mise's task directories.
pub(super) fn mise_file(manifest: &Manifest, commands: &mut Commands) {
    if let Some(name) = mise_task_at(manifest.path) {
        let task = Definition {
            name,
            needs: Vec::new(),
            text: manifest.text().replace("#MISE depends=", "mise "),
        };
        commands.task(manifest, Runner::Of(TaskFile::Mise), &MISE, &task);
    }
}

pub(super) fn taskfile(manifest: &Manifest, commands: &mut Commands) {
    let found = commands.definitions(manifest, TaskFile::Taskfile);
    commands.defined(manifest, found, Runner::Of(TaskFile::Taskfile), &["task"]);
}
